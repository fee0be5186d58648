"""One cause as lines of text."""

from collections import Counter
from collections.abc import Iterator, Mapping
from os.path import commonpath, dirname

from corpusmill.core.sources import top_folder
from corpusmill.review.result import Counts, Example, Story
from corpusmill.review.wording import describe_detail, show_change
from corpusmill.review.words import shorten

_SIGNS = {"added": "+", "removed": "-", "changed": "~", "moved": ">", "dropped": "x", "undropped": "o"}
_BRACKETS = {"removed": "[-{}-]", "added": "{{+{}+}}"}
_NAME_CHARS = 160
_NAMES = 4
_ALL_NAMED = 8


def effect(counts: Counts) -> str:
    parts = [f"{_SIGNS[name]}{count:,}" for name in ("added", "removed", "changed") if (count := getattr(counts, name))]
    parts += [f"{counts.moved:,} moved"] if counts.moved else []
    if not parts:
        parts = [f"{counts.dropped:,} dropped" if counts.dropped else f"{counts.undropped:,} fewer dropped"]
    return " ".join(parts)


def _named(counts: Mapping[str, int], most: int) -> str:
    names = [shorten(name, _NAME_CHARS) + (f" ({count:,})" if count > 1 else "") for name, count in counts.items()]
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def _listed(sources: Mapping[str, int]) -> str:
    """A few files by name; many by their folders too."""
    if len(sources) <= _ALL_NAMED:
        return _named(sources, _ALL_NAMED)
    if shared := commonpath([dirname(source).lstrip("/") for source in sources]):
        inside = {source.removeprefix(f"{shared}/"): count for source, count in sources.items()}
        return f"{len(sources):,} files of {shorten(shared, _NAME_CHARS)}/: {_named(inside, _NAMES - 1)}"
    folders: Counter[str] = Counter()
    for source, count in sources.items():
        folders[top_folder(source)] += count
    by_folder = _named(dict(folders.most_common()), _NAMES)
    return f"{len(sources):,} files: {_named(sources, _NAMES - 2)}; by folder: {by_folder}"


def title(story: Story) -> str:
    if story.is_side_effect or not story.kind.startswith("file_"):
        return story.text
    text = story.text if len(story.factors) == 1 else "moved and edited file"
    if len(story.sources) == 1:
        return f"{text} {shorten(next(iter(story.sources)), _NAME_CHARS)}"
    return f"{len(story.sources):,} {text}s"


def rules_in_brief(story: Story) -> str:
    counts: Counter[str] = Counter()
    for drops in story.rules:
        counts[drops.rule] += drops.count
    return ", ".join(f"{rule} {count:,}" for rule, count in counts.most_common())


def _example(example: Example) -> Iterator[str]:
    source = f"{example.old_source} → {example.source}" if example.old_source else example.source
    verdict = "" if example.change == "dropped" or not example.rule else f"was {example.rule}: "
    verdict = f"{example.rule}: " if example.change == "removed" and example.rule else verdict
    yield f"{_SIGNS[example.change]} {source}  {example.id[:10]}  {verdict}{describe_detail(example.detail)}".rstrip()
    if example.text:
        yield f"    {example.text}"
    if example.words:
        yield "    " + "".join(_BRACKETS.get(part.op, "{}").format(part.text) for part in example.words)
    if example.fields:
        yield "    " + "; ".join(f"{name}: {show_change(*pair)}" for name, pair in example.fields.items())


def _where(sources: Mapping[str, int], examples: list[Example]) -> str:
    """Nothing, if the examples say it all."""
    return "" if sum(sources.values()) <= len(examples) else f"in {_listed(sources)}"


def tell(story: Story, most: int) -> Iterator[str]:
    """With at most this many examples of each thing. No line starts with a document's text or name."""
    few = min(most, max(1, most // 3))
    most = few if story.is_side_effect else most
    yield " · ".join(f"{stage} {effect(counts)}" for stage, counts in story.stages.items())
    examples = story.examples[:most]
    if where := _where(story.sources, examples):
        yield where
    for example in examples:
        yield from _example(example)
    for drops in story.rules:
        # A rule that only meets what the cause brought gets less room than the cause's own first effect.
        examples = drops.examples[: most if drops.stage == next(iter(story.stages)) else few]
        where = "" if drops.sources == story.sources else _where(drops.sources, examples)
        yield f"{drops.stage} drops {drops.count:,} as {drops.rule} {where}".rstrip()
        for example in examples:
            yield from _example(example)
