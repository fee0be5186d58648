"""What is worth knowing of the rows that a stage kept of one document."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from corpusmill.review.tables import Row
from corpusmill.review.trace.remedies import Limits
from corpusmill.review.trace.scan import Found

_MOST_LISTED = 6
_METHODS = {
    "source": "arranged from the source's own sentences",
    "model": "written by the model, and checked against the source",
    "fallback": "the model's text failed the check (see data/wiki/failed.jsonl), so the source's sentences stand",
    "edited": "edited in review",
}
_GRADES = {"qa": "samples.qa_grades", "continuation": "samples.continuation_grades", "text": "samples.text_grades"}


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def _some(items: Iterable[object]) -> str:
    texts = list(map(str, items))
    return ", ".join(texts[:_MOST_LISTED]) + (
        f" and {len(texts) - _MOST_LISTED:,} more" if texts[_MOST_LISTED:] else ""
    )


def _spread(values: Iterable[Any]) -> str:
    known = sorted({value for value in values if value is not None}) or ["unknown"]
    return str(known[0]) if len(known) == 1 else f"{known[0]} to {known[-1]}"


def _clean(rows: list[Row], limits: Limits) -> Iterator[str]:
    about = rows[0].metadata
    masks = f"; masked: {counted(about['masks'])}" if about.get("masks") else ""
    yield f"document {rows[0].id}, read as {about.get('format')}{masks}"


def _filter(rows: list[Row], limits: Limits) -> Iterator[str]:
    about = rows[0].metadata
    length = f"{len(rows[0].text):,} characters ({limits.say('filter.min_chars')})"
    yield f"{about.get('language')} {about.get('kind')}, {length}"
    if removed := about.get("removed_lines"):
        yield f"lines removed: {counted(removed)}"


def _dedup(rows: list[Row], limits: Limits) -> Iterator[str]:
    yield f"it is no copy of a kept document ({limits.say('dedup.similarity')})"
    if removed := rows[0].metadata.get("removed_paragraphs"):
        yield f"paragraphs removed, which another document has too: {removed} (dedup.paragraphs)"


def _chunk(rows: list[Row], limits: Limits) -> Iterator[str]:
    yield _some(row.id[:10] for row in rows)
    yield f"{_spread(len(row.text) for row in rows)} characters ({limits.say('chunk.strategy', 'chunk.max_chars')})"


def _score(rows: list[Row], limits: Limits) -> Iterator[str]:
    def quality(name: str) -> str:
        return _spread(row.metadata.get("quality", {}).get(name) for row in rows)

    yield f"quality {quality('score')} ({limits.say('score.min_score')})"
    yield f"density {quality('density')} ({limits.say('score.min_density')})"
    grades = Counter(sorted(str(row.metadata.get("grade")) for row in rows))
    rating = f"rating {_spread(row.metadata.get('rating') for row in rows)}"
    grade = f"grades {counted(grades)}" if len(rows) > 1 else f"grade {next(iter(grades))}"
    yield f"{grade}, from {rating} ({limits.say('score.grade_a', 'score.grade_b')})"


def _wiki(rows: list[Row], limits: Limits) -> Iterator[str]:
    method = rows[0].metadata.get("method", "")
    yield f"data/wiki/pages/{rows[0].id}.md: {_METHODS.get(method, method)}"


def _samples(rows: list[Row], limits: Limits) -> Iterator[str]:
    if len(rows) == 1:
        method = rows[0].metadata.get("method", "")
        yield f"{rows[0].kind} {rows[0].id[:10]}: {_METHODS.get(method, method)}"
    else:
        yield counted(Counter(row.kind for row in rows))
    grades = {row.metadata.get("grade") for row in rows}
    if grades.isdisjoint(limits.value(_GRADES["qa"]) or ()):
        yield f"its grade gives no questions and answers ({limits.say(_GRADES['qa'])})"


_FACTS: dict[str, Callable[[list[Row], Limits], Iterator[str]]] = {
    "clean": _clean,
    "filter": _filter,
    "dedup": _dedup,
    "chunk": _chunk,
    "score": _score,
    "wiki": _wiki,
    "samples": _samples,
}


def stage_facts(stage: str, kept: list[Found], limits: Limits) -> list[str]:
    if stage != "dataset":
        return list(_FACTS[stage]([one.row for one in kept if isinstance(one.row, Row)], limits))
    lines = defaultdict(list)
    for one in kept:
        lines[one.file].append(one.line)
    facts = [f"{file}, line{'s' * (len(own) > 1)} {_some(own)}" for file, own in lines.items()]
    if any(PurePosixPath(file).stem.endswith("_val") for file in lines):
        facts.append(f"its document is held out ({limits.say('dataset.split.val_share', 'dataset.split.seed')})")
    if len({one.row.id for one in kept}) < len(kept):
        facts.append(f"the mix repeats it ({limits.say('dataset.mix.method', 'dataset.mix.max_repeats')})")
    return facts
