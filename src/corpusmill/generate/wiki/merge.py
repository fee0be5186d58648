"""All pages as one wiki.md, by topic, or as its index of one file a topic."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from msgspec import Struct, field

from corpusmill.core import make_id
from corpusmill.core.sources import top_folder
from corpusmill.generate.markdown import anchor, as_label, as_link, shift_headings
from corpusmill.generate.wiki.params import WikiParams
from corpusmill.generate.wording import WORDING

_FEW_TOPICS = 15
_LEADING = 3  # keywords of a question
_SMALLEST_TOPIC = 3  # entries that must share a keyword before it becomes a topic; more in a large wiki
_SOURCES_SHOWN = 10


class Telling(Struct, array_like=True, gc=False):
    """One record's version of an entry. Those with the same `key` ask the same question."""

    page: str
    source: str
    method: str
    language: str
    topic: str
    key: str
    keywords: list[str]
    title: str
    body: str
    digest: str


class Published(Struct):
    """What the stage keeps of a shard once its files are written."""

    tellings: list[Telling]
    counts: dict[str, int]


class _Stored(Struct, gc=False):
    """A telling whose text waits on disk, so that memory holds only the index."""

    page: str
    source: str
    method: str
    title: str
    offset: int
    size: int
    digest: str


class _Shared(Struct, gc=False):
    language: str
    topic: str
    keywords: list[str]
    tellings: list[_Stored] = field(default_factory=list)

    def best(self) -> _Stored:
        """The version given most often and, of those, the fullest."""
        if len(self.tellings) == 1:
            return self.tellings[0]
        votes = Counter(telling.digest for telling in self.tellings)
        return max(self.tellings, key=lambda telling: (votes[telling.digest], telling.size))


class MergedWiki:
    def __init__(self, params: WikiParams, scratch: IO[bytes]) -> None:
        self._params, self._scratch = params, scratch
        self._entries: dict[str, _Shared] = {}
        self._chars = self._size = 0

    def add(self, tellings: list[Telling]) -> None:
        for one in tellings:
            if one.key not in self._entries:
                self._entries[one.key] = _Shared(one.language, one.topic, one.keywords)
                self._chars += len(one.title) + len(one.body)
            size = self._scratch.write(one.body.encode())
            stored = _Stored(one.page, one.source, one.method, one.title, self._size, size, one.digest)
            self._entries[one.key].tellings.append(stored)
            self._size += size

    def write(self, folder: Path) -> dict[str, int]:
        """Write wiki.md, and `topics/` if it is an index. Returns the metrics."""
        topics = self._by_topic()
        languages = Counter(entry.language for entry in self._entries.values())
        words = WORDING["zh" if languages["zh"] > languages["en"] else "en"]
        title = as_label(self._params.title) or words.wiki
        if self._chars <= self._params.max_file_chars:
            _write(folder / "wiki.md", self._whole(title, words.contents, topics))
        else:
            (folder / "topics").mkdir()
            index = [f"# {title}", f"## {words.contents}"]
            links = []
            for topic, entries in topics.items():
                name = f"{anchor(topic)[:40]}-{make_id(topic)[:6]}.md"
                _write(folder / "topics" / name, self._one_topic(topic, words.contents, entries))
                links.append(f"- {as_link(topic, f'topics/{name}')} ({len(entries)})")
            _write(folder / "wiki.md", iter([*index, "\n".join(links)]))
        return {"entries": len(self._entries), "topics": len(topics)}

    def _by_topic(self) -> dict[str, list[_Shared]]:
        """A record's own topic; else a keyword that leads many questions; else its folder. Most asked first."""
        entries = self._entries.values()
        own = Counter(entry.topic for entry in entries if entry.topic)
        # A field with another value in nearly every record holds titles, which group nothing.
        given = set(own) if len(own) <= _FEW_TOPICS else {topic for topic, count in own.items() if count > 1}
        holding = Counter(word for entry in entries if entry.topic not in given for word in entry.keywords[:_LEADING])
        smallest = max(_SMALLEST_TOPIC, len(entries) // 50)

        def keyword(entry: _Shared) -> str:
            common = (word for word in entry.keywords if holding[word] >= smallest)
            return "" if entry.topic in given else next(common, "")

        sizes = Counter(map(keyword, entries))
        topics = defaultdict(list)
        for entry in entries:
            topic = entry.topic if entry.topic in given else keyword(entry) if sizes[keyword(entry)] >= smallest else ""
            topics[topic or as_label(top_folder(entry.tellings[0].source))].append(entry)
        named = given | set(sizes)
        ordered = sorted(topics.items(), key=lambda topic: (topic[0] not in named, -len(topic[1]), topic[0]))
        return {topic: sorted(entries, key=lambda entry: -len(entry.tellings)) for topic, entries in ordered}

    def _whole(self, title: str, contents: str, topics: dict[str, list[_Shared]]) -> Iterator[str]:
        yield f"# {title}"
        if topics:
            yield f"## {contents}"
            yield "\n".join(
                "\n".join([f"- {as_link(topic, '#' + _mark(topic))}", *(f"    {_listed(entry)}" for entry in entries)])
                for topic, entries in topics.items()
            )
        for topic, entries in topics.items():
            yield f'<a id="{_mark(topic)}"></a>\n\n## {topic}'
            yield from (self._entry_text(entry, 3, "pages") for entry in entries)

    def _one_topic(self, topic: str, contents: str, entries: list[_Shared]) -> Iterator[str]:
        yield from (f"# {topic}", f"## {contents}", "\n".join(map(_listed, entries)))
        yield from (self._entry_text(entry, 2, "../pages") for entry in entries)

    def _entry_text(self, entry: _Shared, level: int, pages: str) -> str:
        best, words = entry.best(), WORDING[entry.language]
        self._scratch.seek(best.offset)
        body = shift_headings(self._scratch.read(best.size).decode(), level - 1)
        sources = {telling.page: as_label(telling.source) for telling in (best, *entry.tellings)}
        links: list[str] = []
        seen: dict[str, int] = {}
        for page, source in list(sources.items())[:_SOURCES_SHOWN]:
            seen[source] = seen.get(source, 0) + 1
            links.append(as_link(source if seen[source] == 1 else str(seen[source]), f"{pages}/{page}.md"))
        notes = [words.asked.format(len(sources))] if len(sources) > 1 else []
        notes += (words.source + words.colon + words.comma.join(links), words.methods[best.method])
        return f'<a id="{_entry_mark(entry)}"></a>\n\n{"#" * level} {best.title}\n\n{body}\n\n> {" · ".join(notes)}'


def _write(path: Path, parts: Iterator[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(next(parts) + "\n")
        file.writelines(f"\n{part}\n" for part in parts)


def _mark(*parts: str) -> str:
    """An explicit anchor: renderers disagree on those that they make from Chinese or repeated headings."""
    return make_id(*parts)[:12]


def _entry_mark(entry: _Shared) -> str:
    return _mark(entry.tellings[0].page, entry.tellings[0].title)


def _listed(entry: _Shared) -> str:
    return f"- {as_link(entry.best().title, '#' + _entry_mark(entry))}"
