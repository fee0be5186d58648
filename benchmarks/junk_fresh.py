"""Two more sets for benchmarks/quality.py: "third", which may be tuned on, and "held-out", which may not.

Stuffing, menus, loops and pleasantries are whole written documents. Mojibake and shuffles are made from prose,
and each set makes them in ways of its own.
"""

import re
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import jieba

SETS = ("third", "held-out")
PER_KIND = 24

Spoiler = Callable[[str, Random], str]


def written(name: str) -> dict:
    return tomllib.loads(Path(__file__).with_name(f"{name}_written.toml").read_text("utf-8"))


def half(texts: list[str], which: str) -> list[str]:
    return texts[SETS.index(which) :: 2]


def misread(written_as: str, read_as: str, times: int = 1, errors: str = "replace") -> Spoiler:
    def spoil(text: str, random: Random) -> str:
        if text.isascii():  # it would read the same in most encodings, so it is typeset first
            text = re.sub(r"\b(\w{7,})\b", lambda word: f"“{word[1]}”" if random.random() < 0.4 else word[1], text)
            text = text.replace("'", "’").replace(", ", " – ")
        for _ in range(times):
            text = text.encode(written_as, "ignore").decode(read_as, errors).replace("\0", "")
        return text

    return spoil


def replace_some(debris: str) -> Spoiler:
    return lambda text, random: "".join(debris if random.random() < 0.25 else old for old in text)


def shuffle(cut: Callable[[str], list[str]], within: str = r"(?s).+", gap: str = "") -> Spoiler:
    def spoil(text: str, random: Random) -> str:
        def mixed(part: re.Match[str]) -> str:
            units = cut(part[0])
            return gap.join(random.sample(units, len(units)))

        return re.sub(within, mixed, text)

    return spoil


def bare_words(text: str) -> list[str]:
    return [word.lower() for word in jieba.lcut(text) if word.isalnum()]


MOJIBAKE: dict[str, list[Spoiler]] = {
    "third": [
        *(misread("utf-8", wrong) for wrong in ("cp850", "euc_jp", "latin-1", "koi8_r")),
        *(misread("utf-8", wrong, times=2) for wrong in ("cp1252", "cp1250")),
        misread("utf-8", "gbk", errors="ignore"),
        *map(replace_some, ("?", "锟斤拷")),
    ],
    "held-out": [
        *(misread("utf-8", wrong) for wrong in ("cp1254", "cp866", "cp932", "iso8859_2", "cp949")),
        misread("gb18030", "cp1252"),
        misread("utf-8", "cp950", errors="ignore"),
        replace_some("烫"),
    ],
}
SHUFFLES: dict[tuple[str, str], list[Spoiler]] = {
    ("third", "zh"): [shuffle(list), shuffle(jieba.lcut, "[^。]+"), shuffle(bare_words)],
    ("third", "en"): [shuffle(str.split, r"[^.\s][^.]+", " "), shuffle(bare_words, gap=" ")],
    ("held-out", "zh"): [
        shuffle(jieba.lcut),
        shuffle(jieba.lcut, "[^，。；]+"),
        shuffle(bare_words, gap=" "),
        shuffle(list, "[^，。]+"),
    ],
    ("held-out", "en"): [
        shuffle(str.split, gap=" "),
        shuffle(str.split, r"[^.,\s][^.,]+", " "),
        shuffle(bare_words, r"[^.\s][^.]+", " "),
    ],
}


def fresh_junk(which: str, language: str, prose: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs of a kind and a document."""
    random = Random(f"{which} {language}")
    for kind, texts in written("junk")[language].items():
        yield from ((kind, text) for text in half(texts, which))
    for kind, spoilers in (("mojibake", MOJIBAKE[which]), ("shuffled", SHUFFLES[which, language])):
        for number, text in enumerate(random.sample(prose, PER_KIND)):
            length = random.randint(120, 400) * (1 if language == "zh" else 2)
            yield kind, spoilers[number % len(spoilers)](text[:length], random)
