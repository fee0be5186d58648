"""Counts one shard. Words, sentences and symbols are those of the prose."""

from collections import Counter, defaultdict
from collections.abc import Container
from functools import partial

import numpy as np

from corpusmill.core import Record
from corpusmill.core.sources import top_folder
from corpusmill.filter.prose import PROSE_KINDS, only_words
from corpusmill.profile.candidates import find_candidates
from corpusmill.profile.counts import counted
from corpusmill.profile.prose import Prose, cut_words
from corpusmill.profile.spans import LINE_END, Array, Text
from corpusmill.profile.table import group
from corpusmill.profile.tally import DOCUMENT_CHARS, SENTENCE_WORDS, Counted, ShardTally, Tally, bin_names
from corpusmill.profile.traits import ALNUM, ALPHA, SYMBOL, VISIBLE

_BODY_THEN_HEADINGS = PROSE_KINDS - {"heading"}, {"heading"}


def count_shard(records: list[Record], own_words: tuple[str, ...]) -> ShardTally:
    folders: defaultdict[str, list[Record]] = defaultdict(list)
    for record in records:
        folders[top_folder(record.source)].append(record)
    prose = Prose(
        [_words_of(members, kinds) for members in folders.values() for kinds in _BODY_THEN_HEADINGS],
        partial(cut_words, own_words=own_words),
    )
    lengths, tallies = _sentence_words(prose), {}
    for index, (folder, members) in enumerate(folders.items()):
        first, headings, end = prose.part_sentences[2 * index : 2 * index + 3]
        tallies[folder] = _tally(members, prose, first, end, lengths[first:headings])
    return ShardTally(tallies, *find_candidates(prose))


def _words_of(records: list[Record], kinds: Container[str]) -> str:
    blocks = [record.text[span.start : span.end] for record in records for span in record.spans if span.kind in kinds]
    return only_words("\n".join(blocks))


def _sentence_words(prose: Prose) -> Array:
    is_word = (prose.shared_traits & ALNUM > 0).take(prose.spellings)
    chinese, spaced = prose.sentence_tokens
    return np.diff(np.searchsorted(np.flatnonzero(is_word[prose.chinese]), chinese) + spaced)


def _tally(records: list[Record], prose: Prose, first: int, end: int, lengths: Array) -> Tally:
    """The records' prose is the sentences from `first` up to `end`, and `lengths` are the words in each."""
    uses = prose.uses_by_code(first, end)
    codes = np.flatnonzero(uses > 0)
    uses, traits = uses.take(codes), prose.traits_by_code.take(codes)
    letters = traits & ALPHA > 0
    alphabet = Text(np.column_stack([codes[letters], np.full(letters.sum(), LINE_END)]).astype("<u4").ravel())
    words = _word_uses(prose, first, end)
    sizes, lengths = [len(record.text) for record in records], lengths[lengths > 0]
    totals = {
        "documents": len(records),
        "chars": sum(sizes),
        "prose_chars": int(uses[traits & VISIBLE > 0].sum()),
        "symbols": int(uses[traits & SYMBOL > 0].sum()),
        "words": int(words.sum()),
        "sentences": len(lengths),
        "words_in_sentences": int(lengths.sum()),
    }
    figures = {
        "totals": totals,
        "languages": Counter(record.metadata["language"] for record in records),
        "kinds": Counter(record.metadata["kind"] for record in records),
        "document_chars": _histogram(np.array(sizes), DOCUMENT_CHARS),
        "sentence_words": _histogram(lengths, SENTENCE_WORDS),
    }
    spans = alphabet.line_spans()
    return Tally(figures, counted(alphabet, *spans, alphabet.keys(*spans), uses[letters]), _words(prose, words))


def _word_uses(prose: Prose, first: int, end: int) -> Array:
    """How often those sentences have each spelling, less numbers and punctuation."""
    tokens = np.concatenate([prose.spellings[bounds[first] : bounds[end]] for bounds in prose.sentence_tokens])
    uses: Array = np.bincount(tokens, minlength=len(prose.first_uses)) * (prose.first_traits & ALPHA > 0)
    return uses


def _words(prose: Prose, uses: Array) -> Counted:
    """In lower case."""
    used = np.flatnonzero(uses > 0)
    lower = Text(prose.lines(*prose.spans(prose.first_uses.take(used))).lower())
    starts, ends = lower.line_spans()
    words, firsts = group(keys := lower.keys(starts, ends))
    counts = np.bincount(words, uses.take(used)).astype(np.int64)
    return counted(lower, starts.take(firsts), ends.take(firsts), keys.take(firsts), counts)


def _histogram(values: Array, starts: tuple[int, ...]) -> dict[str, int]:
    counts = np.bincount(np.searchsorted(starts, values, "right") - 1, minlength=len(starts))
    return dict(zip(bin_names(starts), counts.tolist(), strict=True))
