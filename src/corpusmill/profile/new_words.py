"""Domain words that the dictionary lacks: their parts cling together, and their neighbours vary."""

import math
from collections import Counter
from collections.abc import Container, Mapping

from msgspec import Struct

from corpusmill.profile.candidates import Neighbours
from corpusmill.profile.lexicon import part_of_speech, segmenter
from corpusmill.profile.params import NewWordParams

# By the first letter of jieba's tags. A term is made of nouns, verbs and adjectives.
_CONTENT_TAGS = frozenset("nvabjlsgz")
_NEVER_FIRST = frozenset("本时次日年月后前内中上下起受给让按经含")
_NEVER_LAST = frozenset("时后前内中上下起着过受不未能可来去")
_HELPING_VERBS = frozenset(
    ("是否", "不能", "可以", "可能", "应当", "需要", "进行", "开始", "起来", "不用", "给予", "下列", "分为", "祝您")
)


class NewWord(Struct):
    word: str
    count: int
    pmi: float
    left_entropy: float
    right_entropy: float


def find_new_words(
    candidates: Mapping[str, Neighbours],
    words: Mapping[str, int],
    own_words: tuple[str, ...],
    stop_words: Container[str],
    params: NewWordParams,
) -> list[NewWord]:
    """The best first: a word that is used much, and whose parts are seldom used apart."""
    dictionary = segmenter(own_words)
    total = sum(count for word, count in words.items() if not word.isascii())
    frequent = {word: seen for word, seen in candidates.items() if seen.count >= params.min_count}
    parts = {word: dictionary.cut(word, False) for word in frequent if not dictionary.has_word(word)}
    found = []
    for word, pieces in parts.items():
        seen = frequent[word]
        if len(pieces) < 2 or word in stop_words:
            continue
        halves = [("".join(pieces[:cut]), "".join(pieces[cut:])) for cut in range(1, len(pieces))]
        counts = [[max(_count(half, candidates, words), seen.count) for half in pair] for pair in halves]
        apart = max(left * right for left, right in counts)
        pmi = math.log2(seen.count * total / apart)
        if pmi < params.min_pmi or not _is_term(pieces, own_words):
            continue
        left, right = _entropy(seen.left), _entropy(seen.right)
        if min(left, right) >= params.min_entropy:
            rank = math.log(seen.count) * pmi * math.sqrt(seen.count / math.sqrt(apart))
            found.append((round(rank, 6), NewWord(word, seen.count, *(round(x, 2) for x in (pmi, left, right)))))
    return [word for _, word in sorted(found, key=lambda pair: (-pair[0], pair[1].word))][: params.max_words]


def user_dictionary(new_words: list[NewWord], own_words: tuple[str, ...]) -> str:
    """Lines for `jieba.load_userdict`, each with a frequency high enough for the word to be cut whole."""
    suggest = segmenter(own_words).suggest_freq
    return "".join(f"{new.word} {max(new.count, suggest(new.word))} nz\n" for new in new_words)


def _is_term(pieces: list[str], own_words: tuple[str, ...]) -> bool:
    """Whether the pieces make a name for something, and are not a phrase that is merely common."""
    tags = [part_of_speech(piece, own_words) for piece in pieces]
    length = sum(map(len, pieces))
    if (length > 2 and pieces[0] in _NEVER_FIRST) or pieces[-1] in _NEVER_LAST or _HELPING_VERBS & set(pieces):
        return False
    if any(tag[0] not in _CONTENT_TAGS for piece, tag in zip(pieces, tags, strict=True) if len(piece) > 1):
        return False
    is_clause = tags[0] == "v" and len(pieces[0]) > 1 and (len(pieces) > 2 or length > 5)  # 承担赔偿责任
    return not is_clause


def _count(text: str, candidates: Mapping[str, Neighbours], words: Mapping[str, int]) -> int:
    return words.get(text, 0) + (candidates[text].count if text in candidates else 0)


def _entropy(neighbours: str) -> float:
    """In bits. Punctuation shows a word's end as well as anything can, so each mark counts as a new neighbour."""
    total = len(neighbours)
    repeats = (count * math.log2(count) for character, count in Counter(neighbours).items() if character.isalpha())
    return math.log2(total) - math.fsum(repeats) / total
