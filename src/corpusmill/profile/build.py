"""The profile stage: add up the shards' counts, and write them out for people and for the drift check."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from corpusmill.core import Drop, Stage, read_folder
from corpusmill.core.metrics import share, write_metrics
from corpusmill.core.sources import top_folder
from corpusmill.core.stage import fresh_folder
from corpusmill.filter.lists import read_entries
from corpusmill.profile.candidates import Neighbours
from corpusmill.profile.keywords import keyword_weights, top_keywords
from corpusmill.profile.new_words import find_new_words, user_dictionary
from corpusmill.profile.params import ProfileParams
from corpusmill.profile.tally import (
    DOCUMENT_CHARS,
    SENTENCE_WORDS,
    ShardTally,
    Tally,
    bin_names,
    most_common,
    tally_shard,
)

HEALTHY_SENTENCE_WORDS = 15, 30
HEALTHY_SYMBOL_SHARE = 0.05
OTHER = "_other"

_CORPUS_CAPACITY = 150_000
_FOLDER_CAPACITY = 5000
_MAX_FOLDERS = 200
_DRIFT_NAMES = 100
_FREQUENCY_AND_TAG = re.compile(r"\s.*")


class _Corpus:
    def __init__(self, shards: Iterable[ShardTally]) -> None:
        self.whole = Tally()
        self.folders: defaultdict[str, Tally] = defaultdict(Tally)
        self.candidates: dict[str, Neighbours] = {}
        for shard in shards:
            for folder, tally in shard.folders.items():
                self.whole.add(tally, _CORPUS_CAPACITY)
                self.folders[self.group(folder)].add(tally, _FOLDER_CAPACITY)
            self._add_candidates(shard.candidates)

    def group(self, folder: str) -> str:
        return folder if folder in self.folders or len(self.folders) < _MAX_FOLDERS else OTHER

    def _add_candidates(self, candidates: dict[str, Neighbours]) -> None:
        for word, seen in candidates.items():
            if self.candidates.setdefault(word, seen) is not seen:
                self.candidates[word].add(seen)
        if len(self.candidates) > 2 * _CORPUS_CAPACITY:
            kept = most_common({word: seen.count for word, seen in self.candidates.items()}, _CORPUS_CAPACITY)
            self.candidates = {word: self.candidates[word] for word, _ in kept}


def build_profile(stage: Stage[ProfileParams], source: str, duplicates: str, lists: str, target: str) -> None:
    """`duplicates` is the ledger of the stage that wrote `source`."""
    params = stage.params
    stop_words = set(read_entries(Path(lists, "stop_words.txt")))
    own_words = tuple(_FREQUENCY_AND_TAG.sub("", line) for line in read_entries(Path(lists, "user_dict.txt")) if line)
    corpus = _Corpus(shard for _, shard in stage.measure(tally_shard, source, own_words))
    dropped = Counter(corpus.group(top_folder(row.source)) for row in read_folder(duplicates, Drop))
    folders = {name: corpus.folders[name] for name in sorted({*corpus.folders, *dropped})}
    whole, weights = corpus.whole, keyword_weights(corpus.whole.words, own_words, stop_words)
    new_words = find_new_words(corpus.candidates, whole.words, own_words, stop_words, params.new_words)

    folder = fresh_folder(target)
    profile = {
        "corpus": _describe(whole, dropped.total(), weights, params),
        "sources": {name: _describe(tally, dropped[name], weights, params) for name, tally in folders.items()},
        "new_words": msgspec.to_builtins(new_words),
    }
    write_metrics(folder / "profile.json", profile)
    (folder / "new_words.txt").write_bytes(user_dictionary(new_words, own_words).encode())

    figures = _figures(whole, dropped.total())
    stage.metrics = figures | {"new_words": len(new_words), "distributions": _distributions(whole, folders)}
    stage.summary = (
        f"{figures['documents']:,} documents, {figures['words']:,} words, "
        f"{figures['mean_sentence_words']:.1f} words a sentence, {len(new_words):,} new words"
    )


def _figures(tally: Tally, duplicates: int) -> dict[str, Any]:
    totals = Counter(tally.totals)
    return {name: totals[name] for name in ("documents", "chars", "words", "sentences")} | {
        "mean_sentence_words": share(totals["words_in_sentences"], totals["sentences"]),
        "symbol_share": share(totals["symbols"], totals["prose_chars"]),
        "duplicate_share": share(duplicates, duplicates + totals["documents"]),
    }


def _describe(tally: Tally, duplicates: int, weights: Mapping[str, float], params: ProfileParams) -> dict[str, Any]:
    figures, (shortest, longest) = _figures(tally, duplicates), HEALTHY_SENTENCE_WORDS
    return figures | {
        "healthy": {
            "sentence_length": shortest <= figures["mean_sentence_words"] <= longest,
            "symbol_share": figures["symbol_share"] < HEALTHY_SYMBOL_SHARE,
        },
        "languages": tally.languages,
        "kinds": tally.kinds,
        "document_chars": [[name, tally.document_chars.get(name, 0)] for name in bin_names(DOCUMENT_CHARS)],
        "sentence_words": [[name, tally.sentence_words.get(name, 0)] for name in bin_names(SENTENCE_WORDS)],
        "top_characters": most_common(tally.characters, params.top_words),
        "top_words": most_common(tally.words, params.top_words),
        "keywords": top_keywords(tally.words, weights, params.keywords),
    }


def _distributions(whole: Tally, folders: Mapping[str, Tally]) -> dict[str, dict[str, int]]:
    """Counts, small enough for git. What is not named is under `_other`, so each adds up to its total."""
    documents = {name: tally.totals.get("documents", 0) for name, tally in folders.items()}
    return {
        "words": _largest(whole.words, whole.totals.get("words", 0)),
        "length": {name: whole.document_chars.get(name, 0) for name in bin_names(DOCUMENT_CHARS)},
        "sources": _largest(documents, sum(documents.values())),
        "languages": whole.languages,
    }


def _largest(counts: Mapping[str, int], total: int) -> dict[str, int]:
    named = Counter(dict(most_common(counts, _DRIFT_NAMES)))
    return dict(named + Counter({OTHER: total - named.total()}))
