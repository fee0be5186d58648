"""The wiki stage: draft every page from its source, let a model rewrite it, apply verdicts, and merge."""

from pathlib import Path
from tempfile import TemporaryFile

from msgspec import Struct

from corpusmill.core import Made, Record, Stage, fresh_folder, list_shards, load_params, read_rows
from corpusmill.core.metrics import share, summarise
from corpusmill.core.project import LEDGER
from corpusmill.generate.llm import LlmParams, open_writer
from corpusmill.generate.review.verdicts import Verdicts
from corpusmill.generate.wiki.merge import MergedWiki, Published
from corpusmill.generate.wiki.params import WikiParams


class _About(Struct, frozen=True, gc=False):
    source: str
    kind: str | None = None


class _Unread(Struct, gc=False):
    """A record without its text, since most give no page."""

    metadata: _About


def build_wiki(stage: Stage[WikiParams], source: str, target: str) -> None:
    llm, verdicts, counts = load_params("llm", LlmParams), Verdicts(), stage.counts
    folder, ledger = fresh_folder(target), fresh_folder(LEDGER / stage.name).as_posix()
    for name in ("pages", "generated"):
        fresh_folder(folder / name)
    (folder / "failed.jsonl").touch()
    counts.update(dict.fromkeys(("in", "kept", "dropped", "skipped"), 0))
    with open_writer(llm, stage, source) as writer, TemporaryFile() as scratch:
        if writer:
            from corpusmill.generate.wiki.with_model import write_pages

            shards = write_pages(stage, source, target, ledger, writer, verdicts)
        else:
            jobs = [(shard, shard.name, target, ledger, stage.params, verdicts.file) for shard in list_shards(source)]
            shards = stage.write(_quote_shard, jobs)
        merged = MergedWiki(stage.params, scratch)
        for published in shards:
            counts.update(published.counts)
            merged.add(published.tellings)
        stage.metrics |= merged.write(folder)
    stage.metrics["failed_share"] = share(counts["failed"], counts["failed"] + counts["accepted"])
    if judged := counts["spot_check/judged"]:
        accepted = counts["spot_check/accepted"]
        stage.metrics["spot_check"] = {"judged": judged, "accepted": accepted, "accuracy": accepted / judged}
    if writer:
        replies = ", ".join(f"{counts[name]:,} {name}" for name in ("accepted", "retried", "failed"))
        stage.summary = f"{summarise(counts)}; replies: {replies}"


def _quote_shard(
    shard: Path, name: str, target: str, ledger: str, params: WikiParams, verdicts_file: Path | None
) -> Made[Published]:
    """A shard's pages, with no model."""
    unread = read_rows(shard, _Unread)
    if not any(params.chooses(about.source, about.kind) for about in {record.metadata for record in unread}):
        return Made({}, Published([], {"skipped": len(unread)}))

    # Their regexes take long to compile.
    from corpusmill.generate.wiki.pages import draft_pages
    from corpusmill.generate.wiki.publish import publish, spot_check_counts

    made, verdicts = draft_pages(read_rows(shard, Record), params), Verdicts.from_file(verdicts_file)
    result = publish(made, verdicts, name, target, ledger)
    result.value.counts |= spot_check_counts(made.drafts, verdicts)
    return result
