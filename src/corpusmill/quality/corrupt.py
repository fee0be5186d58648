"""Junk made from labelled text, so that the checker needs few examples of it."""

import re
from collections.abc import Callable
from itertools import compress
from random import Random

from corpusmill.core.text import split_sentences, split_words
from corpusmill.quality.tokens import Passage
from corpusmill.quality.vocabulary import split_tokens

_MISREADINGS = {
    "zh": [("utf-8", "gbk"), ("utf-8", "cp1252"), ("gbk", "latin-1"), ("gbk", "utf-8"), ("gbk", "big5")],
    "en": [("utf-16-le", "utf-16-be"), ("utf-8", "utf-16-le"), ("cp037", "latin-1")],
}
_SPACE_BEFORE_MARK = re.compile(r" (?=[,.;:!?'])")


class Original:
    """A passage's prose, which is split only once, however often it is corrupted."""

    def __init__(self, passage: Passage, words: list[str], content_words: set[str]) -> None:
        self.passage, self.prose, self.language = passage, passage.prose, passage.language
        self.sentences, self.words = split_sentences(self.prose), words
        self.terms = [word for word in words if word in content_words] or words
        self._tokens: dict[str, list[str]] = {}

    def tokens(self, part: str) -> list[str]:
        if part not in self._tokens:
            self._tokens[part] = split_tokens(part, self.language)[:-1]
        return self._tokens[part]

    def join(self, words: list[str]) -> str:
        return "".join(words) if self.language == "zh" else _SPACE_BEFORE_MARK.sub("", " ".join(words))

    @property
    def space(self) -> str:
        """All that `join` puts between two of `words`, since none of them opens with a mark."""
        return "" if self.language == "zh" else " "


def garble(original: Original, random: Random) -> str:
    text = original.prose
    if original.language == "zh" and random.random() < 0.2:
        return "".join(chr(random.randrange(0x4E00, 0x9FA6)) if random.random() < 0.4 else old for old in text)
    if original.language == "en" and random.random() < 0.5:
        rate, debris = random.uniform(0.01, 0.1), random.choice(["\ufffd", "Ã©", "â€™", "Â¤"])
        return "".join(debris if random.random() < rate else old for old in text) + debris
    written, read = random.choice(_MISREADINGS[original.language])
    start = random.choice([0, len(text) // 2])
    return text[:start] + text[start:].encode(written, "replace").decode(read, random.choice(["replace", "ignore"]))


def stuff(original: Original, random: Random) -> str:
    terms, space = original.terms, original.space
    keywords = random.choices(terms, k=random.randint(2, 5))
    if random.random() < 0.3:  # one phrase, pushed into prose that is otherwise sound
        tokens = original.tokens(original.prose)
        pushed = original.join(keywords[:2])
        parts = (part for token in tokens for part in ([pushed, token] if random.random() < 0.2 else [token]))
        return original.join(list(parts))
    gap = random.choice([" ", "，", "、", ""] if original.language == "zh" else [" ", ", "])
    phrases = [
        space.join([random.choice(keywords), *random.choices(terms, k=random.randrange(3))])
        for _ in range(random.randint(25, 90))
    ]
    if random.random() < 0.6:
        return gap.join(phrases)
    sentences = original.sentences[:6]
    return "".join(f"{gap.join(random.choices(phrases, k=8))}{gap}{sentence}" for sentence in sentences)


def loop(original: Original, random: Random) -> str:
    sentences = original.sentences
    start = random.randrange(len(sentences))
    unit = "".join(sentences[start : start + random.randint(1, 2)])
    if random.random() < 0.3:
        unit = original.join([*split_words(unit)[: random.randint(1, 4)], ""]) or unit
    opening = "".join(sentences[: random.choice([0, start])])
    return opening + unit * max(random.randint(3, 8), 2 * len(opening) // len(unit), 200 // len(unit))


def shuffle(original: Original, random: Random) -> str:
    """Move all tokens, or only the words: over the whole passage, or within each sentence."""
    parts = original.sentences if random.random() < 0.6 else [original.prose]
    if original.language == "en" and random.random() < 0.4:  # each mark stays with its word
        text = " ".join(word for part in parts for word in _shuffled(part.split(), random))
        return random.choice([text, text.lower()])
    marks_too, mixed = random.random() < 0.4, []
    for part in parts:
        tokens = original.tokens(part)
        movable = [marks_too or token.isalnum() or any(map(str.isalnum, token)) for token in tokens]
        moved = iter(_shuffled(list(compress(tokens, movable)), random))
        mixed += [next(moved) if moves else token for token, moves in zip(tokens, movable, strict=True)]
    text = original.join(mixed)
    return random.choice([text, text.lower()])


def _shuffled(words: list[str], random: Random) -> list[str]:
    return random.sample(words, len(words))


def menu(original: Original, random: Random) -> str:
    terms, space = original.terms, original.space
    entries = [space.join(random.choices(terms, k=1 + random.randrange(2))) for _ in range(30)]
    return random.choice([" | ", " > ", " · "]).join(entries[: random.randint(12, 30)])


CORRUPTIONS: dict[str, Callable[[Original, Random], str]] = {
    "garbled": garble,
    "stuffed": stuff,
    "looped": loop,
    "shuffled": shuffle,
    "menu": menu,
}


def excerpt(original: Original, random: Random) -> Passage:
    """A run of the passage's sentences or lines, with the same verdict: chunks come in all lengths."""
    sentences = original.sentences
    length = random.randint((len(sentences) + 2) // 3, len(sentences))
    start = random.randint(0, len(sentences) - length)
    return original.passage._replace(prose="".join(sentences[start : start + length]).strip())
