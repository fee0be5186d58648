"""The `chunk` stage: cut each shard, resolve the citations across shards, then stamp them."""

from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from corpusmill.chunk.atoms import Budget
from corpusmill.chunk.document import budget_for, cut_document
from corpusmill.chunk.params import ChunkParams
from corpusmill.chunk.references import Outline, Stamps, outline, stamp_chunks
from corpusmill.chunk.resolver import Resolver
from corpusmill.core import Drop, Markers, Record, Stage, load_params, read_folder
from corpusmill.core.metrics import share
from corpusmill.core.project import cache_root
from corpusmill.core.shards import encode_rows

_SHORT_CHARS = 200
_LENGTH_STEP = 200
_LONGEST_BAND = 2000


class Cut(Struct):
    lines: bytes
    outlines: list[Outline]
    counts: dict[str, int]


def cut_shard(documents: list[Record], params: ChunkParams, markers: Markers) -> Cut:
    chunks: list[Record] = []
    outlines = []
    for document in documents:
        own_params = params.for_source(document.source)
        own = cut_document(document, own_params, markers)
        chunks += own
        if own and own_params.references:
            outlines.append(outline(document, own, partial(_room_for_refs, budget_for(own_params, markers))))
    lengths = [len(chunk.text) for chunk in chunks]
    counts = Counter(f"lengths/{min(length // _LENGTH_STEP * _LENGTH_STEP, _LONGEST_BAND):04}" for length in lengths)
    counts.update(documents=len(documents), chunks=len(chunks), chars=sum(lengths))
    counts["short"] = sum(length < _SHORT_CHARS for length in lengths)
    return Cut(encode_rows(chunks), outlines, counts)


def _room_for_refs(budget: Budget, chunk: Record) -> int:
    return min(max(budget.limit - budget.measure(chunk.text) - budget.id_stamp, 0) // budget.ref_stamp, 1000)


def chunk_documents(stage: Stage[ChunkParams], source: str, target: str, dropped: str) -> None:
    """`dropped` is the ledger of `dedup`: a link to a copy leads to the document that was kept."""
    markers = load_params("markers", Markers)
    counts = Counter({f"references/{name}": 0 for name in ("resolved", "dangling", "dangling_links", "no_room")})
    with TemporaryDirectory(dir=cache_root()) as unstamped:
        outlines = {}
        for name, cut in stage.measure(cut_shard, source, stage.params, markers):
            Path(unstamped, name).write_bytes(cut.lines)
            outlines[name] = cut.outlines
            counts.update(cut.counts)
        twins = {row.source: row.detail["twin"] for row in read_folder(dropped, Drop) if "twin" in row.detail}
        stamps = _resolve(outlines, twins, counts)
        stage.map(stamp_chunks, unstamped, target, arguments=(markers,), slices=stamps, ledger=False)
    stage.counts = counts
    stage.metrics["short_share"] = share(counts["short"], counts["chunks"])
    stage.metrics["mean_chars"] = share(counts["chars"], counts["chunks"])
    stage.summary = (
        f"{counts['documents']:,} in, {counts['chunks']:,} chunks made, 0 dropped; "
        f"{counts['references/resolved']:,} references, {counts['references/dangling']:,} lead nowhere"
    )


def _resolve(outlines: dict[str, list[Outline]], twins: dict[str, str], counts: Counter[str]) -> dict[str, Stamps]:
    resolver = Resolver([one for own in outlines.values() for one in own], twins)
    stamps = {name: Stamps() for name in outlines}
    cited = set()
    for name, own in outlines.items():
        for citing in own:
            for chunk, target in dict.fromkeys(resolver.targets(citing, counts)):
                refs = stamps[name].refs.setdefault(chunk, [])
                if len(refs) < citing.max_refs[chunk]:
                    refs.append(target)
                    cited.add(target)
                else:
                    counts["references/no_room"] += 1
    for name, own in outlines.items():
        stamps[name].cited = sorted({chunk for one in own for chunk in one.anchors.values() if chunk in cited})
    return stamps
