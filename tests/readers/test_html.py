import pytest

from corpusmill.core import render_markdown
from corpusmill.readers.html import parse_page

STORY = [f"第{n}座泵站在汛期前完成了检修，值班人员逐台试运行了水泵，并更换了老化的电缆和密封件。" for n in range(1, 7)]
ARTICLE = "".join(f"<p>{text}</p>" for text in STORY)
MENU = "<div>" + "".join(f'<a href="/c/{n}">栏目{n}</a> ' for n in range(20)) + "</div>"
TEASERS = "".join(
    f'<div class="card"><h3><a href="/n/{n}">另一篇报道的标题写在这里{n}</a></h3><span class="user">记者</span>'
    f'<time>3月{n}日</time><div class="lead">另一篇报道的摘要，讲的是别的事情，也有完整的句子。</div></div>'
    for n in range(1, 5)
)
REPLIES = [
    "水泵一启动就跳闸，换了开关也一样，该从哪里查起？",
    "先量绝缘，电缆接头进水很常见。",
    "同问",
    "果然是接头，已经好了。",
]


def page(body, head="<title>泵站检修_水务新闻</title>"):
    return f"<html><head>{head}</head><body>{MENU}{body}<div>&copy; 2024 某水务公司</div></body></html>"


def posts(kind, texts=REPLIES):
    return "".join(
        f'<div class="{kind}"><div><a href="/u/{n}">网友{n}</a> 2024-03-0{n} 10:00</div>'
        f'<div class="words"><p>{text}</p></div><a href="/answer">回复</a></div>'
        for n, text in enumerate(texts, 1)
    )


def texts(html):
    return [block.text for block in parse_page(html).blocks]


@pytest.mark.parametrize(
    "body",
    [
        f"<div>{ARTICLE}</div><div>{TEASERS}</div>",
        f'<div class="has-sidebar"><div>{ARTICLE}<div class="shareBar">分享给朋友，一起看看吧。</div></div></div>',
        f'<div>{ARTICLE}<h3>相关阅读</h3><ul><li><a href="/1">别的报道</a></ul><p>责任编辑：某某</p></div>',
        f'<div>{ARTICLE}<figure><img src="a.png"><figcaption>检修现场。</figcaption></figure></div>',
        f'<div>{ARTICLE}</div><div id="comments">{posts("entry", [reply * 20 for reply in REPLIES])}</div>',
        f'<div style="visibility:hidden">{ARTICLE}</div>',
        f"<div>加载中</div><noscript><div>{ARTICLE}</div></noscript>",
        f"<table><tr><td>{MENU}<td>{'<br><br>'.join(STORY)}</table>",
        '<div class="ad">今日特价，全场八折。</div>'.join(
            f'<div class="part"><p>{STORY[n]}</p><p>{STORY[n + 1]}</p></div>' for n in (0, 2, 4)
        ),
    ],
    ids=["teasers", "sharing", "related", "caption", "comments", "concealed", "noscript", "layout-table", "split"],
)
def test_an_article_comes_without_its_surroundings(body):
    assert texts(page(body)) == STORY


def test_a_thread_gives_its_title_and_every_post():
    html = page(f"<h1>水泵跳闸</h1><div>{posts('row')}</div><div>{MENU}</div>", "<title>水泵跳闸 - 电工之家</title>")
    assert texts(html) == ["水泵跳闸", *REPLIES]


@pytest.mark.parametrize(("kind", "site"), [("reply", "电工之家"), ("comment", "电工论坛")])
def test_an_opening_post_of_its_own_shape_leads_the_replies(kind, site):
    html = page(f"<h1>检修记录</h1><div>{ARTICLE}</div><div>{posts(kind)}</div>", f"<title>检修记录 - {site}</title>")
    assert texts(html) == ["检修记录", *STORY, *REPLIES]


def test_short_posts_are_not_mistaken_for_their_signatures():
    signed = posts("post", ["顶", "同问", "学习了"]).replace(
        ">回复</a>", f'>回复</a><div class="sign">{STORY[0]}</div>'
    )
    assert texts(page(f"<h1>泵站检修</h1>{signed}")) == ["泵站检修", "顶", "同问", "学习了"]


def test_a_table_of_names_and_dates_is_no_thread():
    rows = "".join(f'<tr><td class="name">班组{n}<td>2024-03-0{n}<td>{text}' for n, text in enumerate(STORY, 1))
    (table,) = parse_page(page(f"<div><table><tr><th>班组<th>日期<th>记录{rows}</table></div>")).blocks
    assert f"| 班组6 | 2024-03-06 | {STORY[5]} |" in table.text


def test_news_about_a_forum_is_no_forum():
    html = page(f"<div>{ARTICLE}</div><div>{posts('comment')}</div>", "<title>水务论坛开幕 - 某日报</title>")
    assert texts(html) == STORY


def test_a_manual_survives_whole():
    html = page(
        '<main><h1>pumpctl</h1><section id="comments"><h2>Comments</h2><p>Start with a hash.</p>'
        '<pre><span class="comment"># off</span>\nstop</pre></section>'
        '<section id="related-flags"><h2>Flags</h2><table><tr><th>Flag<th>Use<tr><td>-v<td class="meta">verbose</table>'
        '<aside class="note">Needs root.</aside><ul><li><a href="/f">All flags</a></ul></section></main>'
    )
    assert render_markdown(parse_page(html).blocks) == (
        "# pumpctl\n\n## Comments\n\nStart with a hash.\n\n```\n# off\nstop\n```\n\n## Flags\n\n"
        "| Flag | Use |\n| --- | --- |\n| -v | verbose |\n\nNeeds root.\n\n- All flags"
    )


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<h1>停水通知</h1><div>周六上午</div><div><p>请提前储水。</p></div><footer>页脚</footer>",
            ["停水通知", "周六上午", "请提前储水。"],
        ),
        ("<h1>只有标题</h1>", ["只有标题"]),
        ("no tags at all", ["no tags at all"]),
        ('<div><a href="/a">只有</a></div><div><a href="/b">链接</a></div>', ["只有", "链接"]),
        ("<script>draw()</script>", []),
    ],
)
def test_a_short_page_survives_whole(html, expected):
    assert texts(html) == expected


def test_title_and_address():
    head = '<title>泵站检修_水务新闻</title><link rel="canonical" href="https://example.com/%E6%B3%B5">'
    parsed = parse_page(page(f"<h1>水务新闻</h1><h1>泵站检修</h1><div>{ARTICLE}</div>", head))
    assert (parsed.title, parsed.fields) == ("泵站检修", {"url": "https://example.com/泵"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_the_bytes_decide_the_encoding_and_not_the_label(clean_file, encoding):
    (record,), _ = clean_file(
        "a.html", page(f"<div>{ARTICLE}<p>王堃记录。</p></div>", "<meta charset=gb2312>").encode(encoding)
    )
    assert record.text == "\n\n".join([*STORY, "王堃记录。"])
