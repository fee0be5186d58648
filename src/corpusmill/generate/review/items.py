"""What is put before a reviewer."""

import heapq
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from corpusmill.core import Record, Sample, id_fraction, list_shards, read_rows, render_markdown
from corpusmill.core.shards import list_inner_shards
from corpusmill.generate.review.verdicts import REVIEWS, UNREVIEWED, Verdicts, text_key, transcript
from corpusmill.generate.wiki.pages import Page


class Item(NamedTuple):
    key: str
    text: str
    source_text: str
    source: str
    method: str


def spot_check(project: Path, count: int, seed: int) -> list[Item]:
    """The same pages for the same seed, and nearly the same after records are added."""
    pages = (page for shard in list_inner_shards(project / "data/wiki/generated") for page in read_rows(shard, Page))
    chosen = heapq.nsmallest(count, pages, key=lambda page: id_fraction(page.id, seed, "spot check"))
    return [
        Item(text_key("page", page.article), page.article, page.input, page.metadata["source"], page.metadata["method"])
        for page in chosen
    ]


def samples_to_judge(project: Path) -> Iterator[Item]:
    """Those of grade A, and all that wait for approval, less those that have a verdict already."""
    verdicts = Verdicts(project / REVIEWS)
    admitted = {shard.name: shard for shard in list_shards(project / "data/samples")}
    for shard in list_shards(project / "data/scored"):
        samples = read_rows(admitted[shard.name], Sample) if shard.name in admitted else []
        samples = [sample for sample in samples if sample.messages and sample.metadata["grade"] == "A"]
        if (waiting := project / UNREVIEWED / shard.name).is_file():
            samples += read_rows(waiting, Sample)
        chunks = {chunk.id: chunk for chunk in read_rows(shard, Record)} if samples else {}
        for sample in samples:
            text, chunk = transcript(sample.messages), chunks.get(sample.metadata["chunk"])
            if chunk and not sample.metadata.get("edited") and not verdicts.first("sample", text):
                source_text = render_markdown(chunk.blocks())
                yield Item(text_key("sample", text), text, source_text, chunk.source, sample.metadata["method"])
