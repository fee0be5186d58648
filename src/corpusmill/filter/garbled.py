"""Rules for text that is not made of words: mojibake, escapes, keyboard mash and symbols."""

import re
import unicodedata
from functools import cache
from itertools import pairwise

from corpusmill.core.metrics import share
from corpusmill.filter.characters import Census, take_census
from corpusmill.filter.document import Document, Finding, above
from corpusmill.filter.mash import mash_share
from corpusmill.filter.params import FilterParams
from corpusmill.filter.prose import spread_sample

_SAMPLE_CHARS = 6000
_USUAL_RARE_SHARE = 0.03
_WRONG_CODE_PAGES = ("cp1252", "cp1251", "cp437", "cp866", "koi8-r", "mac-roman", "cp932", "cp949", "gb18030")
_WIDE_TEXT = re.compile("[\u4e00-\u9fff\u3001\u3002\uff0c]{2,}")
_MISREAD = re.compile(
    # Double-byte text shown a byte at a time. No Western word has four such characters in a row.
    "[\x80-\u024f\u02c6\u02dc\u2013-\u2122\ufffd]{4,}"
    "|[\uff61-\uff9f]{12,}|[ÃÂ][\x80-\xbf]|â€.?"
    "|\ufffd[^\\s\ufffd]{0,3}(?=\ufffd)|[\ufffd\ue000-\uf8ff]"
)
_FILLERS = re.compile("(?:锟斤拷|锘[匡縖]|烫烫烫|屯屯屯|\\?{4}|□□□□|口口口口)+")
_FILLER_MARKS = ("锟斤拷", "烫烫烫", "屯屯屯", "????", "□□□□", "口口口口", "(cid:")
_ENCODED = re.compile(
    r"(?:\\u[0-9a-fA-F]{4}|(?:\\x|%|=)[0-9a-fA-F]{2}|&#x?[0-9a-fA-F]{2,6};|\(cid:\d+\) ?){2,}|[A-Za-z0-9+/=]{60,}"
)
_RULED_LINE = re.compile(r"([_.\-=…·—─━])(?: ?\1){2,}")  # blanks in a form, leaders in a table of contents


def garbled(document: Document, params: FilterParams) -> Finding | None:
    """Text that was decoded wrongly, never decoded, or typed blindly. Tables count only where they are the document."""
    text = document.prose or document.tables
    census = document.census if document.prose else take_census(text)
    value = max(_rare_share(census), _misread_share(text, census), _encoded_share(text, census))
    value = max(value, mash_share(document.prose))
    return above(min(value, 1.0), params.garbled.max_share, "garbled.max_share")


def symbols(document: Document, params: FilterParams) -> Finding | None:
    """Prose that is largely punctuation, emoji or ornaments."""
    limit, census = params.symbols.max_share, document.census
    if not document.prose or share(census.symbols, census.visible) <= limit:
        return None
    unruled = take_census(_RULED_LINE.sub(" ", document.prose))
    total = unruled.visible + len("\n".join(document.paragraphs)) - len(document.prose)  # inline code is no symbol
    return above(unruled.symbols / total if total else 1.0, limit, "symbols.max_share")


def _rare_share(census: Census) -> float:
    """Bytes read in the wrong Chinese encoding land all over the character set, where people seldom write."""
    return share(census.rare_han + census.broken, census.visible - census.ascii // 2)


def _misread_share(text: str, census: Census) -> float:
    odd = census.rare_han + census.kana + census.accented + census.other_letters + census.broken
    if odd <= _USUAL_RARE_SHARE * census.visible:
        return 0.0
    sample = "".join(spread_sample(text, _SAMPLE_CHARS))
    restored = (_restored_share(sample, name) for name in _WRONG_CODE_PAGES)
    return max(_matched_share(_MISREAD, sample), _jumbled_share(sample), *restored)


def _jumbled_share(text: str) -> float:
    """The share of characters beside one that no word would put there: another script, or a capital in mid-word."""
    pairs = (pair for pair in pairwise(text) if not (pair[0].isascii() and pair[1].isascii()))
    return share(2 * sum(_clash(*pair) for pair in pairs), len(text))


def _clash(left: str, right: str) -> bool:
    scripts = {_script(left), _script(right)}
    if "" in scripts:
        return False
    if len(scripts) == 1:
        return left.islower() and right.isupper()
    return not (left.isascii() or right.isascii()) or scripts.isdisjoint(("CJK", "HANGUL"))


@cache
def _script(character: str) -> str:
    """A letter's script, with kana as Han. Signs that stand inside words only in mojibake get one of their own."""
    if not (character.isalpha() or "\xa1" <= character <= "\xa9" or "\ue000" <= character <= "\uf8ff"):
        return ""
    script = unicodedata.name(character, "PRIVATE").split()[0]
    return "CJK" if script.startswith(("HIRAGANA", "KATAKANA", "IDEOGRAPHIC", "BOPOMOFO")) else script


def _restored_share(text: str, code_page: str) -> float:
    """The share that turns into Chinese if the decoding is undone, which real text doesn't do by chance."""
    undone = text.encode(code_page, "ignore").decode("utf-8", "ignore")
    restored = sum(map(len, _WIDE_TEXT.findall(undone)))
    if restored * 2 < len(undone) - len(undone.encode("ascii", "ignore")):
        return 0.0
    return share(3 * restored, len(text.encode(code_page, "replace")))


def _encoded_share(text: str, census: Census) -> float:
    has_long_tokens = census.ascii > max(census.han, 12 * census.spaces)
    if not has_long_tokens and not any(mark[0] in text and mark in text for mark in _FILLER_MARKS):
        return 0.0
    sample = "".join(spread_sample(text, _SAMPLE_CHARS))
    return _matched_share(_ENCODED, sample) + _matched_share(_FILLERS, sample)


def _matched_share(pattern: re.Pattern[str], text: str) -> float:
    return share(sum(map(len, pattern.findall(text))), len(text))
