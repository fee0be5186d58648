"""Personal data that only the rest of its document gives away."""

import re
from collections.abc import Callable

from ahocorasick_rs import AhoCorasick

from corpusmill.clean.mask.hits import Hit
from corpusmill.clean.mask.person import Evidence, is_name, is_whole_words
from corpusmill.clean.mask.scanning import any_of, joined, located

_ASKED_FOR = (
    "姓名", "联系人", "收件人", "收货人", "怎么称呼", "地址", "住址", "电话", "手机", "联系方式",
    "身份证", "护照", "卡号", "微信号", "密码", "Full name", "full name", "Phone", "phone", "Address", "address",
)  # fmt: skip
_REQUEST = re.compile(
    rf"({'|'.join(_ASKED_FOR)})(?:号码?|是?多少|是什么|是|在?哪里?|呢|吗|好吗| number|[\s:：?？。.])*+\Z"
)
_ANY_ASKED_FOR = any_of(_ASKED_FOR)
_REQUEST_REACH = 16
_SHORT_CHARS = 30


def find_requests(texts: list[str]) -> dict[int, str]:
    """The label that each text leaves open for the next, as 请问您的姓名？ does, by the next one's position."""
    ends = [text[-_REQUEST_REACH:] for text in texts[:-1]]
    data = joined(ends)
    return {
        position + 1: request[1].replace("怎么称呼", "姓名")
        for position in located(_ANY_ASKED_FOR.find_matches_as_indexes(data), data)
        if (len(texts[position]) <= _SHORT_CHARS or ends[position].endswith(("?", "？", "：")))
        and (request := _REQUEST.search(ends[position]))
    }


def mention_finder(names: set[str]) -> Callable[[str], list[Hit]]:
    """Finds the names that a label gave away wherever else they stand. One that is also a word is left alone."""
    distinct = [name for name in sorted(names) if is_name(name, Evidence.WEAK) or _is_long(name)]
    automaton = AhoCorasick(distinct)

    def find(text: str) -> list[Hit]:
        matches = automaton.find_matches_as_indexes(text.encode(errors="replace").decode(), overlapping=True)
        return [
            Hit(start, end, "name") for _, start, end in matches if end - start > 2 or is_whole_words(text, start, end)
        ]

    return find


def _is_long(name: str) -> bool:
    return len(name) > 2 and not name.isascii()
