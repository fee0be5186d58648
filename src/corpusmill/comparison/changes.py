"""The page's sections on what changed, by stage and by cause."""

from collections import Counter
from collections.abc import Iterator, Mapping

from corpusmill.report.figures import number
from corpusmill.report.layout import Section, badge, cards, fitting, fold, note, table, tiles, with_masks
from corpusmill.report.markup import Content, Html, clip, code, join, name, tag
from corpusmill.report.sampling import largest
from corpusmill.report.sections.drops import details
from corpusmill.report.wording import Words
from corpusmill.review.result import Counts, Diff, Example, Factor, Story
from corpusmill.review.wording import describe_factor, show_change

_SIGNS = {"added": "+", "removed": "−", "changed": "~", "moved": "→", "dropped": "", "undropped": ""}
_TONES = {"added": "passed", "removed": "failed", "changed": "warned", "dropped": "warned"}
_ELEMENTS = {"removed": "del", "added": "ins"}
_HEADLINES = ("clean", "dedup", "score", "wiki", "dataset")
_STORIES_BYTES = 600_000
_IDLE = 40
_OPEN = 6
_EXAMPLES = 12  # of one cause
_FACTORS = 4
_SOURCES = 6
_SOURCE_ROWS = 60
_RULES = 8
_LINE_CHARS = 240
_SEGMENTS = 24


def headline(diff: Diff, words: Words) -> Content:
    def tile(stage: str) -> tuple[str, str, Content]:
        own = diff.stages[stage]
        net = own.added - own.removed
        return words(f"changes.headline.{stage}"), f"{net:+,}".replace("-", "−") if net else "±0", _effect(own, words)

    versions = tag("p.versions", code(diff.old), " → ", code(diff.new))
    return versions, tiles(tile(stage) for stage in _HEADLINES if stage in diff.stages)


def _effect(counts: Counts, words: Words) -> str:
    kinds = [kind for kind, sign in _SIGNS.items() if getattr(counts, kind) and (sign or not counts.rows)]
    parts = (words(f"changes.count.{kind}", count=number(getattr(counts, kind))) for kind in kinds)
    return " · ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts) or words("changes.same")


def _cells(counts: Counts) -> list[Content]:
    values = ((kind, getattr(counts, kind)) for kind in _SIGNS)
    return [
        tag(f"b.toned.{_TONES.get(kind, 'plain')}", number(count)) if count else tag("span.soft", "·")
        for kind, count in values
    ]


def changes(diff: Diff, words: Words) -> Section:
    heads = [words(f"change.{kind}") for kind in _SIGNS]
    rows = ([tag("b", stage), words.label("unit", own.unit), *_cells(own)] for stage, own in diff.stages.items())
    stages = table([words("funnel.stage"), words("funnel.unit"), *heads], rows, "ttnnnnnn")
    return Section("changes", (cards(tag("div.card", stages)), _by_source(diff, words)))


def _by_source(diff: Diff, words: Words) -> Content:
    totals: Counter[str] = Counter()
    for own in diff.stages.values():
        totals.update({source: counts.total for source, counts in own.sources.items()})
    rows = (
        [
            code(source),
            _trail({s: own.sources[source] for s, own in diff.stages.items() if source in own.sources}, words),
        ]
        for source in largest(totals, _SOURCE_ROWS)
    )
    listed = table([words("changes.source"), words("changes.effect")], rows, "tt")
    summary = words("changes.by_source", count=number(len(totals)))
    return fold(summary, listed, _unlisted(len(totals) - _SOURCE_ROWS, words)) if totals else None


def _unlisted(count: int, words: Words) -> Content:
    return note(words("unlisted", count=number(count))) if count > 0 else None


def _trail(stages: Mapping[str, Counts], words: Words) -> Html:
    def step(stage: str, counts: Counts) -> Html:
        signed = [
            (" ", tag(f"b.toned.{_TONES.get(kind, 'plain')}", sign, number(getattr(counts, kind))))
            for kind, sign in _SIGNS.items()
            if sign and getattr(counts, kind)
        ]
        return tag("li", stage, signed or tag("small", _effect(counts, words)))

    return tag("ul.chips", (step(*pair) for pair in stages.items()))


def causes(diff: Diff, words: Words) -> Section:
    told = fitting((_story(story, words, place < _OPEN) for place, story in enumerate(diff.causes)), _STORIES_BYTES)
    idle = tag("ul.chips", (tag("li", _factor(one, words)) for one in diff.without_effect[:_IDLE]))
    return Section(
        "causes",
        (
            told or note(words("causes.none")),
            _unlisted(len(diff.causes) - len(told), words),
            fold(words("causes.idle", count=len(diff.without_effect)), idle) if diff.without_effect else None,
        ),
    )


def _examples(story: Story) -> list[Example]:
    """A drop further down the pipeline gets one example, and only if it has a text to show."""
    first = next(iter(story.stages), "")
    dropped = (drops.examples if drops.stage == first else drops.examples[:1] for drops in story.rules[:_RULES])
    return story.examples + [one for own in dropped for one in own if one.text or one.stage == first]


def _factor(factor: Factor, words: Words) -> Content:
    if factor.kind == "param":
        return tag("code", clip(describe_factor(factor), _LINE_CHARS))
    return words(f"factor.{factor.kind}", name=name(factor.name))


def _sources(sources: Mapping[str, int], words: Words) -> Iterator[Content]:
    """Each with its count of records. Where files are too many to name, their top folders stand for them."""
    counts: Counter[str] = Counter()
    for source, count in sources.items():
        counts["".join(source.partition("/")[:2]) if len(sources) > _SOURCES else source] += count
    for place, source in enumerate(largest(counts, _SOURCES)):
        yield " · " * (place > 0), code(source), f" ({number(counts[source])})" * (counts[source] > 1)
    if len(counts) > _SOURCES:
        yield " · ", words("others", count=number(len(counts) - _SOURCES))


def _story(story: Story, words: Words, is_open: bool) -> Html:
    factors = [(" + " * (place > 0), _factor(one, words)) for place, one in enumerate(story.factors[:_FACTORS])]
    title = tag("b", factors, " + …" * (len(story.factors) > _FACTORS))
    via = words.label("via", story.kind, "")
    files = words("causes.files", count=len(story.sources)) if len(story.sources) > 1 else map(name, story.sources)
    summary = title, badge(via) if via else None, tag("span.soft", files)
    rules = [
        [
            badge(f"{drops.stage} · {name(drops.rule)}", "warned"),
            words.label("reason", drops.rule, ""),
            number(drops.count),
            tag("small", _sources(drops.sources, words)),
        ]
        for drops in story.rules[:_RULES]
    ]
    examples = _examples(story)[:_EXAMPLES]
    heads = [words("causes.dropped"), words("drops.meaning"), words("count"), words("drops.from")]
    return fold(
        summary,
        _trail(story.stages, words),
        tag("p.soft", _sources(story.sources, words)) if len(story.sources) > 1 else None,
        table(heads, rules, "ttnt") if rules else None,
        _unlisted(len(story.rules) - _RULES, words),
        tag("ul.examples", (_example(one, words) for one in examples)) if examples else None,
        is_open=is_open,
    )


def _example(example: Example, words: Words) -> Html:
    label = " · ".join(filter(None, (example.stage, words(f"change.{example.change}"), name(example.rule))))
    sources = " → ".join(name(source) for source in (example.old_source, example.source) if source)
    fields = (f"{key} {show_change(*pair)}" for key, pair in example.fields.items())
    about = clip(" · ".join(filter(None, (details(example.detail, words), *fields))), _LINE_CHARS)
    edits = [
        tag(_ELEMENTS.get(part.op, "span"), with_masks(clip(part.text, _LINE_CHARS)))
        for part in example.words[:_SEGMENTS]
    ]
    text = join(edits) or with_masks(clip(example.text, _LINE_CHARS))
    return tag(
        "li.example",
        join(badge(label, _TONES.get(example.change, "plain")), " ", tag("b", sources)),
        tag("p.soft", about, " · " * bool(about), code(example.id)),
        tag("div.text", text) if text else None,
    )
