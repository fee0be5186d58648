"""Whether two candidates really say the same thing."""

import re
from collections import Counter
from functools import cache
from itertools import filterfalse
from typing import Any

from rapidfuzz.distance import Levenshtein

from corpusmill.core import Record
from corpusmill.core.text import is_chinese, split_sentences, split_words
from corpusmill.core.versions import stated_date, stated_version
from corpusmill.dedup.hashing import jaccard
from corpusmill.dedup.params import DedupParams
from corpusmill.dedup.sketch import block_texts

_NUMBER = re.compile(
    r"\d+(?:[.,]\d+)*|[零一二两三四五六七八九十百千万亿]{1,12}(?=[个天日月年元倍次人岁分小周%])|(?<=分之)[零一二三四五六七八九十百点]{1,8}"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|sixty|ninety)\b"
)
# One of these more or less turns a rule around.
_FORCE = re.compile(r"[不未无非没勿否]|禁止|必须|应当|可以|n't\b|\b(?:no|not|never|cannot|must|shall|should|may)\b")
_CODE = re.compile(r"`[^`]+`")
_LATIN_TERM = re.compile(r"[a-z][a-z0-9_]*")
_VERSION_WORD = re.compile(r"v?[\d.]+")
_NUMBERS_SHOWN = 5
_SUBJECT_MENTIONS = 3
_MAX_PARAGRAPH_CHARS = 20_000  # edit distance is quadratic


def compare_documents(document: Record, keeper: Record, params: DedupParams) -> dict[str, Any] | None:
    """The ledger's account of why `document` is a near copy of `keeper`, or None if it is not."""
    ours, theirs = block_texts(document), block_texts(keeper)
    is_short = max(len(document.text), len(keeper.text)) <= params.short.max_chars
    if is_short:
        limit, param = params.short.similarity, "dedup.short.similarity"
        similarity = Levenshtein.normalized_similarity(_squeezed(document.text), _squeezed(keeper.text))
    else:
        limit, param = params.similarity, "dedup.similarity"
        similarity = jaccard(ours, theirs)
    if similarity < limit:
        return None
    own_text, kept_text = _only_in(ours, set(theirs)), _only_in(theirs, set(ours))
    if _differ_in_subject(document, keeper, own_text, kept_text):
        return None
    own_text, kept_text = own_text.lower(), kept_text.lower()
    if is_short and _facts(own_text) != _facts(kept_text) and not _are_editions(document, keeper):
        return None
    own_numbers, kept_numbers = Counter(_NUMBER.findall(own_text)), Counter(_NUMBER.findall(kept_text))
    detail = {"similarity": round(similarity, 3), "limit": limit, "param": param}
    if own_numbers == kept_numbers:
        return detail | {"numbers_differ": False}
    return detail | {
        "numbers_differ": True,
        "numbers": list(own_numbers - kept_numbers)[:_NUMBERS_SHOWN],
        "twin_numbers": list(kept_numbers - own_numbers)[:_NUMBERS_SHOWN],
    }


def same_paragraph(first: str, second: str, limit: float) -> bool:
    """Whether only the wording differs: no number, negation, obligation or name from code."""
    first, second = first.lower(), second.lower()
    return (
        max(len(first), len(second)) <= _MAX_PARAGRAPH_CHARS
        and Levenshtein.normalized_similarity(_squeezed(first), _squeezed(second), score_cutoff=limit) >= limit
        and _facts(first) == _facts(second)
    )


def _only_in(texts: list[str], others: set[str]) -> str:
    return "\n".join(text for text in texts if text not in others)


def _squeezed(text: str) -> str:
    return "".join(text.lower().split())


def _facts(text: str) -> list[list[str]]:
    terms = _LATIN_TERM if is_chinese(text) else _CODE
    return [_NUMBER.findall(text), _FORCE.findall(text), terms.findall(text)]


def _are_editions(first: Record, second: Record) -> bool:
    return (stated_date(first), stated_version(first)) != (stated_date(second), stated_version(second))


def _differ_in_subject(first: Record, second: Record, first_only: str, second_only: str) -> bool:
    """Two pages from one template name different things, again and again or in their titles and bodies alike.

    `first_only` and `second_only` are the blocks that the other lacks.
    """
    titles = [str(record.metadata.get("title", "")).lower() for record in (first, second)]
    sentences = [split_sentences(first_only), split_sentences(second_only)]

    # Segmenting is slow and takes a dictionary, so each text waits until its words are asked for.
    @cache
    def title(side: int) -> Counter[str]:
        return Counter(filterfalse(_VERSION_WORD.fullmatch, split_words(titles[side])))

    @cache
    def body(side: int) -> Counter[str]:
        return _mentions(sentences[side]) - title(side)

    def is_named(own: int, other: int) -> bool:
        return any(body(own)[word] > body(other)[word] for word in title(own) if word not in title(other))

    def recurs(own: int, other: int) -> bool:
        frequent = [word for word, count in body(own).items() if count >= _SUBJECT_MENTIONS and len(word) > 1]
        other_text = (first, second)[other].text.lower() if frequent else ""
        words = filterfalse(_VERSION_WORD.fullmatch, frequent)
        return any(word not in other_text and word not in body(other) for word in words)

    if titles[0] != titles[1] and (is_named(0, 1) or is_named(1, 0)):
        return True
    return min(map(len, sentences)) >= _SUBJECT_MENTIONS and recurs(0, 1) and recurs(1, 0)


def _mentions(sentences: list[str]) -> Counter[str]:
    """How many sentences hold each word. A word that one sentence repeats is no page's subject."""
    return Counter([word for sentence in sentences for word in dict.fromkeys(split_words(sentence.lower()))])
