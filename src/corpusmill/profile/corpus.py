"""The join: the shards' tallies added up, and what the profile says of them."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import Any

import msgspec

from corpusmill.core.metrics import share
from corpusmill.core.project import cache_root
from corpusmill.profile.counts import Counts, by_count
from corpusmill.profile.keywords import Keywords
from corpusmill.profile.neighbours import Neighbours
from corpusmill.profile.new_words import find_new_words, user_dictionary
from corpusmill.profile.params import ProfileParams
from corpusmill.profile.tally import DOCUMENT_CHARS, SENTENCE_WORDS, ShardTally, Tally, bin_names

HEALTHY_SENTENCE_WORDS = 15, 30
HEALTHY_SYMBOL_SHARE = 0.05
OTHER = "_other"

_CORPUS_CAPACITY = 150_000
_FOLDER_CAPACITY = 5000
_MAX_FOLDERS = 200
_DRIFT_NAMES = 100


class _Sum:
    def __init__(self, capacity: int) -> None:
        self.figures: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.characters, self.words = Counts(capacity), Counts(capacity)

    def add(self, tally: Tally) -> None:
        for group, counts in tally.figures.items():
            self.figures[group].update(counts)
        self.characters.add(tally.characters)
        self.words.add(tally.words)


class _Corpus:
    def __init__(self, shards: Iterable[ShardTally], neighbours: Neighbours) -> None:
        self.whole = _Sum(_CORPUS_CAPACITY)
        self.folders: defaultdict[str, _Sum] = defaultdict(lambda: _Sum(_FOLDER_CAPACITY))
        self.candidates = Counts(_CORPUS_CAPACITY)
        for shard in shards:
            for folder, tally in shard.folders.items():
                self.whole.add(tally)
                self.folders[self.group(folder)].add(tally)
            neighbours.add(self.candidates.add(shard.candidates), shard.candidates.counts, shard.neighbours)

    def group(self, folder: str) -> str:
        return folder if folder in self.folders or len(self.folders) < _MAX_FOLDERS else OTHER


def describe_corpus(
    shards: Iterable[ShardTally],
    duplicates: Mapping[str, int],
    own_words: tuple[str, ...],
    stop_words: Container[str],
    params: ProfileParams,
) -> tuple[dict[str, Any], str, dict[str, Any]]:
    """The profile, the dictionary of new words, and the metrics. `duplicates` are counts by top folder."""
    with tempfile.TemporaryFile(dir=cache_root()) as scratch:
        neighbours = Neighbours(scratch)
        corpus = _Corpus(shards, neighbours)
        whole = corpus.whole
        new_words = find_new_words(corpus.candidates, neighbours, whole.words, own_words, stop_words, params.new_words)
    dropped: Counter[str] = Counter()
    for folder, count in duplicates.items():
        dropped[corpus.group(folder)] += count
    folders = {name: corpus.folders[name] for name in sorted({*corpus.folders, *dropped})}
    keywords = Keywords(whole.words, own_words, stop_words)
    profile = {
        "corpus": _describe(whole, dropped.total(), keywords, params),
        "sources": {name: _describe(tally, dropped[name], keywords, params) for name, tally in folders.items()},
        "new_words": msgspec.to_builtins(new_words),
    }
    metrics = {"new_words": len(new_words), "distributions": _distributions(whole, folders)}
    return profile, user_dictionary(new_words, own_words), _figures(whole, dropped.total()) | metrics


def _figures(tally: _Sum, duplicates: int) -> dict[str, Any]:
    totals = tally.figures["totals"]
    return {name: totals[name] for name in ("documents", "chars", "words", "sentences")} | {
        "mean_sentence_words": share(totals["words_in_sentences"], totals["sentences"]),
        "symbol_share": share(totals["symbols"], totals["prose_chars"]),
        "duplicate_share": share(duplicates, duplicates + totals["documents"]),
    }


def _describe(tally: _Sum, duplicates: int, keywords: Keywords, params: ProfileParams) -> dict[str, Any]:
    figures, (shortest, longest) = _figures(tally, duplicates), HEALTHY_SENTENCE_WORDS
    return figures | {
        "healthy": {
            "sentence_length": shortest <= figures["mean_sentence_words"] <= longest,
            "symbol_share": figures["symbol_share"] < HEALTHY_SYMBOL_SHARE,
        },
        "languages": tally.figures["languages"],
        "kinds": tally.figures["kinds"],
        "document_chars": [[name, tally.figures["document_chars"][name]] for name in bin_names(DOCUMENT_CHARS)],
        "sentence_words": [[name, tally.figures["sentence_words"][name]] for name in bin_names(SENTENCE_WORDS)],
        "top_characters": tally.characters.most_common(params.top_words),
        "top_words": tally.words.most_common(params.top_words),
        "keywords": keywords.top(tally.words, params.keywords),
    }


def _distributions(whole: _Sum, folders: Mapping[str, _Sum]) -> dict[str, dict[str, int]]:
    """Counts, small enough for git. What is not named is under `_other`, so each adds up to its total."""
    documents = {name: tally.figures["totals"]["documents"] for name, tally in folders.items()}
    return {
        "words": _with_rest(whole.words.most_common(_DRIFT_NAMES), whole.figures["totals"]["words"]),
        "length": {name: whole.figures["document_chars"][name] for name in bin_names(DOCUMENT_CHARS)},
        "sources": _with_rest(by_count(documents)[:_DRIFT_NAMES], sum(documents.values())),
        "languages": whole.figures["languages"],
    }


def _with_rest(largest: list[tuple[str, int]], total: int) -> dict[str, int]:
    named = Counter(dict(largest))
    return dict(named + Counter({OTHER: total - named.total()}))
