"""People, places, brands, departments and roles that a text names and its source does not."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from corpusmill.core.text import has_han
from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.lexicon import editorial_words, word_lines
from corpusmill.generate.check.meaning import is_common
from corpusmill.generate.check.quantities import MONTHS, UNIT_WORDS
from corpusmill.generate.check.statements import Clause
from corpusmill.generate.words import content_words

_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")
_CAPITALISED = re.compile(r"(?<=[a-z] )[A-Z][A-Za-z]+|\b[A-Za-z]+[A-Z][A-Za-z]*")
_HYPHENATED = re.compile(r"(?<![a-z])[a-z]+(?:-[a-z]+)+")
_SHORTENED = """street:st saint:st road:rd drive:dr doctor:dr avenue:ave lane:ln square:sq mount:mt university:uni
department:dept professor:prof limited:ltd company:co building:bldg room:rm christmas:xmas"""
_SHORT_FORMS = {name: [name[:3], name[:4]] for name in MONTHS} | {
    name: [short] for name, short in (pair.split(":") for pair in _SHORTENED.split())
}
_OUR_OWN_NAMES = frozenset(("faq", "faqs", "vs"))
_PERSON_TAGS = frozenset(("nr", "nrfg"))
_PLACE_OR_FIRM = re.compile(r"..(?:[省市县区镇州路街园山湖寺宫门站国]|公司|银行|大学|医院|集团)$")
SURNAME = re.compile(
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范金石廖贾夏韦高"
    "邹孟熊秦邱尹薛闫段雷侯陶黎贺顾郝龚邵钱严覃武戴莫孔汤康乔赖庞樊殷施翟倪俞章鲁葛伍聂柳岳梅纪童欧裴]"
)
_FAMILIAR = re.compile(rf"[小老阿]({SURNAME.pattern})|({SURNAME.pattern})(?:[姐哥总工叔姨]|师傅|老师|先生|女士)")
_LETTER = re.compile(r"(?<![A-Za-z\d])[A-Z](?= ?[区栋座列组类级楼馆型线厅口班])|(?<=[a-z] )[B-HJ-Z](?![\w-])")
_BODY_OR_ROLE = re.compile(
    r"..(?:[部局科院厅署队]|[事务]处|委员会|[事工]会|中心|经理|总监|主[任管席]|[队组科处部院校店班站厂]长|[程计医律药]师)$"
    r"|^.{0,2}(?:经理|总监|主任|律师|医生|护士|保安|警方|法院|董事|总裁)"
)


def new_names(clause: Clause, evidence: Evidence) -> Iterator[str]:
    """In Chinese, any Latin word, and what is listed or tagged as a name. In English, capitals mid-sentence."""
    if has_han(clause.text):
        latin = _LATIN_WORD.findall(clause.facts.rest)
        yield from (name for name in _well_known().findall(clause.text) if name not in evidence.text)
        yield from (word for word, tag in _tagged(clause.text) if _is_new_name(word, tag, evidence))
    else:
        capitals = _CAPITALISED.findall(clause.text) if clause.place != "heading" else []
        latin = [name for name in capitals if name.lower() in clause.facts.rest]
    yield from (letter for letter in _LETTER.findall(clause.text) if not evidence.has_letter(letter.lower()))
    for name in latin:
        lower = name.lower()
        known = lower in _OUR_OWN_NAMES or lower in UNIT_WORDS or evidence.has_name(lower)
        known = known or _is_spelt_out(lower, clause, evidence)
        if not known and not all(map(evidence.has_word, content_words(lower))):
            yield name


def _is_spelt_out(word: str, clause: Clause, evidence: Evidence) -> bool:
    """February for Feb, Street for St, Wi-Fi for wifi, AA for AAs, and the pH of pH7.4."""
    compounds = (name for name in _HYPHENATED.findall(clause.text.lower()) if word in name.split("-"))
    if any(map(evidence.has_name, (f"{word}s", *compounds, *_SHORT_FORMS.get(word, ())))):
        return True
    return re.search(rf"(?<![a-z]){word}\d|\d{word}(?![a-z])", evidence.text) is not None


@cache
def _well_known() -> re.Pattern[str]:
    return re.compile("|".join(name for line in word_lines("known_names.txt") for name in line))


def _tagged(text: str) -> list[tuple[str, str]]:
    import rjieba

    tagged = rjieba.tag(text)
    # The tagger may part a surname from its given name.
    tagged += [(a + b, tag) for (a, _), (b, tag) in pairwise(tagged) if tag in _PERSON_TAGS and SURNAME.fullmatch(a)]
    tagged += [(a + b, "nr") for (a, _), (b, _) in pairwise(tagged) if _FAMILIAR.fullmatch(a + b)]
    return [(word, tag) for word, tag in tagged if tag.startswith("n") and len(word) > 1 and has_han(word)]


def _is_new_name(word: str, tag: str, evidence: Evidence) -> bool:
    if familiar := _FAMILIAR.fullmatch(word):
        return (familiar[1] or familiar[2]) not in evidence.text
    # The tagger also marks ordinary words, and those tend to be made of the source's own characters.
    if (
        sum(char not in evidence.text for char in word.removesuffix("地区")) < 2
        or evidence.has_word(word)
        or word in editorial_words()
    ):
        return False
    if tag in ("ns", "nt"):
        return bool(
            _PLACE_OR_FIRM.search(word)
            or (tag == "ns" and len(word) > 2 and is_common(word))
            or _BODY_OR_ROLE.search(word)
        )
    is_person = tag in _PERSON_TAGS and SURNAME.match(word.lstrip("老小")) and (len(word) > 2 or not is_common(word))
    return bool(is_person or _BODY_OR_ROLE.search(word))
