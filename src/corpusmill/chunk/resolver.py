"""Which chunk each citation leads to. A wrong target is worse than none."""

import posixpath
import re
from collections import Counter
from functools import cache, lru_cache
from operator import attrgetter
from pathlib import PurePosixPath

from msgspec import msgpack

from corpusmill.chunk.catalogue import Catalogue, path_key
from corpusmill.chunk.citations import SEE
from corpusmill.chunk.references import Card, Citation, Outline

_OWN_DOCUMENT = re.compile(r"(?<!基)本法$|(?<![基日])本(?:[^本法]|[^本]{2}|[^本]{2}(?:办法|规定|细则|制度|条例))$")
_SOME_LAW = re.compile(r"(?:法|典|条例|规定|解释|规则|细则|政策|制度|公约|手册)$")
_MODIFIER_TAGS = ("n", "vn", "ns", "nz", "j", "b")  # jieba's, of words that lengthen a name: 农业保险法 is no 保险法
_NOT_MODIFIERS = ("规定", "依据", "行使", "处分", "时")  # tagged as nouns, but never part of a name


def wanted_keys(outlines: list[Outline]) -> set[str]:
    """Every key that a `Resolver` may look up for these documents."""
    keys, words = set[str](), set[str]()
    for citing in filter(attrgetter("citations"), outlines):
        for by, name in {(citation.by, citation.name) for own in citing.citations.values() for citation in own}:
            if by == "link":
                keys.update(_linked_keys(citing.path, name))
            elif by == "words":
                words.add(name)
                keys.update(citing.names[:1])
            else:
                keys.add(name)
    return keys | {one[start:] for one in words for start in range(len(one))}


class Resolver:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._name_in = cache(self._find_name)
        self._anchors = cache(msgpack.Decoder(dict[str, str]).decode)

    def targets(self, citing: Outline, citations: list[Citation], counts: Counter[str]) -> dict[str, str]:
        """The cited chunks, each with its shard. Citations that lead nowhere are only counted."""
        targets = {}
        for citation in citations:
            if citation.by == "words" and self._is_an_ordinal(citation, citing):
                continue
            documents = self._documents(citing, citation)
            # A code may come in several files, and a policy in several editions: the newest with the article wins.
            for cited in documents:
                if target := self._anchors(cited.anchors).get(citation.anchor):
                    break
            else:
                if not (citation.by == "link" and citation.name and documents):
                    counts["references/dangling"] += citation.by != "mention"
                    counts["references/dangling_links"] += citation.by == "link"
                    continue
                cited = documents[0]
                target = self._anchors(cited.anchors)[""]
            if citation.anchor or target != self._anchors(citing.card.anchors)[""]:
                counts["references/resolved"] += 1
                targets[target] = cited.shard
        return targets

    def _is_an_ordinal(self, citation: Citation, citing: Outline) -> bool:
        """In a manual, 执行第 2 条语句 counts statements and cites nothing."""
        if citing.has_articles or "." in citation.anchor:
            return False
        words = citation.name
        return not (words.endswith(SEE) or _OWN_DOCUMENT.search(words) or self._name_in(words))

    def _documents(self, citing: Outline, citation: Citation) -> list[Card]:
        name = citation.name
        if citation.by == "link":
            if not name:
                return [citing.card]
            catalogue = self._catalogue
            return [card for key in _linked_keys(citing.path, name) if key in catalogue for card in catalogue[key]]
        if citation.by == "words":
            name = self._name_in(name) or next(iter(citing.names), "")
        named = self._catalogue.get(name, [])
        if citing.card.date and citation.anchor and citing.has_articles:
            named = _of_its_day(named, citing.card.date)
        return [citing.card, *named] if not name or name in citing.names else named

    def _find_name(self, words: str) -> str:
        """The name that ends `words`, as 民法典 ends 依照民法典. Empty where no other document is named."""
        if _OWN_DOCUMENT.search(words):
            return ""
        start = next((start for start in range(len(words) - 1) if words[start:] in self._catalogue), None)
        if start is None:
            return words if _SOME_LAW.search(words) else ""
        return words if _lengthens_a_name(words[:start]) else words[start:]


def _lengthens_a_name(before: str) -> bool:
    if not before or before.endswith(("中华人民共和国", "我国", "国家", "公司", "的")):
        return False

    import rjieba

    word, tag = rjieba.tag(before)[-1]
    return tag in _MODIFIER_TAGS and word not in _NOT_MODIFIERS


def _of_its_day(editions: list[Card], date: int) -> list[Card]:
    """A statute cites the articles of its own day. An edition that came later numbers them differently."""
    unsaid = 9999 if date % 10_000 == 0 else 99 if date % 100 == 0 else 0  # the month, or the day
    return [edition for edition in editions if edition.date <= date + unsaid]


def _linked_keys(citing: str, link: str) -> list[str]:
    """The files that a link may mean. A site's root is not known, so `/x` is tried from each folder above."""
    folders = _folders_above(citing) if link else ()
    return _keys_from(folders if link.startswith("/") else folders[:1], link)


@lru_cache(4096)  # the pages of a folder link to the same few
def _keys_from(folders: tuple[str, ...], link: str) -> list[str]:
    keys: list[str] = []
    for folder in folders:
        key = path_key(posixpath.normpath(folder + link.lstrip("/")))
        stem = key.removesuffix(".html")
        keys += key, f"{stem}.md", f"{stem}/index.md", f"{stem}/README.md"
    return keys


@lru_cache(16)  # a document's links come together
def _folders_above(path: str) -> tuple[str, ...]:
    """From the inside out. Each ends in a slash, so that a name can follow."""
    return tuple(posixpath.join(folder, "") for folder in PurePosixPath(path).parents)
