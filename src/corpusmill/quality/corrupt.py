"""Junk made from labelled text, so that the checker needs few examples of it."""

import re
from collections.abc import Callable
from functools import lru_cache
from random import Random

from corpusmill.core.text import split_sentences, split_words
from corpusmill.quality.lexicon import describe
from corpusmill.quality.tokens import Passage
from corpusmill.quality.vocabulary import split_tokens

_MISREADINGS = {
    "zh": [("utf-8", "gbk"), ("utf-8", "cp1252"), ("gbk", "latin-1"), ("gbk", "utf-8"), ("gbk", "big5")],
    "en": [("utf-16-le", "utf-16-be"), ("utf-8", "utf-16-le"), ("cp037", "latin-1")],
}
_describe = lru_cache(50_000)(describe)
_SPACE_BEFORE_MARK = re.compile(r" (?=[,.;:!?'])")


def _join(words: list[str], language: str) -> str:
    return "".join(words) if language == "zh" else _SPACE_BEFORE_MARK.sub("", " ".join(words))


@lru_cache(1)  # each passage is corrupted several times in a row
def _terms(passage: Passage) -> list[str]:
    words = split_words(passage.prose)
    return [word for word in words if _describe(word).content and len(word) > 1] or words


def garble(passage: Passage, random: Random) -> str:
    text = passage.prose
    if passage.language == "zh" and random.random() < 0.2:
        return "".join(chr(random.randrange(0x4E00, 0x9FA6)) if random.random() < 0.4 else old for old in text)
    if passage.language == "en" and random.random() < 0.5:
        rate, debris = random.uniform(0.01, 0.1), random.choice(["\ufffd", "Ã©", "â€™", "Â¤"])
        return "".join(debris if random.random() < rate else old for old in text) + debris
    written, read = random.choice(_MISREADINGS[passage.language])
    start = random.choice([0, len(text) // 2])
    return text[:start] + text[start:].encode(written, "replace").decode(read, random.choice(["replace", "ignore"]))


def stuff(passage: Passage, random: Random) -> str:
    terms = _terms(passage)
    keywords = random.choices(terms, k=random.randint(2, 5))
    if random.random() < 0.3:  # one phrase, pushed into prose that is otherwise sound
        tokens = split_tokens(passage.prose, passage.language)[:-1]
        pushed = _join(keywords[:2], passage.language)
        parts = (part for token in tokens for part in ([pushed, token] if random.random() < 0.2 else [token]))
        return _join(list(parts), passage.language)
    gap = random.choice([" ", "，", "、", ""] if passage.language == "zh" else [" ", ", "])
    phrases = [
        _join([random.choice(keywords), *random.choices(terms, k=random.randint(0, 2))], passage.language)
        for _ in range(random.randint(25, 90))
    ]
    if random.random() < 0.6:
        return gap.join(phrases)
    sentences = split_sentences(passage.prose)[:6]
    return "".join(f"{gap.join(random.choices(phrases, k=8))}{gap}{sentence}" for sentence in sentences)


def loop(passage: Passage, random: Random) -> str:
    sentences = split_sentences(passage.prose)
    start = random.randrange(len(sentences))
    unit = "".join(sentences[start : start + random.randint(1, 2)])
    if random.random() < 0.3:
        unit = _join([*split_words(unit)[: random.randint(1, 4)], ""], passage.language) or unit
    opening = "".join(sentences[: random.choice([0, start])])
    return opening + unit * max(random.randint(3, 8), 2 * len(opening) // len(unit), 200 // len(unit))


def shuffle(passage: Passage, random: Random) -> str:
    """Move all tokens, or only the words: over the whole passage, or within each sentence."""
    parts = split_sentences(passage.prose) if random.random() < 0.6 else [passage.prose]
    if passage.language == "en" and random.random() < 0.4:  # each mark stays with its word
        text = " ".join(word for part in parts for word in random.sample(part.split(), len(part.split())))
        return random.choice([text, text.lower()])
    marks_too, mixed = random.random() < 0.4, []
    for part in parts:
        tokens = split_tokens(part, passage.language)[:-1]
        places = [place for place, token in enumerate(tokens) if marks_too or _describe(token).word]
        moved = dict(zip(places, random.sample(places, len(places)), strict=True))
        mixed += [tokens[moved.get(place, place)] for place in range(len(tokens))]
    text = _join(mixed, passage.language)
    return random.choice([text, text.lower()])


def menu(passage: Passage, random: Random) -> str:
    terms = _terms(passage)
    entries = [_join(random.choices(terms, k=random.randint(1, 2)), passage.language) for _ in range(30)]
    return random.choice([" | ", " > ", " · "]).join(entries[: random.randint(12, 30)])


CORRUPTIONS: dict[str, Callable[[Passage, Random], str]] = {
    "garbled": garble,
    "stuffed": stuff,
    "looped": loop,
    "shuffled": shuffle,
    "menu": menu,
}


def excerpt(passage: Passage, random: Random) -> Passage:
    """A run of the passage's sentences or lines, with the same verdict: chunks come in all lengths."""
    sentences = split_sentences(passage.prose)
    length = random.randint((len(sentences) + 2) // 3, len(sentences))
    start = random.randint(0, len(sentences) - length)
    return passage._replace(prose="".join(sentences[start : start + length]).strip())
