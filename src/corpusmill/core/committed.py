"""Where DVC's cache holds the outputs of the last run."""

import json
from pathlib import Path

from corpusmill.core.errors import CorpusmillError


def committed_files(stage: str) -> dict[str, Path]:
    """By path from the project, for the stage's output folders. A file may be missing, or hold anything."""
    from corpusmill.core.lock import stages_in

    try:
        outs = stages_in().get(stage, {}).get("outs", ())
    except CorpusmillError:
        return {}
    folders = {out["path"]: out["md5"] for out in outs if str(out.get("md5")).endswith(".dir")}
    if not folders:
        return {}

    from dvc.exceptions import DvcException  # type: ignore[import-untyped]
    from dvc.repo import Repo  # type: ignore[import-untyped]

    try:
        with Repo() as repo:
            locate = repo.cache.local.oid_to_path
            return {
                f"{folder}/{file['relpath']}": Path(locate(file["md5"]))
                for folder, digest in folders.items()
                if (listing := Path(locate(digest))).is_file()
                for file in json.loads(listing.read_bytes())
            }
    except (DvcException, OSError, ValueError):
        return {}
