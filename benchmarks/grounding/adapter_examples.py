"""The windows that fit_adapter.py learns from. Each holds several of a row's edits, which saves time."""

import random
from typing import NamedTuple

import faults
import numpy as np
from measure import inventions, padded, rewordings
from pairs import align, read
from rapidfuzz.distance import Indel, Postfix, Prefix

from corpusmill.generate.check.entailment.pieces import Pieces, read_pieces
from corpusmill.generate.check.entailment.windows import render, windows

FAITHFUL = -1
REASON_OF = {"same": FAITHFUL, "negation": 1, "relation": 1, "swap": 2}  # else 0: places in judges.REASONS
FOUND_BY_RULE = "url", "identifier", "title"
APART = 4  # characters between edits


class Edit(NamedTuple):
    start: int
    end: int
    words: str
    reason: int


class Example(NamedTuple):
    pieces: Pieces
    groups: np.ndarray  # a row for each faithful clause and each invention, which marks its pieces
    reasons: list[int]  # of each group
    edited: np.ndarray  # the pieces that an invention brought in


def edit_between(text, edited, kind):
    start = Prefix.similarity(text, edited)
    kept = Postfix.similarity(text[start:], edited[start:])
    return Edit(start, len(text) - kept, edited[start : len(edited) - kept], REASON_OF.get(kind, 0))


def apply(text, edits):
    for start, end, words, _ in sorted(edits, reverse=True):
        text = text[:start] + words + text[end:]
    return text


def chosen_edits(row, turn, draw):
    """Every other written invention, so that each place is seen both ways; a made one; and some harmless edits."""
    rewrite, aligned = row["rewrite"], align(row["rewrite"], row["source"])
    written = [
        one for one in list(inventions(row))[turn % 2 :: 2] if one[0] not in FOUND_BY_RULE or draw.random() < 0.3
    ]
    swaps = [*faults.swapped(row, aligned), *faults.repeated(row, aligned)]
    made = [("negation", text) for text, _ in faults.flipped(row)] + [("swap", text) for text, _ in swaps[:3]]
    wanted = draw.sample(written, len(written)) + draw.sample(made, bool(made) and draw.random() < 0.5)
    wanted = [] if len(written) > 1 and draw.random() < 0.1 else wanted
    wanted += [("same", text) for text in rewordings(row) if draw.random() < 0.7]
    edits = []
    for edit in (edit_between(rewrite, text, kind) for kind, text in wanted):
        if all(edit.start > other.end + APART or other.start > edit.end + APART for other in edits):
            edits.append(edit)
    return edits


def examples(rows, place, turn, tokenizer):
    row, draw = rows[place], random.Random(f"{place} {turn}")
    edits, source, lost = chosen_edits(row, turn + place, draw), row["source"], None
    text, way = apply(row["rewrite"], edits), draw.random()
    if way < 0.15 and (cuts := list(faults.unsourced(row, align(row["rewrite"], source)))):
        _, source, lost = draw.choice(cuts)
    elif way > 0.96:  # among other records, of which the window takes a part
        more = padded(rows, place, 800).removeprefix(source)
        source = draw.choice([source + more, f"{more}\n\n{source}"])
    elif way > 0.91:  # a source may hold the very words of an invention, so they are no sign of one
        shared = [edit for edit in edits if edit.reason != FAITHFUL and draw.random() < 0.6]
        source = apply(row["rewrite"], shared)
        edits = [edit._replace(reason=FAITHFUL) if edit in shared else edit for edit in edits]
    without = [(edit.reason, apply(row["rewrite"], set(edits) - {edit})) for edit in edits if edit.reason != FAITHFUL]
    for window in windows(read(text)[0], read(source)[0], align(text, source)):
        yield labelled(window, read_pieces(window, tokenizer), without, lost)


def labelled(window, pieces, without, lost):
    """An invention is in the clauses that the text would not have `without` it. A `lost` one has lost its support."""
    found, edited = [], np.zeros(len(pieces.ids), bool)
    for reason, other in without:
        before = read(other)[0]
        known = {(*clause.labels, clause.text) for clause in before.clauses}
        changed = [number for number, one in enumerate(window.clauses) if (*one.labels, one.text) not in known]
        found.append((changed, reason))
        new = np.zeros(len(window.text) + 1, bool)
        for step in Indel.opcodes(render(before.sentences)[0], window.text):
            new[step.dest_start : max(step.dest_end, step.dest_start + 1)] |= step.tag != "equal"
        for place in np.flatnonzero(np.isin(pieces.clauses, changed)):
            edited[place] |= new[slice(*pieces.offsets[place])].any()
    found.append(([number for number, one in enumerate(window.clauses) if one.text == lost], 0))
    faulty = {number for clauses, _ in found for number in clauses}
    found += [([number], FAITHFUL) for number in range(len(window.clauses)) if number not in faulty]
    groups, reasons = np.array([np.isin(pieces.clauses, clauses) for clauses, _ in found]), [one[1] for one in found]
    return Example(pieces, groups[groups.any(1)], np.array(reasons)[groups.any(1)], edited)
