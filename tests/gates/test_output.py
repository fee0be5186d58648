from xml.etree import ElementTree

import mistune
from bs4 import BeautifulSoup

from corpusmill.gates import Verdict
from corpusmill.gates.output import as_junit, as_markdown, as_text

ODD = "甲|乙 `x` <b>@team</b> [a](b) & \x1b[2J\nnext"
VERDICTS = [
    Verdict("fine", "passed", "a.b is 1 (max 1)", "a.b"),
    Verdict("later", "skipped", "needs a base", "drift.*"),
    Verdict("thin", "warned", "a.c is 2: past max 0", "a.c"),
    Verdict("junk", "failed", ODD, "a.d"),
]


def test_text_has_one_line_a_verdict_with_the_worst_first():
    *lines, tally = as_text(VERDICTS).splitlines()
    assert [line.split()[0] for line in lines] == ["FAILED", "WARNED", "PASSED", "SKIPPED"]
    assert tally == "Gates: 1 failed, 1 warned, 1 passed, 1 skipped"
    assert "\x1b" not in lines[0]


def test_a_folders_name_stays_text_in_markdown():
    page = BeautifulSoup(mistune.html(as_markdown(VERDICTS)), "html.parser")
    rows = page.select("tbody tr")
    assert [len(row.select("td")) for row in rows] == [3] * 4
    assert "<b>@team</b> [a](b)" in rows[0].select("td code")[-1].text
    assert not page.select("a, b")


def test_junit_fails_only_failures():
    suite = ElementTree.fromstring(as_junit(VERDICTS))
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["4", "1", "1"]
    assert [case[0].tag for case in suite] == ["system-out", "skipped", "system-out", "failure"]
    assert suite[3].get("name") == "junk a.d"
    assert suite[3][0].get("message").startswith("甲|乙 `x` <b>")
