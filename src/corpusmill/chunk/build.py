"""The `chunk` stage: cut each shard, resolve its citations with what it borrows from the others, then stamp it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from msgspec import Struct, msgpack
from zstandard import decompress

from corpusmill.chunk.catalogue import Catalogue, borrowed_cards, catalogue_of, hash_keys, keys_of, read_outlines
from corpusmill.chunk.params import ChunkParams
from corpusmill.chunk.references import stamp_lines
from corpusmill.core import Drop, Made, Markers, Record, Stage, fresh_folder, list_shards, load_params, read_rows
from corpusmill.core.cache import pack
from corpusmill.core.metrics import share


class _Cut(Struct):
    offers: bytes  # the hashes of the catalogue's keys that this shard has
    wants: bytes  # and of those that its citations may lead to
    counts: dict[str, int]


class _Resolved(Struct):
    refs: bytes  # each citing chunk's targets, encoded
    cited: dict[str, list[str]]  # by their shard
    counts: dict[str, int]


def chunk_documents(stage: Stage[ChunkParams], source: str, target: str, dropped: str) -> None:
    """`dropped` is the ledger of `dedup`: a link to a copy leads to the document that was kept."""
    markers, counts = load_params("markers", Markers), stage.counts
    counts.update({f"references/{name}": 0 for name in ("resolved", "dangling", "dangling_links", "no_room")})
    shards, folder = list_shards(source), fresh_folder(target)
    cuts = list(stage.draft(_cut_shard, [(shard, shard.name, stage.params, markers) for shard in shards]))
    unstamped, outlines = ([drafts[place] for drafts, _ in cuts] for place in range(2))
    refs, cited = [], defaultdict[str, set[str]](set)
    borrowed = _borrow(stage, (cut for _, cut in cuts), outlines, dropped)
    for resolved in stage.executor.run(_resolve_shard, zip(outlines, borrowed, strict=True)):
        counts.update(resolved.counts)
        refs.append(resolved.refs)
        for name, chunks in resolved.cited.items():
            cited[name].update(chunks)
    stamping = [
        (lines, (folder / shard.name).as_posix(), markers, sorted(cited[shard.name]), own)
        for shard, lines, own in zip(shards, unstamped, refs, strict=True)
    ]
    list(stage.write(_stamp_shard, stamping))
    stage.metrics["short_share"] = share(counts["short"], counts["chunks"])
    stage.metrics["mean_chars"] = share(counts["chars"], counts["chunks"])
    stage.summary = (
        f"{counts['documents']:,} in, {counts['chunks']:,} chunks made, 0 dropped; "
        f"{counts['references/resolved']:,} references, {counts['references/dangling']:,} lead nowhere"
    )


def _cut_shard(shard: Path, name: str, params: ChunkParams, markers: Markers) -> Made[_Cut]:
    from corpusmill.chunk.cutting import cut_documents  # here, so that a cached job costs no patterns
    from corpusmill.chunk.resolver import wanted_keys

    rows, outlines, counts = cut_documents(read_rows(shard, Record), name, params, markers)
    offers, wants = hash_keys(chain.from_iterable(map(keys_of, outlines))), hash_keys(wanted_keys(outlines))
    return Made({}, _Cut(offers, wants, counts), drafts=[pack(rows), msgpack.encode(outlines)])


def _borrow(stage: Stage[ChunkParams], cuts: Iterable[_Cut], outlines: list[Path], dropped: str) -> list[Catalogue]:
    offers, wants, twins = [], [], dict[str, str]()
    for cut in cuts:
        stage.counts.update(cut.counts)
        offers.append(cut.offers)
        wants.append(cut.wants)
    for some in stage.executor.run(_twins, [(shard,) for shard in list_shards(dropped)]):
        twins |= some
    return borrowed_cards(stage.executor, outlines, offers, wants, twins)


def _twins(ledger: Path) -> dict[str, str]:
    return {row.source: row.detail["twin"] for row in read_rows(ledger, Drop) if "twin" in row.detail}


def _resolve_shard(path: Path, borrowed: Catalogue) -> _Resolved:
    from corpusmill.chunk.resolver import Resolver

    outlines = read_outlines(path)
    resolver = Resolver(catalogue_of(outlines) | borrowed)
    refs, cited, counts = {}, defaultdict[str, set[str]](set), Counter[str]()
    for citing in outlines:
        for chunk, citations in citing.citations.items():
            if targets := resolver.targets(citing, citations, counts):
                if stamped := list(targets)[: citing.max_refs[chunk]]:
                    refs[chunk] = stamped
                counts["references/no_room"] += len(targets) - len(stamped)
                for target in stamped:
                    cited[targets[target]].add(target)
    return _Resolved(msgpack.encode(refs), {name: sorted(chunks) for name, chunks in cited.items()}, counts)


def _stamp_shard(unstamped: Path, target: str, markers: Markers, cited: list[str], refs: bytes) -> Made[None]:
    return Made({target: stamp_lines(decompress(unstamped.read_bytes()), markers, cited, msgpack.decode(refs))}, None)
