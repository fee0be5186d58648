"""From atoms to chunks: the strategies."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf
from operator import attrgetter

from msgspec import Struct

from corpusmill.chunk.atoms import Atom, Budget, Cutter
from corpusmill.core import make_id

Run = list[Atom]

_SCRAP_EMPTY = 1 - 1 / 6
_SCRAP_COST = 2.0
_SIZE, _CITATIONS = attrgetter("size"), attrgetter("citations")


def best_cuts(atoms: Run, budget: Budget) -> list[Run]:
    """The runs with the least total cost: of their cuts, and of the room that they leave empty."""
    if run_size(atoms, budget) <= budget.limit:
        return [atoms]
    limit, max_refs, ref_stamp = budget.limit, budget.max_refs, budget.ref_stamp
    costs, starts = [0.0] + [inf] * len(atoms), [0] * (len(atoms) + 1)
    for start, first in enumerate(atoms):
        before = costs[start] + (first.cut_cost if start else 0)
        size, refs = budget.size(first.lead, 0, 0), 0
        for end in range(start + 1, len(atoms) + 1) if before < inf else ():
            last = atoms[end - 1]
            size += last.size
            if last.citations and refs < max_refs:
                added = min(last.citations, max_refs - refs)
                size, refs = size + added * ref_stamp, refs + added
            empty = 1 - size / limit
            if empty < 0:
                # Room for stamps is an estimate, which a run may overflow to reach the first cut that is allowed.
                if any(atom.cut_cost < inf for atom in atoms[start + 1 : end]):
                    break
                empty = 0
            cost = before + 2 * empty * empty
            if empty > _SCRAP_EMPTY:
                cost += _SCRAP_COST
            if cost < costs[end]:
                costs[end], starts[end] = cost, start
    runs, end = [], len(atoms)
    while end:
        runs.append(atoms[starts[end] : end])
        end = starts[end]
    return runs[::-1]


def run_size(run: Run, budget: Budget) -> int:
    return budget.size(run[0].lead, sum(map(_SIZE, run)), sum(map(_CITATIONS, run)))


class _Section(Struct):
    run: Run
    level: int  # of the heading that opens it; 0 for the later parts of a section that was cut
    heading: str


def by_headings(cutter: Cutter, small: int) -> list[Run]:
    """Cut at every heading, then undo cuts while the result fits: below level 2 always, above it for a small side."""
    sections, budget = list(_sections(cutter)), cutter.budget
    runs = {index: section.run for index, section in enumerate(sections)}
    sizes = [run_size(section.run, budget) for section in sections]
    first_of = list(range(len(sections)))  # for the last section of a run, the run's first
    last_of = list(range(len(sections)))
    # Deepest first, then in an order that the headings decide. Left to right, an edit would shift every later chunk.
    cuts = [index for index in range(1, len(sections)) if sections[index].level]
    for cut in sorted(cuts, key=lambda index: (-sections[index].level, make_id(sections[index].heading))):
        left = first_of[cut - 1]
        may_join = sections[cut].level > 2 or sizes[left] < small or sizes[cut] < small
        if may_join and (size := run_size(runs[left] + runs[cut], budget)) <= budget.limit:
            runs[left], sizes[left] = runs[left] + runs.pop(cut), size
            last_of[left] = last_of[cut]
            first_of[last_of[cut]] = left
    return list(runs.values())


def _sections(cutter: Cutter) -> Iterator[_Section]:
    atoms, blocks = cutter.atoms, cutter.blocks
    levels: dict[int, int] = {}  # by each section's first atom, the level of its highest heading
    start = 0
    for place, atom in enumerate(atoms):
        if (block := blocks[atom.block]).kind == "heading":
            start = start if atom.cut_cost else place
            levels[start] = min(block.level, levels.get(start, block.level))
    for start, end in pairwise([*({0: 0} | levels), len(atoms)]):
        level = levels.get(start, 0)
        for run in best_cuts(atoms[start:end], cutter.budget):
            yield _Section(run, level, blocks[atoms[start].block].text)
            level = 0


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
