import pytest

from corpusmill.core import render_markdown
from corpusmill.readers import UnreadableError
from corpusmill.readers.mediawiki import parse_wikitext


@pytest.mark.parametrize(
    ("wikitext", "markdown"),
    [
        ("{{Infobox|a={{b|c}}}}\n'''Weirs''' hold [[water|it]] in [[river]]s.<ref>x</ref>", "Weirs hold it in rivers."),
        ("[[File:a.png|thumb|A [[weir]].]]Text<!-- c -->__NOTOC__ [[de:Wehr]]", "Text"),
        ("Weir ({{IPAc-en|w}}; {{lang|de|Wehr}}) and dam ({{audio|x}}) call f()", "Weir (Wehr) and dam call f()"),
        ("{{convert|5|to|8|km|mi}}, {{convert|6|ft|2|in|m}}, {{convert|4|C|F|1}}", "5 to 8 km, 6 ft 2 in, 4 °C"),
        ("-{zh-tw:幫浦;zh-cn:水泵}-和-{闸}-", "水泵和闸"),
        ("one\nline\n\nnext [https://example.com site]", "one line\n\nnext site"),
        ("# a\n#* b\n# c\ntext", "1. a\n    - b\n2. c\n\ntext"),
        (";term\n:meaning", "term\n\nmeaning"),
        ("== A ==\n=== B ===\nb\n== C ==\n{{x}}\n== References ==\n* r\n== D ==\nd", "## A\n\n### B\n\nb\n\n## D\n\nd"),
        ('<syntaxhighlight lang="c">\n#if a<b\n\n  f( );\n</syntaxhighlight>', "```c\n#if a<b\n\n  f( );\n```"),
        ("so <math>a<b</math>\n:<math>Q = {{a}}</math>", "so $a<b$\n\n$$\nQ = {{a}}\n$$"),
        ("<nowiki>[[a]]</nowiki> &amp; 1 < 2", "[[a]] & 1 < 2"),
        (
            "{|\n|+ Gates\n! Site !! No.\n|-\n| rowspan=2 | East || 1\n|-\n| 2\n|}",
            "Gates\n\n| Site | No. |\n| --- | --- |\n| East | 1 |\n| East | 2 |",
        ),
    ],
)
def test_wikitext_becomes_blocks(wikitext, markdown):
    assert render_markdown(parse_wikitext(wikitext).blocks) == markdown


def test_categories_go_to_fields():
    parsed = parse_wikitext("正文[[Category:水利|闸]][[分类:建筑]]")
    assert (parsed.blocks[0].text, parsed.fields) == ("正文", {"categories": ["水利", "建筑"]})


@pytest.mark.parametrize("opening", ["{{a|", "[[a|", "<ref>", '<a b="', "[http://a ", "<!--", "{|\n|"])
def test_markup_that_never_closes_is_refused(opening):
    with pytest.raises(UnreadableError, match="open at once"):
        parse_wikitext(opening * 500)
