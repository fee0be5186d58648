import bz2
import tracemalloc
from xml.sax.saxutils import escape, quoteattr

import pytest

from corpusmill.core import render_markdown
from corpusmill.readers import Raw, ReadParams, Refusal, parse, read_file


@pytest.fixture
def read(tmp_path):
    def run(content, name="a.xml", **params):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_file(path, ReadParams(**params)))

    return run


def outcomes(items):
    return [item.reason if isinstance(item, Refusal) else render_markdown(parse(item).blocks) for item in items]


def wiki_page(title, *revisions, extra="<ns>0</ns>"):
    history = "".join(f"<revision><id>77</id><text>{escape(text)}</text></revision>" for text in revisions)
    return f"<page><title>{title}</title><id>{len(title)}</id>{extra}{history}</page>\n"


def wiki(*pages):
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">\n{"".join(pages)}</mediawiki>'


def row(**attributes):
    return f"<row {' '.join(f'{name}={quoteattr(str(value))}' for name, value in attributes.items())} />\n"


def test_a_wiki_dump_accounts_for_every_page(read):
    dump = wiki(
        wiki_page("水闸", "旧稿", "'''水闸'''用来挡水。"),
        wiki_page("闸", "#重定向 [[水闸]]"),
        wiki_page("Talk:水闸", "讨论", extra="<ns>1</ns>"),
        wiki_page("空", ""),
    )
    items = read(bz2.compress(dump.encode()), "a.xml.bz2")
    assert outcomes(items) == ["# 水闸\n\n水闸用来挡水。", "redirect", "not_an_article", "empty"]
    assert (items[0].key, items[1].member, items[1].line) == ("2", "闸", 3)


def test_pages_that_span_chunks_are_whole(read):
    bodies = [f"第{n}页" + "水" * (n * 1700) for n in range(60)]
    assert [item.markup for item in read(wiki(*(wiki_page("页", "旧" * 900, body) for body in bodies)))] == bodies


def test_a_cut_dump_keeps_the_pages_before_the_cut(read):
    assert outcomes(read(wiki(wiki_page("A", "One."), wiki_page("B", "Two."))[:-40])) == ["# A\n\nOne.", "truncated"]


def test_a_question_gathers_its_answers_accepted_first(read):
    question = {"Title": "Why <b>?", "Body": "<p>Asked.</p>", "Tags": "<c++><io>", "AcceptedAnswerId": 5}
    rows = [
        row(Id=3, PostTypeId=2, ParentId=1, Score=-1, Body="Poor."),
        row(Id=1, PostTypeId=1, Score=7, **question),
        row(Id=2, PostTypeId=5, Body="A tag's page."),
        row(Id=4, PostTypeId=2, ParentId=1, Score=9, Body="<pre>a\n b</pre>"),
        row(Id=5, PostTypeId=2, ParentId=1, Score=2, Body="Chosen."),
        row(Id=6, PostTypeId=2, ParentId=99, Body="Lost."),
    ]
    items = read(f"\ufeff<posts>{''.join(rows)}</posts>".replace("Poor", "Po&#x1B;or"))
    assert outcomes(items) == [
        "not_an_article",
        "# Why <b>?\n\nAsked.\n\n## Answer 1\n\nChosen.\n\n## Answer 2\n\n```\na\n b\n```\n\n## Answer 3\n\nPoor.",
        "no_question",
    ]
    expected = {"score": 7, "answer_scores": [2, 9, -1], "accepted": True, "tags": ["c++", "io"]}
    assert items[1].fields.items() >= expected.items()


def test_posts_are_not_held_in_memory(tmp_path):
    path, count = tmp_path / "Posts.xml", 1000
    questions = (row(Id=n, PostTypeId=1, Body="word " * 2000) for n in range(count))
    answers = (row(Id=count + n, PostTypeId=2, ParentId=n, Body="word " * 2000) for n in range(count))
    path.write_text(f"<posts>{''.join(questions)}{''.join(answers)}</posts>")
    next(read_file(path, ReadParams()))  # imports are not what is measured
    tracemalloc.start()
    answered = sum(isinstance(item, Raw) and "Answer 1" in item.markup for item in read_file(path, ReadParams()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answered == count
    assert peak < path.stat().st_size / 2


def test_rss_prefers_the_full_text(read):
    feed = (
        '\n<?xml version="1.0" encoding="gb2312"?><rss><channel><title>水务公司的通知</title><item>'
        "<title>停水&nbsp;通知</title><link>https://example.com/1</link><description>摘要</description>"
        "<content:encoded><![CDATA[<p>周六上午管网检修，请各位住户提前储水。</p>]]></content:encoded></item></channel></rss>"
    )
    items = read(feed.encode("gbk"))
    assert outcomes(items) == ["# 停水 通知\n\n周六上午管网检修，请各位住户提前储水。"]
    assert items[0].fields == {"url": "https://example.com/1"}


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("<content>a &lt;b&gt; c</content>", "a <b> c"),
        ('<content type="html">a &lt;b&gt; c</content>', "a c"),
        ('<content type="xhtml"><div><ul><li>a</li></ul>b<br/>c</div></content>', "- a\n\nb\nc"),
    ],
)
def test_atom_bodies_follow_their_type(read, content, text):
    assert outcomes(read(f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{content}</entry></feed>')) == [text]


@pytest.mark.parametrize(
    ("content", "reason", "cause"),
    [
        ("<invoice><total>3</total></invoice>", "unsupported", "<invoice>"),
        ("<posts><post>a</post></posts>", "unsupported", "<row>"),
        ('<!DOCTYPE rss [<!ENTITY a "aaaa">]><rss><item><title>&a;</title></item></rss>', "unsupported", "entities"),
        ("just some words", "mislabelled", "suffix"),
        ("<rss>\n<item></channel></rss>", "damaged", "line 2"),
        ("<rss>" + "<a>" * 300, "too_deep", "200"),
        (wiki(wiki_page("A", "word " * 300_000)), "too_large", "max_document_mb"),
    ],
    ids=["other", "other-posts", "entity", "not-xml", "malformed", "deep", "large"],
)
def test_refusals_name_the_cause(read, content, reason, cause):
    (refusal,) = read(content, max_document_mb=1)
    assert refusal.reason == reason
    assert cause in refusal.message


def test_an_outside_dtd_is_not_read(read, tmp_path):
    (tmp_path / "a.dtd").write_text('<!ENTITY outside "leaked">')
    feed = f'<!DOCTYPE rss SYSTEM "{tmp_path}/a.dtd"><rss><item><title>&outside;</title></item></rss>'
    assert outcomes(read(feed)) == ["# &outside;"]
