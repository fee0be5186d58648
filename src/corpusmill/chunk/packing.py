"""From atoms to chunks: the strategies."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from math import inf

from msgspec import Struct

from corpusmill.chunk.atoms import Atom, Budget, Cutter
from corpusmill.core import make_id

Run = list[Atom]

_SCRAP_EMPTY = 1 - 1 / 6
_SCRAP_COST = 2.0
_ROUNDING = 1e-6


def best_cuts(atoms: Run, budget: Budget) -> list[Run]:
    """The runs with the least total cost: of their cuts, and of the room that they leave empty."""
    return [atoms] if budget.size(atoms[0].lead, *_totals(atoms)) <= budget.limit else _cheapest_runs(atoms, budget)


def _totals(run: Run) -> tuple[int, int]:
    """Its size without lead or stamps, and its citations."""
    body = citations = 0
    for atom in run:
        body += atom.size
        citations += atom.citations
    return body, citations


def _cheapest_runs(atoms: Run, budget: Budget) -> list[Run]:
    limit = budget.limit
    places, bodies, citations = _allowed_cuts(atoms)
    costs, starts = [0.0] + [inf] * (len(places) - 1), [0] * len(places)
    origins = []  # a run's size without its refs is the body up to its end, less its start's origin
    for start, place in enumerate(places[:-1]):
        first, cited = atoms[place], citations[start]
        before = costs[start] + first.cut_cost if start else 0.0
        origins.append(origin := bodies[start] - budget.size(first.lead, 0, 0))
        for end in range(bisect_right(bodies, origin + limit, start + 2) - 1, start, -1):
            refs = citations[end] - cited
            size = budget.size(first.lead, bodies[end] - bodies[start], refs) if refs else bodies[end] - origin
            if size <= limit:
                empty = 1 - size / limit
            elif end == start + 1:  # room for stamps is an estimate, which a run may overflow to reach the first cut
                empty = 0.0
            else:
                continue
            cost = before + 2.0 * empty * empty
            if empty > _SCRAP_EMPTY:
                cost += _SCRAP_COST
            if cost < costs[end]:
                costs[end], starts[end] = cost, start
            elif cost > costs[end] + _ROUNDING and empty <= _SCRAP_EMPTY and origins[starts[end]] <= origin:
                break  # empty room costs its square, so a fuller run that wins here wins at every nearer end too
    runs, end = [], len(places) - 1
    while end:
        runs.append(atoms[places[starts[end]] : places[end]])
        end = starts[end]
    return runs[::-1]


def _allowed_cuts(atoms: Run) -> tuple[list[int], list[int], list[int]]:
    """Their places, with both ends, and the size and the citations of all the atoms before each."""
    places, bodies, citations = [], [], []
    body = cited = 0
    for place, atom in enumerate(atoms):
        if atom.cut_cost < inf or not place:
            places.append(place)
            bodies.append(body)
            citations.append(cited)
        body += atom.size
        cited += atom.citations
    return [*places, len(atoms)], [*bodies, body], [*citations, cited]


class _Section(Struct):
    run: Run
    level: int  # of the heading that opens it; 0 for the later parts of a section that was cut
    heading: str
    body: int
    citations: int
    size: int


def by_headings(cutter: Cutter, small: int) -> list[Run]:
    """Cut at every heading, then undo cuts while the result fits: below level 2 always, above it for a small side."""
    budget = cutter.budget
    if not any(cutter.headings):  # no heading but at the top
        return best_cuts(cutter.atoms, budget)
    sections = dict(enumerate(_sections(cutter)))
    first_of = list(sections)  # for the last section of a run, the run's first
    last_of = list(sections)
    # Deepest first, then in an order that the headings decide. Left to right, an edit would shift every later chunk.
    cuts = [
        (-right.level, make_id(right.heading), cut)
        for cut, right in sections.items()
        if cut and right.level and sections[cut - 1].body + right.body <= budget.limit
    ]
    for _, _, cut in sorted(cuts):
        left, right = sections[first := first_of[cut - 1]], sections[cut]
        if right.level <= 2 and left.size >= small and right.size >= small:
            continue
        body, citations = left.body + right.body, left.citations + right.citations
        if (size := budget.size(left.run[0].lead, body, citations)) <= budget.limit:
            left.run += sections.pop(cut).run
            left.body, left.citations, left.size = body, citations, size
            last_of[first] = last_of[cut]
            first_of[last_of[cut]] = first
    return [section.run for section in sections.values()]


def _sections(cutter: Cutter) -> Iterator[_Section]:
    atoms, blocks, budget = cutter.atoms, cutter.blocks, cutter.budget
    levels: dict[int, int] = {}  # by each section's first atom, the level of its highest heading
    start = 0
    for place in cutter.headings:
        atom = atoms[place]
        start, level = start if atom.cut_cost else place, blocks[atom.block].level
        if start not in levels or level < levels[start]:
            levels[start] = level
    for start, end in pairwise([*({0: 0} | levels), len(atoms)]):
        whole = _section(atoms[start:end], levels.get(start, 0), blocks[atoms[start].block].text, budget)
        if whole.size <= budget.limit:
            yield whole
            continue
        for number, run in enumerate(_cheapest_runs(whole.run, budget)):
            yield _section(run, 0 if number else whole.level, whole.heading, budget)


def _section(run: Run, level: int, heading: str, budget: Budget) -> _Section:
    body, citations = _totals(run)
    return _Section(run, level, heading, body, citations, budget.size(run[0].lead, body, citations))


def by_window(cutter: Cutter, overlap: float) -> Iterator[Run]:
    """Full windows, each beginning with the last atoms of the one before."""
    atoms, budget = cutter.atoms, cutter.budget
    start = done = 0
    while done < len(atoms):
        end = _window_end(atoms, start, budget)
        if end <= done:  # the overlap left no room for anything new
            start = done
            end = _window_end(atoms, start, budget)
        yield atoms[start:end]
        shared, first, start, done = 0, start, end, end
        while start - 1 > first and (shared := shared + atoms[start - 1].size) <= overlap * budget.limit:
            start -= 1


def _window_end(atoms: Run, start: int, budget: Budget) -> int:
    best = body = citations = 0
    for end in range(start + 1, len(atoms) + 1):
        body += atoms[end - 1].size
        citations += atoms[end - 1].citations
        if best and budget.size(atoms[start].lead, body, citations) > budget.limit:
            break
        if end == len(atoms) or atoms[end].cut_cost < inf:
            best = end
    return best
