"""A cheap test that stands before a slow pattern must let through all that the pattern would match."""

import random
import re
from re import _parser

import pytest

from corpusmill.core import Markers
from corpusmill.core.text import split_words
from corpusmill.generate import markdown, words
from corpusmill.generate.dialogue import leaning, small_talk, threads
from corpusmill.generate.samples import sections, sieve

FILLERS = "鑫淼a1 -"
CATEGORIES = {"CATEGORY_DIGIT": "7٣", "CATEGORY_SPACE": " \n", "CATEGORY_WORD": "鑫a1", "CATEGORY_NOT_WORD": "! "}


def spell(parts, draw):
    """A random way through a parsed pattern, which passes over its anchors and lookarounds."""
    text = ""
    for operation, value in parts:
        match operation.name:
            case "LITERAL":
                text += chr(value)
            case "RANGE":
                text += chr(draw.randint(*value))
            case "CATEGORY":
                text += draw.choice(CATEGORIES.get(value.name, FILLERS))
            case "IN" if value[0][0].name != "NEGATE":
                text += spell([draw.choice(value)], draw)
            case "ANY" | "IN" | "NOT_LITERAL":
                text += draw.choice(FILLERS)
            case "BRANCH":
                text += spell(draw.choice(value[1]), draw)
            case "SUBPATTERN":
                text += spell(value[-1], draw)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, repeated = value
                text += "".join(spell(repeated, draw) for _ in range(draw.randint(least, min(most, least + 2))))
    return text


def examples(pattern, count=3000):
    draw, parts = random.Random(0), _parser.parse(pattern.pattern, pattern.flags)
    found = [text for _ in range(count) if pattern.search(text := spell(parts, draw))]
    assert len(found) > count / 10
    return found


@pytest.mark.parametrize(
    ("pattern", "asking"),
    [(small_talk._FROM_EITHER, True), (small_talk._FROM_ASKER, True), (small_talk._FROM_ANSWERER, False)],
)
def test_every_form_of_small_talk_is_tried(pattern, asking):
    forms = [text for text in examples(pattern) if pattern.fullmatch(text.strip(small_talk._EDGES))]
    assert [text for text in forms if len(text) <= 60 and not small_talk._is_small_talk(text, asking)] == []


def test_every_form_of_thanks_leaves_the_middle_of_a_turn():
    for thanks in examples(small_talk._THANKS, 200):
        assert small_talk.without_small_talk(f"网关坏了，{thanks}，灯不亮", asking=True) == "网关坏了，灯不亮"


@pytest.mark.parametrize(
    ("pattern", "cue"),
    [
        *((pattern, threads._PARTICULARS_CUE) for pattern in (threads._CONTACT, threads._REFERENCE, threads.MASK)),
        (markdown._HEADING_MARK, markdown._ESCAPE_CUE),
        (markdown._FENCE, markdown._ESCAPE_CUE),
    ],
)
def test_a_match_holds_its_cue(pattern, cue):
    assert [text for text in examples(pattern) if not cue.search(text)] == []


@pytest.mark.parametrize(
    "name", [name for name, value in vars(leaning).items() if getattr(value, "pattern", "").startswith("(?=[")]
)
def test_every_match_opens_with_a_listed_initial(name):
    pattern = getattr(leaning, name)
    whole = re.compile(pattern.pattern.partition("])")[2])
    for text in examples(whole):
        for cased in (text, text.upper(), text.replace("i", "\u0131")):
            assert pattern.findall(cased) == whole.findall(cased)


@pytest.mark.parametrize("text", ["<b>", "![a]", "[a](data:b)"])
def test_active_markup_holds_its_cue(text):
    assert markdown.as_text(text) == markdown.inert(text) != text


@pytest.mark.parametrize("pattern", [sections._ARTICLE, sections._ASKED])
def test_a_section_has_a_known_opening(pattern):
    assert all(text.startswith(sections._OPENINGS) for text in examples(pattern))


@pytest.mark.parametrize("markers", [Markers(), Markers(ref="{}§", id="<h1>{}>", list_item="{}*")])
def test_any_marker_is_found_by_its_opening(markers):
    pattern, cued = markers.pattern(), sieve._any_marker(markers)
    for text in examples(pattern, 300):
        assert all(cued.search(part) == bool(pattern.search(part)) for part in (text, text[1:], text[:-1]))


def test_no_word_reaches_across_the_end_of_a_phrase():
    draw = random.Random(0)
    pieces = [*" \n\r\t，。？！：；、（）《》“”.-+%_a1é北京鑫", "大酒店", "C++", "3.5", "研究", "生命"]
    for _ in range(2000):
        text = "".join(draw.choices(pieces, k=12))
        assert [word for phrase in words.phrases(text) for word in split_words(phrase)] == split_words(text.lower())
