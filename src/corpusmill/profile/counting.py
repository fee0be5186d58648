"""Counts one shard. Words, sentences and symbols are those of the prose."""

from collections import Counter, defaultdict
from collections.abc import Container

import numpy as np

from corpusmill.core import Record
from corpusmill.core.sources import top_folder
from corpusmill.core.text import split_sentences
from corpusmill.filter.prose import PROSE_KINDS, only_words
from corpusmill.profile.candidates import find_candidates
from corpusmill.profile.counts import counted
from corpusmill.profile.lexicon import segmenter
from corpusmill.profile.prose import ALNUM, ALPHA, SYMBOL, VISIBLE, Prose
from corpusmill.profile.spans import Array, Text
from corpusmill.profile.table import group
from corpusmill.profile.tally import DOCUMENT_CHARS, SENTENCE_WORDS, Counted, ShardTally, Tally, bin_names


def count_shard(records: list[Record], own_words: tuple[str, ...]) -> ShardTally:
    folders: defaultdict[str, list[Record]] = defaultdict(list)
    for record in records:
        folders[top_folder(record.source)].append(record)
    sentences: list[str] = []
    bounds = {}
    for folder, members in folders.items():
        first = len(sentences)
        sentences += _sentences(members, PROSE_KINDS - {"heading"})
        headings = len(sentences)
        sentences += _sentences(members, {"heading"})
        bounds[folder] = first, headings, len(sentences)
    prose = Prose(sentences, segmenter(own_words).cut)
    sentences.clear()
    lengths = _sentence_words(prose)
    tallies = {
        folder: _tally(folders[folder], prose, prose.sentence_starts[[first, end]], lengths[first:headings])
        for folder, (first, headings, end) in bounds.items()
    }
    return ShardTally(tallies, *find_candidates(prose))


def _sentences(records: list[Record], kinds: Container[str]) -> list[str]:
    blocks = [record.text[span.start : span.end] for record in records for span in record.spans if span.kind in kinds]
    return split_sentences(only_words("\n".join(blocks)))


def _sentence_words(prose: Prose) -> Array:
    chinese = prose.chinese[0].compress(prose.wholly(ALNUM, *prose.chinese))
    return np.diff(
        np.searchsorted(chinese, prose.sentence_starts) + np.searchsorted(prose.spaced[0], prose.sentence_starts)
    )


def _tally(records: list[Record], prose: Prose, extent: Array, lengths: Array) -> Tally:
    """`extent` is where the records' prose starts and ends, and `lengths` the words in each of their sentences."""
    uses = np.bincount(prose.codes[slice(*extent)])
    codes = np.flatnonzero(uses > 0)
    uses, traits = uses.take(codes), prose.traits_by_code.take(codes)
    letters = traits & ALPHA > 0
    alphabet = Text.from_lines(map(chr, codes[letters].tolist()))
    starts, ends = _word_spans(prose, extent)
    sizes, lengths = [len(record.text) for record in records], lengths[lengths > 0]
    totals = {
        "documents": len(records),
        "chars": sum(sizes),
        "prose_chars": int(uses[traits & VISIBLE > 0].sum()),
        "symbols": int(uses[traits & SYMBOL > 0].sum()),
        "words": len(starts),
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
    return Tally(figures, counted(alphabet, *alphabet.line_spans(), uses[letters]), _words(prose, starts, ends))


def _word_spans(prose: Prose, extent: Array) -> tuple[Array, Array]:
    """The tokens within `extent`, less numbers and punctuation."""
    chinese, spaced = (slice(*np.searchsorted(starts, extent)) for starts, _ in (prose.chinese, prose.spaced))
    starts, ends = (np.append(prose.chinese[side][chinese], prose.spaced[side][spaced]) for side in (0, 1))
    words = np.flatnonzero(prose.traits.take(starts) & ALPHA > 0)
    return starts.take(words), ends.take(words)


def _words(text: Text, starts: Array, ends: Array) -> Counted:
    """In lower case."""
    spellings, firsts = group(text.keys(starts, ends))
    lower = Text(text.lines(starts.take(firsts), ends.take(firsts)).lower())
    starts, ends = lower.line_spans()
    words, firsts = group(lower.keys(starts, ends))
    return counted(lower, starts.take(firsts), ends.take(firsts), np.bincount(words.take(spellings)))


def _histogram(values: Array, starts: tuple[int, ...]) -> dict[str, int]:
    counts = np.bincount(np.searchsorted(starts, values, "right") - 1, minlength=len(starts))
    return dict(zip(bin_names(starts), counts.tolist(), strict=True))
