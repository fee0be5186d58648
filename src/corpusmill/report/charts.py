"""Charts in inline SVG. Sizes are percentages and labels are ordinary text, so they fit any screen."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log10

from corpusmill.core.metrics import share
from corpusmill.report.figures import compact, number, percent
from corpusmill.report.layout import note, table
from corpusmill.report.markup import Content, Html, clip, tag
from corpusmill.report.sampling import largest
from corpusmill.report.wording import Words

Points = Sequence[tuple[float, float]]

_BARS = 10
_LINE_POINTS = 300
_SLIVER = 0.6  # percent: the least that can be seen


def _size(value: float, whole: float) -> float:
    return max(100 * share(value, whole), _SLIVER) if value > 0 else 0.0


def bar(whole: float, /, **parts: float) -> Html:
    """Parts end to end, each coloured by its name."""
    rectangles, done = [], 0.0
    for tone, value in parts.items():
        width = _size(value, whole)
        rectangles.append(tag(f"rect.{tone}", x=f"{min(done, 100 - width):.1f}%", width=f"{width:.1f}%", height="100%"))
        done += width
    return tag("svg.bar", rectangles, aria_hidden="true")


def bars(rows: Sequence[tuple[Content, float]]) -> Html:
    total, most = sum(count for _, count in rows), max((count for _, count in rows), default=0)
    lines = (
        [label, bar(most, main=count), number(count), tag("small", percent(count, total))] for label, count in rows
    )
    return table([], lines, "tbnn")


def ranked_bars(words: Words, counts: Mapping[str, float], group: str = "") -> Html:
    """The largest counts, then the rest as one. `group` is where the names' translations are."""
    named = largest(counts, _BARS - (len(counts) > _BARS))
    rows = [(words.label(group, key), counts[key]) for key in named]
    if rest := len(counts) - len(named):
        rows.append((words("others", count=number(rest)), sum(counts.values()) - sum(count for _, count in rows)))
    return bars(rows) if rows else note(words("nothing"))


def histogram(bins: Sequence[tuple[str, float]]) -> Html:
    most = max((count for _, count in bins), default=0)

    def column(label: str, count: float) -> Html:
        height = _size(count, most) * 0.85
        picture = tag(
            "svg",
            tag("rect.main", y=f"{100 - height:.1f}%", width="100%", height=f"{height:.1f}%", rx=2),
            tag("text", compact(count) if count else "", x="50%", y=f"{100 - height:.1f}%", dy=-4),
            role="img",
            aria_label=number(count),
        )
        return tag("li", tag("span", label), picture)

    return tag("ol.histogram", (column(*pair) for pair in bins))


def legend(labels: Mapping[str, str]) -> Html:
    """By tone."""
    return tag("ul.legend", (tag(f"li.{tone}", clip(label, 80)) for tone, label in labels.items()))


def _ticks(low: float, high: float) -> list[float]:
    """About five round values that span `low` to `high`."""
    span = high - low or abs(high) / 10 or 1
    unit = 10.0 ** floor(log10(span / 4))
    step = unit * next(factor for factor in (1, 2, 5, 10) if span / (unit * factor) <= 5)
    first = floor(low / step)
    return [round(index * step, 10) for index in range(first, max(ceil(high / step), first + 1) + 1)]


def _smoothed(points: Points) -> Points:
    size = ceil(len(points) / _LINE_POINTS)
    runs = (points[start : start + size] for start in range(0, len(points), size))
    return [(run[-1][0], sum(y for _, y in run) / len(run)) for run in runs]


def line_chart(lines: Mapping[str, Points], description: str) -> Html:
    """`lines` are by tone, and none is empty. A long one is drawn as the means of its runs."""
    lines = {tone: _smoothed(points) for tone, points in lines.items()}
    xs, ys = zip(*(point for points in lines.values() for point in points), strict=True)
    across, up = _ticks(0, max(*xs, 4)), _ticks(min(ys), max(ys))

    def place(x: float, y: float) -> tuple[str, str]:
        return f"{100 * x / across[-1]:.2f}%", f"{100 * (up[-1] - y) / (up[-1] - up[0]):.2f}%"

    marks = [tag("text", compact(x), x=place(x, 0)[0], y="100%", dy=18) for x in across]
    for value in up:
        y = place(0, value)[1]
        marks += tag("line.grid", x2="100%", y1=y, y2=y), tag("text.side", number(value), y=y, dx=-8, dy=4)
    for tone, points in lines.items():
        places = [place(*point) for point in points]
        path = tag(f"polyline.{tone}", points=" ".join(map(",".join, places)).replace("%", ""))
        marks.append(tag("svg", path, viewBox="0 0 100 100", preserveAspectRatio="none"))
        if len(places) <= _LINE_POINTS // 10:
            marks += (tag(f"circle.{tone}", cx=x, cy=y, r=3) for x, y in places)
    return tag("div.lines", tag("svg", marks, role="img", aria_label=description))
