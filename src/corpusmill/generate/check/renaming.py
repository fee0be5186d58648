"""Names that differ a little from the source's: 邵立军 for 邵立群, 观海厅 for 听澜厅.

The tagger misses many names. But if a name of the source is gone and one of its form has come, that was a name.
"""

import re
from collections.abc import Iterator

from corpusmill.core.text import HAN
from corpusmill.generate.check.lexicon import editorial_words
from corpusmill.generate.check.meaning import is_common
from corpusmill.generate.check.names import SURNAME
from corpusmill.generate.words import is_function_word

_KIND_OF_NAME = re.compile(
    rf"[{HAN}]{{2}}([厅路街峡湾岭山湖河桥园苑科部组店仓馆楼区镇村港站厂院所局]"
    r"|物流|快递|通信|电信|超市|制药|药业|保洁|科技|电器|电子|食品|家居|建材|酒店|饭店|商贸|广场|大厦|小区|公寓|中学|小学)"
)
_TITLES = "女士", "先生", "师傅", "老师", "医生", "经理", "律师", "主任"
_NAMING_TAGS = "vn", "a", "b", "x", "j"
_LONGEST = 4


def altered_names(text: str, source: str) -> Iterator[str]:
    gone = {form for name, form in _names(source) if name not in text}
    for name, form in _names(text):
        if name not in source and (form in gone or (form == name[0] and _has_namesake(name, text, source))):
            yield name


def _has_namesake(name: str, text: str, source: str) -> bool:
    """Whether the source has another last character, and that is not the start of its next word."""
    others = re.findall(f"{name[:2]}([{HAN}])(.?)", source) if len(name) == 3 else []
    return name[-1] not in source and any(
        last not in text and not is_common(last + after) and not is_function_word(last) for last, after in others
    )


def _names(text: str) -> Iterator[tuple[str, str]]:
    """Each run of whole words that could be a name, with what it shares with the names of its form."""
    import rjieba

    tagged = rjieba.tag(text)
    for start, (first, tag) in enumerate(tagged):
        name = ""
        if is_function_word(first[0]) or first[0] in editorial_words():  # 自雾岭 is "from 雾岭"
            continue
        for word, _ in tagged[start : start + _LONGEST - 1]:
            if len(name := name + word) > _LONGEST or not word.isalpha() or is_function_word(word):
                break
            if len(name) > 1 and not is_common(name):
                yield from ((name, form) for form in _forms(name, tag, is_one_word=name == word))


def _forms(name: str, tag: str, *, is_one_word: bool) -> Iterator[str]:
    if (kind := _KIND_OF_NAME.fullmatch(name)) and (tag[0] == "n" or (len(kind[1]) == 1 and tag in _NAMING_TAGS)):
        yield kind[1]
    if name[0] in "小老阿" and len(name) == 2 and (name[0] == "阿" or SURNAME.match(name[1])):
        yield "nickname"
    if name[1:] in _TITLES:
        yield name[1:]
    if SURNAME.match(name) and is_one_word and tag.startswith("nr") and len(name) < _LONGEST:
        yield name[0]
