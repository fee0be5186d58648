import pytest

from corpusmill.core import render_markdown
from corpusmill.readers.field_text import parse_field

FRAGILE = [
    "若 a<b and c>d 则返回 List<String>，否则返回 Map<K, V>。",
    "体积是 2*3*4，即 2**3 的 a*b*c 倍，见 __init__ 方法。",
    "第一行\n第二行\n第三行。",
    "用 <div> 包住 `<b>x</b>`，再引入 <script> 标签。",
    "R&D 的地址是 https://example.com/?a=1&copy=2",
]


def cleaned(text):
    return render_markdown(parse_field(text).blocks)


@pytest.mark.parametrize("text", FRAGILE)
def test_plain_text_is_unharmed(text):
    assert cleaned(text) == text


@pytest.mark.parametrize("text", FRAGILE)
def test_it_is_unharmed_in_markdown_too(text):
    assert cleaned(f"# 标题\n\n**注意**\n\n{text}") == f"# 标题\n\n注意\n\n{text}"


@pytest.mark.parametrize("opening", ["<h2>标题</h2>", "<p>标题</p>"])
def test_it_is_unharmed_in_html_too(opening):
    assert cleaned(f"{opening}<p>{FRAGILE[0]}</p>").endswith(f"标题\n\n{FRAGILE[0]}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('先<font color="red">断电</font>，<br/>再接线&hellip;<img src=a.png>', "先断电，\n再接线…"),
        ("<p>甲<!-- 草稿 --></p><style>p{}</style><P>乙</P>", "甲\n\n乙"),
        ("甲<!-- 草稿 -->注释以 <!-- 开头。", "甲注释以 <!-- 开头。"),
        ("列表以 `</ul>` 结束。\n别漏写。", "列表以 `</ul>` 结束。\n别漏写。"),
        ("结尾残留</div></span>", "结尾残留"),
        ("\x1b[1;31m失败\x1b[0m，2<sup>8</sup>次", "失败，2^8次"),
        ("<h2>步骤</h2><ol><li>断电</li><li>接线</li></ol>", "## 步骤\n\n1. 断电\n2. 接线"),
        ("如下：\n```html\n<p>a &amp; b</p>\n\n\n<br>\n```", "如下：\n\n```html\n<p>a &amp; b</p>\n\n\n<br>\n```"),
        ("[2025-03-01 09:00:01] 开泵\n[2025-03-01 09:00:02] 关阀", "开泵\n\n关阀"),
        (
            "## 步骤\n1. 断电\n2. 接线\n\n|a|b|\n|-|-|\n|1|2|",
            "## 步骤\n\n1. 断电\n2. 接线\n\n| a | b |\n| --- | --- |\n| 1 | 2 |",
        ),
    ],
)
def test_markup(text, expected):
    assert cleaned(text) == expected
