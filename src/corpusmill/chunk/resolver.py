"""Which chunk each citation leads to. A wrong target is worse than none."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from corpusmill.chunk.citations import SEE, Citation
from corpusmill.chunk.references import Outline

_MAX_NAMESAKES = 50  # the records of one file can all go by its name
_OWN_DOCUMENT = re.compile(r"(?<!基)本法$|(?<![基日])本(?:[^本法]|[^本]{2}|[^本]{2}(?:办法|规定|细则|制度|条例))$")
_SOME_LAW = re.compile(r"(?:法|典|条例|规定|解释|规则|细则|政策|制度|公约|手册)$")
_MODIFIER_TAGS = ("n", "vn", "ns", "nz", "j", "b")  # jieba's, of words that lengthen a name: 农业保险法 is no 保险法
_NOT_MODIFIERS = ("规定", "依据", "行使", "处分", "时")  # tagged as nouns, but never part of a name


class Resolver:
    def __init__(self, outlines: list[Outline], twins: Mapping[str, str]) -> None:
        """`twins` gives, for the path of a dropped copy, the id of the document that was kept in its place."""
        by_id = {outline.id: outline for outline in outlines}
        self._by_path = {path: by_id[twin] for path, twin in twins.items() if twin in by_id}
        self._by_path |= {outline.path: outline for outline in outlines}
        self._by_name: defaultdict[str, list[Outline]] = defaultdict(list)
        for outline in sorted(outlines, key=lambda one: (one.date, one.version, one.id), reverse=True):
            for name in outline.names:
                if len(self._by_name[name]) < _MAX_NAMESAKES:
                    self._by_name[name].append(outline)

    def targets(self, citing: Outline, counts: Counter[str]) -> Iterator[tuple[str, str]]:
        """Pairs of a citing and a cited chunk. Citations that lead nowhere are only counted."""
        for chunk, citation in citing.citations:
            if citation.by == "words" and self._is_an_ordinal(citation, citing):
                continue
            # A code may come in several files, and a policy in several editions: the newest with the article wins.
            documents = list(self._documents(citing, citation))
            target = next(filter(None, (document.anchors.get(citation.anchor) for document in documents)), None)
            if target is None and citation.by == "link" and citation.name and documents:
                target = documents[0].anchors[""]
            if target is None:
                counts["references/dangling"] += citation.by != "mention"
                counts["references/dangling_links"] += citation.by == "link"
            elif citation.anchor or target != citing.anchors[""]:
                counts["references/resolved"] += 1
                yield chunk, target

    def _is_an_ordinal(self, citation: Citation, citing: Outline) -> bool:
        """In a manual, 执行第 2 条语句 counts statements and cites nothing."""
        words = citation.name
        is_pointed_at = words.endswith(SEE) or _OWN_DOCUMENT.search(words) or self._name_in(words)
        return not (is_pointed_at or citing.has_articles or "." in citation.anchor)

    def _documents(self, citing: Outline, citation: Citation) -> Iterator[Outline]:
        name = citation.name
        if citation.by == "link":
            linked = (self._by_path[path] for path in _paths(citing.path, name) if path in self._by_path)
            yield from linked if name else [citing]
            return
        if citation.by == "words":
            name = self._name_in(name) or next(iter(citing.names), "")
        if not name or name in citing.names:
            yield citing
        yield from (cited for cited in self._by_name.get(name, ()) if not _is_renumbered(cited, citing, citation))

    def _name_in(self, words: str) -> str:
        """The name that ends `words`, as 民法典 ends 依照民法典. Empty where no other document is named."""
        if _OWN_DOCUMENT.search(words):
            return ""
        start = next((start for start in range(len(words) - 1) if words[start:] in self._by_name), None)
        if start is None:
            return words if _SOME_LAW.search(words) else ""
        return words if _lengthens_a_name(words[:start]) else words[start:]


def _lengthens_a_name(before: str) -> bool:
    import rjieba

    if not before or before.endswith(("中华人民共和国", "我国", "国家", "公司", "的")):
        return False
    word, tag = rjieba.tag(before)[-1]
    return tag in _MODIFIER_TAGS and word not in _NOT_MODIFIERS


def _is_renumbered(cited: Outline, citing: Outline, citation: Citation) -> bool:
    """A statute cites the articles of its own day. An edition that came later numbers them differently."""
    if not (citation.anchor and citing.has_articles and citing.date):
        return False
    unsaid = 9999 if citing.date % 10_000 == 0 else 99 if citing.date % 100 == 0 else 0  # the month, or the day
    return cited.date > citing.date + unsaid


def _paths(citing: str, link: str) -> Iterator[str]:
    """The files that a link may mean. A site's root is not known, so `/x` is tried from each folder above."""
    folders = PurePosixPath(citing).parents
    for folder in folders if link.startswith("/") else folders[:1]:
        path = posixpath.normpath(posixpath.join(folder, link.lstrip("/")))
        stem = path.removesuffix(".html")
        yield from (path, f"{stem}.md", f"{stem}/index.md", f"{stem}/README.md")
