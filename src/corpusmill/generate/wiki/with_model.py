"""The wiki's pages as a model writes them."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from corpusmill.core import Stage
from corpusmill.core.shards import encode_rows
from corpusmill.generate.llm.writer import Writer
from corpusmill.generate.review.verdicts import MOST_REDOS, Verdicts
from corpusmill.generate.wiki.merge import Published
from corpusmill.generate.wiki.pages import Draft, draft_pages
from corpusmill.generate.wiki.params import WikiParams
from corpusmill.generate.wiki.publish import publish, spot_check_counts
from corpusmill.generate.wiki.write import Written, tasks_for, write_articles


def write_pages(
    stage: Stage[WikiParams], source: str, target: str, ledger: str, writer: Writer, verdicts: Verdicts
) -> Iterator[Published]:
    """Write each shard's files, and yield what the merged wiki needs of it."""
    params, left = stage.params, writer.limit or None
    ahead = (draft for _, made in stage.measure(draft_pages, source, params) for draft in made.drafts)
    writer.announce(task for draft in islice(ahead, left) for task in tasks_for(draft, params.part_chars))
    for shards in writer.gather(stage.measure(draft_pages, source, params), lambda shard: len(shard[1].drafts)):
        drafts = [draft for _, made in shards for draft in made.drafts]
        chosen = drafts[:left]
        left = None if left is None else left - len(chosen)
        written = write_articles(chosen, writer, params.part_chars)
        written += (Written(draft, []) for draft in drafts[len(chosen) :])
        stage.counts.update(spot_check_counts([one.draft for one in written], verdicts))
        if verdicts:
            _redo(chosen, written, writer, verdicts, params.part_chars)
        with Path(target, "failed.jsonl").open("ab") as failed:
            failed.write(encode_rows([row for one in written for row in one.failures]))
        finished = (one.draft for one in written)
        for name, made in shards:
            own = replace(made, drafts=list(islice(finished, len(made.drafts))))
            result = publish(own, verdicts, name, target, ledger)
            for path, content in result.files.items():
                Path(path).write_bytes(content)
            yield result.value


def _redo(drafts: list[Draft], written: list[Written], writer: Writer, verdicts: Verdicts, part_chars: int) -> None:
    """Write again each page that was sent back, until its text is one that was not."""
    for redo in range(1, MOST_REDOS + 1):
        rulings = (verdicts.ruling("page", one.draft.page.article) for one in written[: len(drafts)])
        places = [place for place, ruling in enumerate(rulings) if ruling.verdict == "regenerate"]
        for place, one in zip(
            places, write_articles([drafts[p] for p in places], writer, part_chars, redo), strict=True
        ):
            written[place] = one
