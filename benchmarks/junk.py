"""Junk for benchmarks/quality.py, made from a corpus's own prose. It shares no code with the checker's training.

These two sets, "first" and "second", may be studied and tuned on.
"""

import re
import tomllib
from collections import Counter
from pathlib import Path
from random import Random

import jieba

KINDS = ("mojibake", "stuffing", "menu", "shuffled", "loop", "pleasantry")
PHRASES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


class JunkMaker:
    """Each kind is a method that takes good prose and gives one junk document."""

    def __init__(self, which: str, language: str) -> None:
        self.random = Random(f"{which} {language}")
        self.phrases, self.second, self.chinese = PHRASES[which][language], which == "second", language == "zh"
        self.space, self.stop, self.comma = ("", "。", "，") if self.chinese else (" ", ". ", ", ")

    def pool(self, name: str) -> list[str]:
        return [entry.strip() for entry in self.phrases[name].split("|")]

    def words(self, text: str) -> list[str]:
        return [word for word in jieba.lcut(text) if word.strip()] if self.chinese else text.split()

    def topics(self, text: str) -> list[str]:
        words = (word for word in self.words(text) if word.isalpha() and len(word) >= (2 if self.chinese else 5))
        return [word for word, _ in Counter(words).most_common(40)]

    def mojibake(self, text: str) -> str:
        if self.chinese:
            pairs = [("utf-8", "gb18030"), ("utf-8", "latin-1"), ("big5", "gbk"), ("gb18030", "cp437")]
            if self.second:
                pairs = [("utf-8", "big5"), ("utf-8", "shift_jis"), ("gbk", "euc_kr"), ("utf-8", "mac_roman")]
                pairs += [("gbk", "cp1251"), ("utf-16-le", "gbk")]
        else:  # plain English is the same in most encodings, so it first gets a typesetter's spaces and marks
            text = re.sub(" ", lambda _: self.random.choice(["\xa0", " ", " ", " ", " — "]), text.replace("'", "’"))
            pairs = [("utf-8", "cp1252"), ("utf-8", "cp437"), ("utf-8", "gbk")]
            if self.second:
                pairs = [("utf-8", "mac_roman"), ("utf-8", "cp1251"), ("cp1252", "utf-8"), ("utf-8", "utf-16-be")]
        written, read = self.random.choice(pairs)
        return text.encode(written, "ignore").decode(read, "replace").replace("\0", "")

    def stuffing(self, text: str) -> str:
        pick, topics, sales = self.random.choice, self.topics(text), self.pool("sales")
        few = topics[: self.random.randint(2, 12)]
        phrases = [self.space.join(self.random.sample([pick(few), pick(sales), pick(topics)], 3)) for _ in range(45)]
        if self.random.random() < 0.6:
            return pick(["_", self.stop, " - ", "\n\n"] if self.second else [self.comma, " ", " #"]).join(phrases)
        if self.second:  # one phrase pushed into good prose, every few words
            pushed = self.space.join([few[0], pick(sales)])
            words = self.words(text)[:120]
            return self.space.join(word if at % 4 else self.space.join([word, pushed]) for at, word in enumerate(words))
        frame = "想找{}就来{}，我们的{}是最好的。" if self.chinese else "For {} try our {}, the number one {}. "
        return "".join(frame.format(*phrases[start : start + 3]) for start in range(0, 30, 3))

    def menu(self, text: str) -> str:
        entries = [*self.random.sample(self.pool("menu"), 22), *map(str.title, self.topics(text)[:12])]
        self.random.shuffle(entries)
        forms = (
            ["{} » ", "1. {}\n", "[{}] ", "{}\t", "{} ({})\n\n"]
            if self.second
            else ["{} | ", "- {}\n", "{}\n\n", "{} "]
        )
        form = self.random.choice(forms)
        return "".join(form.format(entry, self.random.randint(1, 99)) for entry in entries)

    def shuffled(self, text: str) -> str:
        words = self.words(text)
        if self.second and self.random.random() < 0.25:
            return self.space.join(reversed(words))
        width = self.random.choice([8, 25, len(words)] if self.second else [12, 50, len(words)])
        windows = (words[start : start + width] for start in range(0, len(words), width))
        return self.space.join(word for window in windows for word in self.random.sample(window, len(window)))

    def loop(self, text: str) -> str:
        words = self.words(text)
        start, width = self.random.randrange(40), self.random.randint(3, 25)
        unit = self.space.join(words[start : start + width])
        times = range(max(6, 500 // len(unit)))
        if self.random.random() < 0.5:
            return self.space.join([*words[:start], *(unit for _ in times)])
        if self.second:  # one word changes on each round
            return "".join(f"{unit}{self.space}{self.random.choice(words)}{self.stop}" for _ in times)
        return "\n".join(f"{number + 1}. {unit}" for number in times)

    def pleasantry(self, text: str) -> str:
        lines = self.random.sample(self.pool("pleasantries"), self.random.randint(10, 18))
        return self.random.choice([self.space, "\n\n"]).join(lines)
