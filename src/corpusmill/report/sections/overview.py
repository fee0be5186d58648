"""The first screen, and the gates that it sums up."""

from collections import Counter
from collections.abc import Mapping, Sequence

from corpusmill.report.facts import Facts
from corpusmill.report.figures import compact, number, percent
from corpusmill.report.layout import Section, badge, fold, note, table, tiles
from corpusmill.report.markup import Content, Html, clip, code, join, tag
from corpusmill.report.wording import Words

Verdicts = Sequence[Mapping[str, str]]  # each has `gate`, `status` and `message`

_STATUSES = ("failed", "warned", "passed", "skipped")
_NAMED = 5
_LISTED = 60
_MESSAGE_CHARS = 300


def banner(verdicts: Verdicts, words: Words) -> Html:
    counts = Counter(verdict["status"] for verdict in verdicts)
    worst = next((status for status in _STATUSES if counts[status]), "skipped")
    tally = " · ".join(words(f"gates.count.{one}", count=number(counts[one])) for one in _STATUSES if counts[one])
    broken = dict.fromkeys(one["gate"] for one in verdicts if one["status"] == worst in ("failed", "warned"))
    names = (join(" · ", code(gate)) for gate in list(broken)[:_NAMED])
    return tag(f"p.banner.{worst}", tag("b", words(f"gates.banner.{worst}")), tag("a", tally, href="#gates"), names)


def headline_figures(facts: Facts, words: Words) -> Html:
    metric = facts.metric
    documents, chunks, rows = metric("dedup.kept"), metric("score.kept"), facts.counts("dataset.rows")
    figures = {
        "files": (metric("clean.files"), number(metric("clean.in"))),
        "documents": (documents, percent(documents, metric("clean.in"))),
        "chunks": (chunks, compact(facts.totals["score"].chars)),
        "rows": (sum(rows.values()), number(sum(count for name, count in rows.items() if name.endswith("_val")))),
        "pages": (metric("wiki.kept"), number(metric("wiki.topics"))),
        "masks": (sum(facts.counts("clean.masks").values()), number(metric("validate.personal_data"))),
    }
    return tiles(
        (words(f"overview.{key}"), number(count), words(f"overview.{key}_note", value=value))
        for key, (count, value) in figures.items()
    )


def gates(verdicts: Verdicts, words: Words) -> Section:
    def listed(statuses: Sequence[str], is_open: bool) -> Content:
        own = [verdict for status in statuses for verdict in verdicts if verdict["status"] == status]
        rows = (
            (
                badge(words(f"status.{one['status']}"), one["status"]),
                (code(one["gate"]), tag("small", words.label("gate", one["gate"], ""))),
                clip(one["message"], _MESSAGE_CHARS),
            )
            for one in own[:_LISTED]
        )
        heads = [words(f"gates.{key}") for key in ("verdict", "gate", "detail")]
        rest = note(words("unlisted", count=number(len(own) - _LISTED))) if len(own) > _LISTED else None
        summary = words(f"gates.fold.{statuses[0]}", count=number(len(own)))
        return fold(summary, table(heads, rows, "ttt"), rest, is_open=is_open) if own else None

    return Section("gates", (listed(_STATUSES[:2], True), listed(["passed"], False), listed(["skipped"], False)))
