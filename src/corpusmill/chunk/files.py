"""Parts of a file's path, as `PurePosixPath` gives them in ten times as long."""

from functools import lru_cache


def _names(path: str) -> list[str]:
    return [name for name in path.split("/") if name not in ("", ".")]


def stem_and_suffix(path: str) -> tuple[str, str]:
    name = path.rpartition("/")[2]
    if name in ("", "."):
        name = "".join(_names(path)[-1:])
    dot = name.rfind(".")
    return (name[:dot], name[dot:]) if 0 < dot < len(name) - 1 else (name, "")


@lru_cache(16)  # a document's links come together
def folders_above(path: str) -> tuple[str, ...]:
    """From the inside out. Each ends in a slash, so that a name can follow."""
    slashes = len(path) - len(path.lstrip("/"))
    folders = ["//" if slashes == 2 else "/" if slashes else "./"] if (names := _names(path)) else []
    for name in names[:-1]:
        folders.append(f"{folders[-1]}{name}/")
    return tuple(reversed(folders))
