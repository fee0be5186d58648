"""Verdicts for a terminal, a pull request and a CI server."""

import re
from collections import Counter
from xml.etree import ElementTree

from corpusmill.gates.judge import Verdict

_ORDER = ("failed", "warned", "passed", "skipped")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def _sorted(verdicts: list[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=lambda verdict: _ORDER.index(verdict.status))


def _tally(verdicts: list[Verdict]) -> str:
    counts = Counter[str](verdict.status for verdict in verdicts)
    return ", ".join(f"{counts[status]} {status}" for status in _ORDER)


def _one_line(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _cell(text: str) -> str:
    """As code, since a metric's name can hold a folder's, and that must not become a link or a mention."""
    return "`" + _one_line(text).replace("`", "'").replace("|", "\\|") + "`"


def as_text(verdicts: list[Verdict]) -> str:
    lines = (f"{verdict.status.upper():<8}{verdict.gate}: {verdict.message}" for verdict in _sorted(verdicts))
    return "\n".join([*map(_one_line, lines), f"Gates: {_tally(verdicts)}"])


def as_markdown(verdicts: list[Verdict]) -> str:
    rows = (f"| {v.status} | {_cell(v.gate)} | {_cell(v.message)} |\n" for v in _sorted(verdicts))
    return f"### Gates: {_tally(verdicts)}\n\n| Verdict | Gate | Detail |\n|---|---|---|\n{''.join(rows)}"


def as_junit(verdicts: list[Verdict]) -> bytes:
    counts = Counter(verdict.status for verdict in verdicts)
    totals = {"tests": len(verdicts), "failures": counts["failed"], "errors": 0, "skipped": counts["skipped"]}
    suite = ElementTree.Element("testsuite", {key: str(count) for key, count in totals.items()}, name="corpusmill")
    for verdict in verdicts:
        name = _one_line(f"{verdict.gate} {verdict.metric}").strip()
        case = ElementTree.SubElement(suite, "testcase", classname="gates", name=name)
        if tag := {"failed": "failure", "skipped": "skipped"}.get(verdict.status):
            ElementTree.SubElement(case, tag, message=_one_line(verdict.message))
        else:
            ElementTree.SubElement(case, "system-out").text = _one_line(f"{verdict.status}: {verdict.message}")
    return bytes(ElementTree.tostring(suite, "utf-8", xml_declaration=True))
