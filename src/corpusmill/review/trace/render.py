"""An answer of `why` for a terminal."""

from collections.abc import Iterator

from corpusmill.review.printing import plain
from corpusmill.review.trace.facts import counted
from corpusmill.review.trace.result import Answer, Origin, Step, Trail, Verdict
from corpusmill.review.wording import describe_detail

_INDENT = " " * 19


def _range(unit: str, ends: tuple[int, int] | None) -> str:
    if not ends:
        return ""
    return f"{unit} {ends[0]}" if ends[0] == ends[1] else f"{unit}s {ends[0]}-{ends[1]}"


def _place(origin: Origin) -> str:
    parts = (
        *(origin.file, origin.member, _range("page", origin.pages), _range("line", origin.lines)),
        *("" if origin.key in ("", origin.url) else f"record {origin.key}", origin.url),
        f"under {' > '.join(origin.headings)}" if origin.headings else "",
    )
    return ", ".join(filter(None, parts))


def _verdict(verdict: Verdict, trail: Trail) -> Iterator[str]:
    which = "" if verdict.id == trail.id else f" {verdict.id[:10]}" + ("" if trail.origin else f" in {verdict.source}")
    detail = describe_detail(verdict.detail)
    yield f"{verdict.reason}{which}" + (f": {detail}" if detail else "")
    if verdict.text and which:
        yield f"  {verdict.text}"


def _step(step: Step, trail: Trail) -> Iterator[str]:
    dropped = sum(step.reasons.values())
    counts = ""
    if step.kept + dropped > 1:
        counts = f"{step.kept:,} {step.unit.removesuffix('s' * (step.kept == 1))}"
        counts += f"; dropped: {counted(step.reasons)}" if dropped else ""
        counts = counts if step.kept else counted(step.reasons)
    lines = list(step.facts if step.kept else ())
    if counts:
        lines[:1] = [f"{counts}: {lines[0]}"] if lines and not dropped else [counts, *lines[:1]]
    for reason in step.reasons:
        own = [verdict for verdict in step.drops if verdict.reason == reason]
        for verdict, following in zip(own, [*own[1:], None], strict=False):
            lines += _verdict(verdict, trail)
            if verdict.remedy and not (following and following.remedy == verdict.remedy):
                lines.append(f"  → {verdict.remedy}")
    lines += () if step.kept else step.facts
    first, *rest = lines or [""]
    yield f"{step.stage:<9}{step.outcome:<10}{first}".rstrip()
    yield from (_INDENT + line for line in rest)


def _trail(trail: Trail) -> Iterator[str]:
    yield f"{trail.subject} {trail.id}".strip()
    if trail.text:
        yield f"    {trail.text}"
    if trail.origin:
        yield f"from {_place(trail.origin)}"
    yield from (trail.result, "")
    for step in trail.steps:
        yield from _step(step, trail)


def as_text(answer: Answer) -> str:
    lines = [f"Note: {note}" for note in answer.notes]
    for trail in answer.trails:
        lines += ("", *_trail(trail))
    if answer.matches:
        left = answer.records > len(answer.matches)
        lines += ("", ("The first of them" if left else "They") + " are these; ask again with an id:")
    for match in answer.matches:
        lines += (f"{match.id[:10]}  {match.source}  {match.result}", *filter(str.strip, [f"    {match.text}"]))
    return "\n".join(map(plain, lines)).lstrip("\n")
