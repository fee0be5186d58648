"""The versions of installed libraries. `importlib.metadata` takes longer to load and ask than an idle stage to run."""

import os
import re
import sys
from contextlib import suppress
from functools import cache

_SEPARATORS = re.compile(r"[-_.]+")


def installed_version(library: str) -> str:
    with suppress(KeyError, OSError), open(os.path.join(_records()[_plain(library)], "METADATA"), "rb") as file:
        for line in file:
            if line.startswith(b"Version:"):
                return line.partition(b":")[2].strip().decode()

    from importlib import metadata  # knows every other way to be installed

    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "absent"


def _plain(name: str) -> str:
    return _SEPARATORS.sub("_", name).lower()


@cache
def _records() -> dict[str, str]:
    """Each library's first metadata folder on the path."""
    found: dict[str, str] = {}
    for folder in sys.path:
        with suppress(OSError):
            for name in os.listdir(folder or "."):
                if name.endswith((".dist-info", ".egg-info")):
                    found.setdefault(_plain(name.rpartition(".")[0].partition("-")[0]), os.path.join(folder, name))
    return found
