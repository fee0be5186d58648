"""The wiki stage."""

from tempfile import TemporaryFile

from corpusmill.core import Stage
from corpusmill.core.project import LEDGER
from corpusmill.core.shards import encode_rows
from corpusmill.core.stage import fresh_folder
from corpusmill.generate.wiki.merge import MergedWiki
from corpusmill.generate.wiki.pages import draft_pages, page_text
from corpusmill.generate.wiki.params import WikiParams


def build_wiki(stage: Stage[WikiParams], source: str, target: str) -> None:
    folder, ledger = fresh_folder(target), fresh_folder(LEDGER / stage.name)
    pages, generated = fresh_folder(folder / "pages"), fresh_folder(folder / "generated")
    (folder / "failed.jsonl").touch()
    with TemporaryFile() as scratch:
        merged = MergedWiki(stage.params, scratch)
        for shard, made in stage.measure(draft_pages, source, stage.params):
            for draft in made.drafts:
                (pages / f"{draft.page.id}.md").write_bytes(page_text(draft.page).encode())
                merged.add(draft)
            for place, rows in ((generated, [draft.page for draft in made.drafts]), (ledger, made.drops)):
                if rows:
                    (place / shard).write_bytes(encode_rows(rows))
            kept, dropped = len(made.drafts), len(made.drops)
            stage.counts.update({"in": kept + dropped, "kept": kept, "dropped": dropped, "skipped": made.skipped})
        stage.metrics |= merged.write(folder) | {"failed_share": 0.0}
