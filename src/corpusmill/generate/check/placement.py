"""What is known of each written figure beside a rival: another figure of its kind that the source gives."""

import math
import re
from collections.abc import Iterator

import numpy as np

from corpusmill.generate.check.alignment import Alignment
from corpusmill.generate.check.meaning import Floats
from corpusmill.generate.check.passage import Passage
from corpusmill.generate.check.quantities import Quantity
from corpusmill.generate.check.suspects import Suspects, gather

_BEHIND, _AHEAD = 14, 5  # tokens
_RIVALS = 3
_VIEWS = 3
_CHANGE = re.compile(r"(?:down|up|back) to |[降升增减涨跌回][到至]了?")  # a later value of something named before
_UP_TO = re.compile(r"(?:[-~～–到至]|\bto) ?$")


def figures(aligned: Alignment) -> Suspects:
    ours, theirs = _figures(aligned.written), _figures(aligned.source)
    clauses, features = [], []
    if ours and theirs:
        ties = _Ties(aligned, ours, theirs)
        for place in ours:
            for found in ties.against_rivals(place):
                clauses.append(aligned.written.clause_of[place])
                features.append(found)
    return gather(clauses, features)


def _figures(passage: Passage) -> dict[int, Quantity]:
    return {
        place: quantity
        for place, token in enumerate(passage.tokens)
        if (quantity := token.quantity) and (quantity.certain or quantity.number > 1)
    }


def _compete(one: Quantity, other: Quantity) -> bool:
    if one.measure and other.measure:
        return one.measure == other.measure
    return "date" not in one.measure + other.measure


def _surroundings(passage: Passage, place: int) -> tuple[list[int], Floats]:
    """The tokens that say what a figure is the figure of, and their weights in three views.

    The views are what leads up to it in its clause, all of its clause, and the wider matter that it belongs to.
    """
    number = passage.clause_of[place]
    clause, span, own = passage.clauses[number], passage.span(number), passage.tokens[place].quantity
    weights: dict[int, tuple[float, float, float]] = {}
    for step, reach in ((-1, _BEHIND), (1, _AHEAD)):
        near = wide = 1.0 if step < 0 else 0.8
        for other in range(place + step, min(max(place + step * reach, -1), len(passage.tokens)), step):
            inside, figure = other in span, passage.tokens[other].quantity
            if own and figure and figure.certain and _compete(own, figure):
                near, wide = near * 0.3, wide * 0.7
            if inside or clause.place != "cell":
                same_sentence = passage.sentence_of[passage.clause_of[other]] == passage.sentence_of[number]
                beyond = (1 if same_sentence else 0.6) * (1 if inside or step < 0 else 0.4)
                weights[other] = near * inside * (step < 0), near * inside, wide * beyond
            near, wide = near * 0.85, wide * 0.9
    weights |= dict.fromkeys(passage.places(clause.heading)[:_BEHIND], (0, 0, 0.5))
    weights |= dict.fromkeys(passage.places(clause.column)[:_BEHIND], (0.5, 1, 0.7))
    weights |= dict.fromkeys(passage.places(clause.row)[:_BEHIND], (1, 1, 1))
    places = list(weights)
    return places, np.array(list(weights.values()), np.float32).reshape(-1, _VIEWS).T * passage.weights[places]


class _Ties:
    """How strongly each written figure's surroundings are those of each figure of the source."""

    def __init__(self, aligned: Alignment, ours: dict[int, Quantity], theirs: dict[int, Quantity]) -> None:
        self.aligned, self.ours, self.theirs, self.columns = aligned, ours, list(theirs.values()), list(theirs)
        # 大床房 is like 双床房, but it is not what 双床房 stands for while the source has that word too.
        sharp = aligned.likeness * (aligned.likeness / (1e-3 + aligned.likeness.max(1, keepdims=True))) ** 3
        around = [_surroundings(aligned.source, place) for place in theirs]
        self.reach = np.stack(
            [(sharp[None, :, places] * weights[:, None]).max(2, initial=0) for places, weights in around], axis=2
        )
        self.around = {place: _surroundings(aligned.written, place) for place in ours}
        self.places = np.array(list(ours))
        self.same = aligned.same[:, self.columns] > 0
        self.ties = np.zeros((len(aligned.written.tokens), _VIEWS, len(theirs)), np.float32)
        for place, (places, weights) in self.around.items():
            self.ties[place] = np.einsum("vt,vtf->vf", weights, self.reach[:, places])
        self.fits = self.ties.sum(1)

    def against_rivals(self, place: int) -> Iterator[list[float]]:
        quantity, fits, holders = self.ours[place], self.fits[place], np.flatnonzero(self.same[place])
        if not quantity.certain or not len(holders):
            return
        holder = holders[fits[holders].argmax()]
        lead = self.aligned.source.text_before(self.columns[holder], 8)
        if _CHANGE.fullmatch(lead):
            return
        known = quantity if quantity.measure else self.theirs[holder]
        rivals = [n for n, other in enumerate(self.theirs) if not self.same[place, n] and _compete(known, other)]
        rivals = [rival for rival in rivals if not self._is_range(holder, rival)]
        for rival in sorted(rivals, key=lambda rival: -fits[rival])[:_RIVALS]:
            yield self._features(place, holder, rival)

    def _is_range(self, holder: int, rival: int) -> bool:
        """The two ends of a range are no rivals if the text gives only one of them."""
        first, last = sorted((self.columns[holder], self.columns[rival]))
        joined = last - first == 1 and _UP_TO.search(self.aligned.source.text_before(last))
        return bool(joined) and not self.same[self.places, rival].any()

    def _preference(self, place: int, one: int, other: int) -> list[float]:
        """In each view, the surroundings that point to `one` alone, and those that point to `other` alone."""
        places, weights = self.around[place]
        lead = self.reach[:, places, one] - self.reach[:, places, other]
        return [*np.log1p((weights * lead.clip(0)).sum(1)), *np.log1p((weights * (-lead).clip(0)).sum(1))]

    def _features(self, place: int, holder: int, rival: int) -> list[float]:
        written, source = self.aligned.written, self.aligned.source
        tellers = self.places[self.same[self.places, rival]]  # the written figures that state the rival's value
        repeats = self.places[self.same[self.places, holder] & (self.places != place)]
        partner = tellers[self.fits[tellers][:, [holder, rival]].max(1).argmax()] if len(tellers) else None
        one, other, at, rival_at = self.theirs[holder], self.theirs[rival], self.columns[holder], self.columns[rival]
        own = self._preference(place, holder, rival)
        partners = [0.0] * len(own) if partner is None else self._preference(partner, rival, holder)
        return [
            *own,
            *partners,
            sum(own[_VIEWS:]) - sum(own[:_VIEWS]),
            sum(partners[_VIEWS:]) - sum(partners[:_VIEWS]),
            *np.log1p([self.fits[place, holder], self.fits[place, rival]]),
            np.log1p(self.fits[tellers, rival].max(initial=0)),
            np.log1p(self.fits[repeats, holder].max(initial=0)),
            self.aligned.local[place, at],
            self.aligned.local[place, rival_at],
            partner is None,
            len(repeats) > 0,
            partner is not None and (partner < place) != (rival_at < at),
            partner is not None and written.clause_of[partner] == written.clause_of[place],
            math.log(abs(at - rival_at)),
            source.clause_of[at] == source.clause_of[rival_at],
            one.measure == other.measure,
            bool(one.measure),
            "date" in one.measure,
            other.certain,
            abs(math.log(abs(one.value) + 1) - math.log(abs(other.value) + 1)) > math.log(25),
            _counts_alike(written, place, source, at),
            _counts_alike(written, place, source, rival_at),
            partner is not None and abs(partner - place) == 1 and abs(at - rival_at) <= 2,
            written.clauses[written.clause_of[place]].place == "cell",
            written.clauses[written.clause_of[place]].place == "heading",
        ]


def _counts_alike(written: Passage, place: int, source: Passage, other: int) -> bool:
    """Whether the two figures have the same thing after their digits: 台 in 3台 and 5台."""
    ends = []
    for passage, at in ((written, place), (source, other)):
        token, text = passage.tokens[at], passage.clauses[passage.clause_of[at]].text
        after = text[token.start + len(token.quantity.text if token.quantity else "") :].lstrip()
        ends.append(token.quantity.text[-1] if token.quantity and token.quantity.measure else after[:1])
    return ends[0] == ends[1] != ""
