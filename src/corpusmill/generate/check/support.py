"""What is known of each written word that the source does not plainly hold.

A paraphrase has new words too, but they mean what the words that it dropped meant, and they are an editor's words.
An invention's name things, and either come on top or take the place of a word that means something else.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpusmill.generate.check.alignment import Alignment, characters
from corpusmill.generate.check.lexicon import kinds, senses
from corpusmill.generate.check.meaning import Floats, is_listed, rarity
from corpusmill.generate.check.passage import Passage, Places
from corpusmill.generate.check.substitution import substitutions
from corpusmill.generate.check.suspects import Suspects, gather
from corpusmill.generate.check.tokens import NAME_TAGS

_PLAINLY_HELD = 0.75
_LINKED = 0.55
_STRETCH = 16  # tokens
_JOINED = re.compile(r"(?:[并且及和与或、]|同时|\b(?:and|or|with) )\w?$")
_GAPS = ("有待补充", "to be added")


class Habits(NamedTuple):
    """Which words faithful writers bring in, which they take over from a source, and which they drop."""

    counts: dict[str, list[int]]  # of texts, in that order
    directions: Floats  # of the meanings that are brought in, and of those that are dropped

    def of(self, passage: Passage) -> Floats:
        counts = np.log1p([self.counts.get(word, (0, 0, 0)) for word in passage.words])
        return np.column_stack([counts, passage.vectors @ self.directions.T])


def doubtful_words(aligned: Alignment) -> Places:
    written = aligned.written
    judged = np.array([not any(gap in clause.text.lower() for gap in _GAPS) for clause in written.clauses])
    is_word = np.array([token.tag not in ("id", "=") for token in written.tokens])
    held = (aligned.same * aligned.links).max(1) > _PLAINLY_HELD
    return np.flatnonzero(is_word & ~held & judged[written.clause_of])


def new_words(aligned: Alignment, habits: Habits) -> Suspects:
    written, rows = aligned.written, doubtful_words(aligned)
    ours, theirs = (np.column_stack([habits.of(side), _traits(side)]) for side in (written, aligned.source))
    by_clause = [values[written.clause_of] for values in (*_clause_features(aligned), *_share_features(aligned))]
    by_word = (
        *_word_features(aligned),
        *_run_features(aligned),
        *_gist_features(aligned),
        *substitutions(aligned, theirs),
    )
    features = np.column_stack([ours, *by_word, *by_clause])
    return gather(written.clause_of[rows], features[rows])


def _traits(passage: Passage) -> Floats:
    return np.array(
        [
            (
                rarity(word),
                tag[0] == "n",
                tag[0] == "v",
                tag[:2] in NAME_TAGS,
                len(word) == 1,
                word.isascii(),
                is_listed(word),
                weight,
                min(len(whole), 4) * (not word.isascii()),
                is_capitalised,
                word in kinds(),
                word in senses(),
            )
            for (_, word, tag, _, whole, is_capitalised), weight in zip(passage.tokens, passage.weights, strict=True)
        ],
        np.float32,
    )


def _word_features(aligned: Alignment) -> list[Floats]:
    """Each kind of likeness: to any word of the source, to one at this place, and to one there that was dropped."""
    exactly_used = (aligned.same * (0.3 + 0.7 * aligned.local_back)).max(0)
    dropped = aligned.local * (1 - exactly_used)
    likenesses = aligned.same, aligned.synonyms, aligned.kindred, aligned.nearness, aligned.spelling, aligned.likeness
    features = [(likeness * where).max(1) for likeness in likenesses for where in (1, aligned.local, dropped)]
    features += _characters_found(aligned, [np.ones_like(dropped), aligned.local, dropped])
    unexplained = aligned.local * (1 - aligned.used)
    supported = np.concatenate([[1], aligned.supported, [1]])
    return [
        *features,
        (aligned.extends * aligned.local).max(1),
        (aligned.siblings * unexplained).max(1),
        (aligned.siblings * (aligned.before + aligned.after).clip(0, 1) * (1 - aligned.used)).max(1),
        (aligned.likeness * (aligned.before + aligned.after).clip(0, 1) * (1 - exactly_used)).max(1),
        (aligned.links**2 / (0.1 + aligned.links.max(0))).max(1),
        np.log1p((unexplained**2 * aligned.source.weights).sum(1)),
        np.log1p(aligned.company.max(1)),
        supported[:-2],
        supported[2:],
    ]


def _characters_found(aligned: Alignment, wheres: list[Floats]) -> Iterator[Floats]:
    """The share of each word's characters that are there. The segmenter may cut them in other ways on each side."""
    holders = defaultdict(list)
    for column, token in enumerate(aligned.source.tokens):
        for character in characters(token):
            holders[character].append(column)
    owned = [sorted(characters(token)) for token in aligned.written.tokens]
    found = [(row, holders[one]) for row, own in enumerate(owned) for one in own if one in holders]
    rows, sizes = np.array([(row, len(columns)) for row, columns in found], np.intp).reshape(-1, 2).T
    cells = rows.repeat(sizes), np.array([column for _, columns in found for column in columns], np.intp)
    for where in wheres:
        best = np.maximum.reduceat(where[cells], np.cumsum(sizes) - sizes)
        yield np.bincount(rows, best, len(owned)) / np.array(list(map(len, owned))).clip(1)


def _run_features(aligned: Alignment) -> list[Floats]:
    """Between the nearest well-linked tokens on each side: what was written there, and what the source had."""
    written, source = aligned.written, aligned.source
    before, after = _nearest(aligned.supported > _LINKED)
    used_before, used_after = _nearest(aligned.used > _LINKED)
    columns = np.append(aligned.links.argmax(1), 0)
    left, right = columns[before], columns[after]
    new, dropped = _running(written.weights * (1 - aligned.supported)), _running(source.weights * (1 - aligned.used))
    clause_of = np.append(written.clause_of, -1)
    return [
        np.log1p(new[after] - new[before + 1]),
        np.log1p(dropped[used_after[left]] - dropped[left + 1]),
        np.log1p(dropped[right] - dropped[used_before[right] + 1]),
        right - left == 1,
        (right > left) & (right - left <= after - before + 1),
        clause_of[before] == written.clause_of,
        clause_of[after] == written.clause_of,
        np.array([bool(_JOINED.search(written.text_before(place))) for place in before + 1]),
    ]


def _nearest(marked: NDArray[np.bool_]) -> tuple[Places, Places]:
    """The last marked place before each place, and the first after it. Beyond the ends, -1 and the length."""
    marks, places = np.concatenate([[-1], np.flatnonzero(marked), [len(marked)]]), np.arange(len(marked))
    return marks[np.searchsorted(marks, places) - 1], marks[np.searchsorted(marks, places, "right")]


def _running(values: Floats) -> Floats:
    return np.concatenate([[0], np.cumsum(values)])


def _gist_features(aligned: Alignment) -> list[Floats]:
    """How near the words that only this side has are, taken together, to those that only the other side has."""
    written, source = aligned.written, aligned.source
    ours = written.total(written.vectors * (written.weights * (1 - aligned.same.max(1)))[:, None])
    theirs = source.total(source.vectors * (source.weights * (1 - aligned.same.max(0)))[:, None])
    ours, theirs = (side / (0.3 + np.linalg.norm(side, axis=1, keepdims=True)) for side in (ours, theirs))
    local = np.maximum.reduceat(aligned.local, source.starts, 1)
    together = (ours @ theirs.T)[written.clause_of]
    topic = source.weights @ source.vectors
    return [
        together.max(1),
        (together * local).max(1),
        (written.vectors @ theirs.T * local).max(1),
        written.vectors @ topic / (1 + np.linalg.norm(topic)),
    ]


def _clause_features(aligned: Alignment) -> list[Floats]:
    written, source = aligned.written, aligned.source
    supported, size = written.share(aligned.supported), written.total(written.weights)
    facts = (
        np.array([token.tag in ("id", "=") for token in written.tokens]) * aligned.supported * (written.weights > 0.5)
    )
    # A clause that rewrites one of the source's is that clause's best match. An added one is no clause's.
    claims = aligned.clauses**2 / (0.2 + aligned.clauses.max(0))
    left_over = source.total(source.weights * (1 - aligned.used))
    nearest = written.total(aligned.company).argmax(1)
    beside = np.concatenate([[0], left_over * (1 - source.share(aligned.used)), [0]])
    new = written.total(written.weights * (1 - aligned.supported))
    anywhere = written.weights * (1 - aligned.likeness.max(1)) ** 2
    elsewhere = (new.sum() - new + 2) / (size.sum() - size + 5)
    sentence = np.concatenate([[-1], written.sentence_of, [-1]])
    places = np.array([clause.place for clause in written.clauses])
    at = source.clause_of[nearest]
    return [
        supported,
        np.log(size),
        np.log1p(new),
        np.log1p(written.total(anywhere)),
        written.total(facts).clip(0, 1),
        np.log1p(claims.max(1)),
        np.log1p(written.over_sentences(claims).max(1)),
        np.log1p(left_over[at]),
        np.log1p(beside[at] + beside[at + 2]),
        written.over_sentences(new) / written.over_sentences(size),
        elsewhere,
        np.full(len(size), np.average(aligned.used, weights=source.weights), np.float32),
        sentence[1:-1] != sentence[:-2],
        sentence[1:-1] != sentence[2:],
        places == "heading",
        places == "cell",
        np.array([bool(clause.row) for clause in written.clauses]),
    ]


def _share_features(aligned: Alignment) -> Iterator[Floats]:
    """How much of the source only this clause accounts for, and only its sentence. An addition accounts for none."""
    written, source = aligned.written, aligned.source
    said = np.array([clause.place != "heading" for clause in written.clauses])[:, None]
    by_clause = np.maximum.reduceat(aligned.likeness * (0.3 + 0.7 * aligned.local), written.starts)
    stated = source.weights * np.array([0.3 if clause.asks else 1 for clause in source.clauses])[source.clause_of]
    size = written.total(written.weights)
    for group_of in (np.arange(len(size)), written.sentence_of):
        starts = np.searchsorted(group_of, np.arange(group_of[-1] + 1))
        own, claims = (np.maximum.reduceat(links, starts) for links in (by_clause, by_clause * said))
        second, best = np.sort(np.vstack([claims, np.zeros(len(stated))]), axis=0)[-2:]
        others = np.asarray(np.where(claims == best, second, best))
        gain, sizes = (own - others).clip(0) * stated, np.add.reduceat(size, starts)
        yield np.log1p(gain.sum(1))[group_of]
        yield (gain.sum(1) / (1 + sizes))[group_of]
        # The source's clause that it does most for, and how much of that clause the others leave to it.
        shares = source.total(gain, 1) / (0.5 + source.total(stated))
        left = source.total((1 - others) ** 2 * stated, 1)
        yield shares.max(1)[group_of]
        yield np.log1p(left[np.arange(len(left)), shares.argmax(1)])[group_of]
        yield np.log(sizes)[group_of]
    yield _left_between(aligned, stated)


def _left_between(aligned: Alignment, stated: Floats) -> Floats:
    """What is unaccounted for in the source, from where the clause before this one ends to where the next begins."""
    written = aligned.written
    before, after = _nearest(aligned.supported > _LINKED)
    columns = aligned.links.argmax(1)
    start = np.append(columns, -1)[before[written.starts]] + 1
    end = np.append(columns, len(stated))[after[written.starts + written.sizes - 1]]
    end = np.where((end >= start) & (end < start + _STRETCH), end, np.minimum(start + _STRETCH // 2, len(stated)))
    dropped = _running(stated * (1 - aligned.used) ** 2)
    left: Floats = np.log1p(dropped[end] - dropped[start])
    return left
