"""A version's outputs as a folder of links, which the report can read like a project."""

from pathlib import Path

from corpusmill.core.project import LEDGER, METRICS
from corpusmill.report.facts import LEDGERS, OUTPUTS
from corpusmill.review.version import Version

_FOLDERS = (*OUTPUTS.values(), "data/wiki/generated", *((LEDGER / stage).as_posix() for stage in LEDGERS))
_OTHERS = ("data/wiki/failed.jsonl", "data/profile/profile.json", METRICS.as_posix())


def link_outputs(version: Version, root: Path) -> None:
    names = [name for path in (*_FOLDERS, *_OTHERS) for name in version.files(path)]
    version.fetch(names)
    for folder in _FOLDERS:
        (root / folder).mkdir(parents=True)
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).symlink_to(version.path(name))
