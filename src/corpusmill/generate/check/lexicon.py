"""The word lists beside this file."""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from corpusmill.generate.words import content_words


def word_lines(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def _stem(word: str) -> str:
    """An English word without its ending, or nothing for a function word."""
    return "".join(content_words(word)) if word.isascii() else word


@cache
def editorial_words() -> frozenset[str]:
    return frozenset(_stem(word) for line in word_lines("editorial_words.txt") for word in line)


@cache
def senses() -> dict[str, list[int]]:
    """For each word, the lines of synonyms.txt that hold it."""
    lines = defaultdict(list)
    for number, line in enumerate(word_lines("synonyms.txt")):
        for word in filter(None, map(_stem, line)):
            lines[word].append(number)
    return dict(lines)


@cache
def character_senses() -> dict[str, list[int]]:
    """For each Han character, the lines of synonyms.txt whose meaning it carries: alone, or in two of their words."""
    lines = defaultdict(list)
    for number, line in enumerate(word_lines("synonyms.txt")):
        for character, count in Counter(one for word in line if not word.isascii() for one in word).items():
            if count > 1 or character in line:
                lines[character].append(number)
    return dict(lines)


@cache
def kinds() -> dict[str, list[tuple[int, int]]]:
    """For each word, the lines of kinds.txt that hold it, and which of the line's things it names."""
    places = defaultdict(list)
    for number, line in enumerate(word_lines("kinds.txt")):
        for thing, names in enumerate(line):
            for word in filter(None, map(_stem, names.split("/"))):
                places[word].append((number, thing))
    return dict(places)
