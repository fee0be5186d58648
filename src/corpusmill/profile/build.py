"""The profile stage: add up the shards' counts, and write them out for people and for the drift check."""

import re
from collections import Counter
from pathlib import Path

import msgspec

from corpusmill.core import Stage, fresh_folder, list_shards, read_rows
from corpusmill.core.cache import load_entry, pack, write_by_rename
from corpusmill.core.fingerprint import code_digest
from corpusmill.core.ids import digest_bytes, digest_file
from corpusmill.core.metrics import write_metrics
from corpusmill.core.sources import top_folder
from corpusmill.profile.params import ProfileParams
from corpusmill.profile.tally import tally_shard

_FREQUENCY_AND_TAG = re.compile(r"\s.*")
_SUMMARY = (
    "{documents:,} documents, {words:,} words, {mean_sentence_words:.1f} words a sentence, {new_words:,} new words"
)


class _Duplicate(msgspec.Struct):
    source: str


def build_profile(stage: Stage[ProfileParams], source: str, duplicates: str, lists: str, target: str) -> None:
    """`duplicates` is the ledger of the stage that wrote `source`."""
    paths = Path(lists, "stop_words.txt"), Path(lists, "user_dict.txt")
    [(stop_words, own_words)] = stage.executor.run(_read_lists, [tuple(p if p.is_file() else None for p in paths)])
    [(digests, dropped)] = stage.executor.run(_survey, [(list_shards(source), list_shards(duplicates))])
    tallies = (tally for _, tally in stage.measure(tally_shard, source, own_words, first_here=True))

    # The join is cached like a job, but runs here, where the tallies can be read one at a time.
    inputs = digests, dropped, own_words, stop_words, stage.params
    entry = stage.executor.cache.entry(digest_bytes(msgspec.msgpack.encode((code_digest(__name__), inputs))))
    if (stored := load_entry(entry)) is None:
        from corpusmill.profile.corpus import describe_corpus

        described = describe_corpus(tallies, dropped, own_words, set(stop_words), stage.params)
        stored = msgspec.msgpack.encode(described)
        write_by_rename(entry, pack(stored))
    next(tallies, None)  # the cache keeps only what a run has asked for, and to start reading is to ask for all
    profile, dictionary, stage.metrics = msgspec.msgpack.decode(stored)

    folder = fresh_folder(target)
    write_metrics(folder / "profile.json", profile)
    (folder / "new_words.txt").write_bytes(dictionary.encode())
    stage.summary = _SUMMARY.format_map(stage.metrics)


def _survey(shards: list[Path], ledgers: list[Path]) -> tuple[list[str], dict[str, int]]:
    """The shards' digests, and the duplicates by top folder. As a job, it reads nothing while they are unchanged."""
    dropped = Counter(top_folder(row.source) for ledger in ledgers for row in read_rows(ledger, _Duplicate))
    return list(map(digest_file, shards)), dropped


def _read_lists(*paths: Path | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    from corpusmill.filter.lists import read_entries

    stop_words, entries = (read_entries(path) if path else () for path in paths)
    return stop_words, tuple(_FREQUENCY_AND_TAG.sub("", line) for line in entries if line)
