"""The `collect` stage."""

import json
from operator import itemgetter
from pathlib import Path

from corpusmill.collect.params import CollectParams
from corpusmill.core import Stage, fresh_folder
from corpusmill.core.project import LEDGER


def collect_pages(stage: Stage[CollectParams], urls: str, target: str) -> None:
    """Write `pages/` and `manifest.json` below `target`, even when off, since `clean` depends on them."""
    folder, ledger = fresh_folder(target), fresh_folder(LEDGER / stage.name)
    pages = fresh_folder(folder / "pages")
    stage.counts.update({"in": 0, "kept": 0, "dropped": 0, "bytes": 0})
    entries = []
    if stage.params.enabled:
        from corpusmill.collect.pages import fetch_list  # most projects never load an HTTP client

        fetched = fetch_list(Path(urls), pages, ledger, stage.params, stage.counts, stage.executor.cache)
        entries = sorted(fetched, key=itemgetter("file"))
    else:
        stage.summary = "off (collect.enabled)"
    manifest = json.dumps({"pages": entries}, ensure_ascii=False, indent=2)
    (folder / "manifest.json").write_bytes(f"{manifest}\n".encode())
