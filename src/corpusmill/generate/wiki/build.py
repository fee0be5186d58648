"""The wiki stage: draft every page from its source, let a model rewrite it, apply verdicts, and merge."""

from collections.abc import Iterator
from itertools import islice
from tempfile import TemporaryFile

from corpusmill.core import Drop, Stage, load_params
from corpusmill.core.metrics import share, summarise
from corpusmill.core.project import LEDGER
from corpusmill.core.shards import encode_rows
from corpusmill.core.stage import fresh_folder
from corpusmill.generate.llm import LlmParams, Writer, open_writer
from corpusmill.generate.review.verdicts import MOST_REDOS, Verdicts
from corpusmill.generate.wiki.merge import MergedWiki
from corpusmill.generate.wiki.pages import Draft, Drafts, draft_pages, page_text
from corpusmill.generate.wiki.params import WikiParams
from corpusmill.generate.wiki.write import Written, tasks_for, write_articles

_WITHHELD = {"reject": "rejected_in_review", "regenerate": "sent_back"}


def build_wiki(stage: Stage[WikiParams], source: str, target: str) -> None:
    llm, verdicts = load_params("llm", LlmParams), Verdicts()
    folder, ledger = fresh_folder(target), fresh_folder(LEDGER / stage.name)
    pages, generated = fresh_folder(folder / "pages"), fresh_folder(folder / "generated")
    counts = stage.counts
    counts.update(dict.fromkeys(("in", "kept", "dropped", "skipped"), 0))
    with (
        open_writer(llm, stage.name, source, counts) as writer,
        TemporaryFile() as scratch,
        (folder / "failed.jsonl").open("wb") as failed,
    ):
        merged = MergedWiki(stage.params, scratch)
        for shard, made, written in _write_shards(stage, source, writer, verdicts):
            failed.write(encode_rows([row for one in written for row in one.failures]))
            drafts = [draft for one in written if (draft := _reviewed(one.draft, verdicts, made.drops))]
            for draft in drafts:
                (pages / f"{draft.page.id}.md").write_bytes(page_text(draft.page).encode())
                merged.add(draft)
            for place, rows in ((generated, [draft.page for draft in drafts]), (ledger, made.drops)):
                if rows:
                    (place / shard).write_bytes(encode_rows(rows))
            counts.update({"in": len(drafts) + len(made.drops), "kept": len(drafts), "dropped": len(made.drops)})
            counts.update(f"reasons/{drop.reason}" for drop in made.drops)
            counts.update(f"methods/{draft.page.metadata['method']}" for draft in drafts)
            counts["skipped"] += made.skipped
        stage.metrics |= merged.write(folder)
    stage.metrics["failed_share"] = share(counts["failed"], counts["failed"] + counts["accepted"])
    if judged := counts["spot_check/judged"]:
        accepted = counts["spot_check/accepted"]
        stage.metrics["spot_check"] = {"judged": judged, "accepted": accepted, "accuracy": accepted / judged}
    if writer:
        replies = ", ".join(f"{counts[name]:,} {name}" for name in ("accepted", "retried", "failed"))
        stage.summary = f"{summarise(counts)}; replies: {replies}"


def _write_shards(
    stage: Stage[WikiParams], source: str, writer: Writer | None, verdicts: Verdicts
) -> Iterator[tuple[str, Drafts, list[Written]]]:
    params = stage.params
    left = writer.limit or None if writer else 0
    if writer:
        drafts = (draft for _, made in stage.measure(draft_pages, source, params) for draft in made.drafts)
        writer.announce(task for draft in islice(drafts, left) for task in tasks_for(draft, params.part_chars))
    for shard, made in stage.measure(draft_pages, source, params):
        chosen = made.drafts[:left]
        left = None if left is None else left - len(chosen)
        written = write_articles(chosen, writer, params.part_chars) if writer else []
        written += (Written(draft, []) for draft in made.drafts[len(chosen) :])
        for one in written:
            if verdict := verdicts.first("page", one.draft.page.article):
                stage.counts.update({"spot_check/judged": 1, "spot_check/accepted": verdict.verdict == "accept"})
        if writer and verdicts:
            _redo(chosen, written, writer, verdicts, params.part_chars)
        yield shard, made, written


def _redo(drafts: list[Draft], written: list[Written], writer: Writer, verdicts: Verdicts, part_chars: int) -> None:
    """Write again each page that was sent back, until its text is one that was not."""
    for redo in range(1, MOST_REDOS + 1):
        rulings = (verdicts.ruling("page", one.draft.page.article) for one in written[: len(drafts)])
        places = [place for place, ruling in enumerate(rulings) if ruling.verdict == "regenerate"]
        for place, one in zip(
            places, write_articles([drafts[p] for p in places], writer, part_chars, redo), strict=True
        ):
            written[place] = one


def _reviewed(draft: Draft, verdicts: Verdicts, drops: list[Drop]) -> Draft | None:
    verdict, edit = verdicts.ruling("page", draft.page.article)
    if verdict in _WITHHELD:
        drops.append(Drop(draft.page.id, draft.page.metadata["source"], _WITHHELD[verdict], {}))
        return None
    return draft.with_article(edit, "edited") if edit else draft
