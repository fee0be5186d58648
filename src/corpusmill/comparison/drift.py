"""The page's section on drift."""

from collections import Counter
from collections.abc import Callable, Sequence

from corpusmill.comparison.distributions import Shift
from corpusmill.comparison.documents import Split
from corpusmill.comparison.ngrams import MIN_Z, Outlier
from corpusmill.comparison.projection import POINTS, Projection
from corpusmill.report.charts import bar, legend
from corpusmill.report.figures import number, percent
from corpusmill.report.layout import card, note, table
from corpusmill.report.markup import Content, Html, clip, name, tag
from corpusmill.report.wording import Words

_TONES = {"shared": "before", "gone": "lost", "come": "main"}
_WORD_CHARS = 40
_MARGIN = 3  # percent of the picture


def shift_card(shift: Shift, words: Words, mask: Callable[[str], str]) -> Html:
    most = max((value for _, *pair in shift.shares for value in pair), default=0)

    def label(key: str) -> str:
        if shift.name == "length":
            return key.replace("-up", "+").replace("-", "–")
        return words.label("language", key) if shift.name == "languages" else clip(mask(key), _WORD_CHARS)

    rows = (
        [label(key), (bar(most, before=was), bar(most, main=now)), tag("span.soft", percent(was)), percent(now)]
        for key, was, now in shift.shares
        if was or now
    )
    title = words(f"drift.{shift.name}"), tag("span.divergence", f"KL {shift.divergence:.4f}")
    key = legend({"before": words("old"), "main": words("new")})
    return card(title, tag("div.paired", table([], rows, "tbnn")), key, note=words(f"drift.{shift.name}_note"))


def outlier_card(direction: str, outliers: Sequence[Outlier], words: Words) -> Html:
    rows = (
        [
            (tag("b", clip(one.text, _WORD_CHARS)), tag("small", name(one.source))),
            *map(number, (one.before, one.after)),
            f"{one.z:+.1f}",
        ]
        for one in outliers
    )
    heads = [words("drift.gram"), words("old"), words("new"), "z"]
    listed = table(heads, rows, "tnnn") if outliers else note(words("nothing"))
    return card(words(f"drift.{direction}"), listed, note=words(f"drift.{direction}_note", limit=number(MIN_Z)))


def picture_card(projection: Projection, split: Split, model: str, words: Words) -> Content:
    if not projection.points:
        return None

    def place(value: float) -> str:
        return f"{_MARGIN + value * (100 - 2 * _MARGIN):.1f}%"

    def ends(axis_name: str, place: int) -> Html:
        axis = projection.axes[place]
        low, high = (" · ".join(clip(word, _WORD_CHARS) for word in end) for end in (axis.low, axis.high))
        middle = words("drift.component", number=place + 1, share=percent(axis.variance))
        return tag(f"p.axis.{axis_name}", tag("span", low), tag("small", middle), tag("span", high))

    drawn = Counter(point.group for point in projection.points)

    def caption(group: str) -> str:
        total = getattr(split, group).total
        count = (
            number(total) if drawn[group] == total else words("drift.drawn", count=drawn[group], total=number(total))
        )
        return words(f"drift.{group}", count=count)

    dots = (
        tag(f"circle.{_TONES[one.group]}", tag("title", name(one.source)), cx=place(one.x), cy=place(1 - one.y), r=4)
        for one in projection.points
    )
    picture = tag("svg", dots, role="img", aria_label=words("drift.picture"))
    return card(
        words("drift.picture"),
        tag("div.scatter", ends("up", 1), picture, ends("across", 0)),
        legend({_TONES[group]: caption(group) for group in POINTS}),
        note=words("drift.picture_note", vectors=name(model) or words("drift.tf_idf")),
        wide=True,
    )
