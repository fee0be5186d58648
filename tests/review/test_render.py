"""A diff as people read it."""

import json
import unicodedata

import mistune
from bs4 import BeautifulSoup
from support.history import HOSTILE_NAME

from corpusmill.review.render import MARKDOWN_BYTES, as_markdown, as_text
from corpusmill.review.result import Counts, Diff, Example, Factor, RuleDrops, StageDiff, Story


def acts_on_a_terminal(text):
    return [char for char in text if char != "\n" and unicodedata.category(char) in ("Cc", "Cf")]


def assert_inert(markdown):
    page = BeautifulSoup(mistune.create_markdown(escape=False, plugins=["table", "url"])(markdown), "html.parser")
    ours = {"h3", "p", "code", "pre", "details", "summary", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    assert {tag.name for tag in page.find_all()} <= ours | {"blockquote"}
    assert len(page.find_all("table")[1].find_all("tr")) == len(page.find_all("details")) + 1
    assert "@everyone" in page.get_text()
    for code in page.find_all("code"):
        code.decompose()
    assert "@" not in page.get_text()


def test_the_terminal_opens_with_each_cause_in_a_line(history, command):
    text = command(history.path, "diff", "base").out
    opening = text[: text.index("\n\n1. ")]
    assert len(opening.splitlines()) < 35
    for words in ("4 new files; drops truncated 1, advert 1", "min_chars: 30 → 100", "moved file manuals/巡检.txt"):
        assert words in opening
    assert "[-五个工作日-]{+十个自然日+}" in text
    assert "against the limit 0.4 (filter.advert.max_share)" in text


def test_documents_stay_text_in_every_form(history, command):
    text, markdown, as_json = (command(history.path, "diff", "base", *form).out for form in ([], ["--md"], ["--json"]))
    assert "<script>" in text
    assert not acts_on_a_terminal(text + markdown + as_json)
    assert HOSTILE_NAME in json.loads(as_json)["stages"]["clean"]["sources"]
    assert_inert(markdown)


def crowded(causes, text):
    examples = [Example("clean", "added", "0" * 20, text, text=text, rule=text, detail={"message": text})] * 3
    rules, stages = [RuleDrops("filter", text, 9, {text: 9}, examples)], {"dataset": Counts(added=1)}
    stories = [
        Story("file_added", "new file", [Factor("file_added")], stages, {f"{text}{n}": 1}, rules, examples)
        for n in range(causes)
    ]
    return Diff(text, text, {"clean": StageDiff(unit="documents")}, stories, [Factor("param", text, 1, text)], [text])


def test_markup_in_any_name_or_value_stays_text():
    diff = crowded(2, "` | </code></summary></details>\n```\n<img src=x> @everyone https://example.com \\")
    assert_inert(as_markdown(diff, 3))
    assert not acts_on_a_terminal(as_text(crowded(2, "\x1b]0;title\x07\x9b\r\u202e"), 3))


def test_any_diff_fits_a_comment():
    for causes, chars in ((3, 100), (20, 100), (500, 100), (500, 5000)):
        markdown = as_markdown(crowded(causes, "长" * chars), 3)
        assert len(markdown.encode()) <= MARKDOWN_BYTES
        assert ("smaller causes are left out" in markdown) == (causes == 500)
        assert markdown.count("<details>") == markdown.count("</details>") > 0
