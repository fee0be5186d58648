"""The posts of a thread: elements of one shape that stand beside an author and a time."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from corpusmill.readers.html_elements import BLOCKS, HEADINGS, class_names
from corpusmill.readers.html_furniture import COMMENT_WORDS, is_named_furniture, is_named_main
from corpusmill.readers.html_parts import SENTENCE, Part

_AUTHOR_WORDS = frozenset(("author", "user", "username", "avatar", "poster", "nick", "nickname", "member", "name"))
_PROFILE = re.compile(r"(?<![a-z])(?:u|uid|users?|members?|people|profile|space|author)(?![a-z])", re.IGNORECASE)
_POST_WORDS = frozenset(("post", "reply", "answer", "comment", "floor"))
_TIME_WORDS = frozenset(("time", "date", "ago", "timeago", "timestamp", "floor"))
_STAMP = re.compile(
    r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d|\d:\d\d|\d\d-\d\d\b|\d月\d\d?日"
    r"|\b[A-Z][a-z]{2,8}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d [A-Z][a-z]{2,8},? \d{4}"
    r"|[\d半]\s?(?:秒|分钟|小时|天|周|个?月|年)前|[昨前今]天|刚刚"
    r"|\b(?:second|minute|min|hour|day|week|month|year)s? ago\b"
    r"|^\s*(?:#\d+|\d+ ?[楼#])\s*$"
)
_DIGITS = re.compile(r"\d+")


class Post(NamedTuple):
    frame: Part  # with its author, time and buttons
    body: Part


def find_posts(parts: list[Part]) -> list[Post]:
    """The posts with the most text between them, or none."""
    authors, times, headlines = (_Tally(parts, test) for test in (_names_author, _gives_time, _is_headline))
    best: list[Post] = []
    most = 0.0
    for bodies in _by_shape(parts):
        if all(body.name == "p" and body.parent and not times.inside(body.parent) for body in bodies):
            continue  # their parents are the bodies, with any lists and code between the paragraphs
        text = sum(_weight(body) - SENTENCE * (times.inside(body) + (authors.inside(body) > 0) / 2) for body in bodies)
        if text <= 1.1 * most or _is_trimming(bodies):
            continue
        posts = _framed(bodies)
        signed = sum(authors.beside(post) + times.beside(post) + _is_named_post(post) >= 2 for post in posts)
        teasers = sum(headlines.beside(post) for post in posts)
        if signed >= max(2, 0.6 * len(posts)) and teasers < 0.7 * len(posts) and not _is_table_row(posts[-1].frame):
            best, most = posts, text
    return best


class _Tally:
    """How many parts pass a test, below any part."""

    def __init__(self, parts: list[Part], test: Callable[[Part], bool]) -> None:
        self._before = list(accumulate(map(test, parts), initial=0))

    def inside(self, part: Part) -> int:
        return self._before[part.end] - self._before[part.index]

    def beside(self, post: Post) -> bool:
        return self.inside(post.frame) > self.inside(post.body)


def _weight(body: Part) -> float:
    return (body.size - body.links + body.prose) * (1.3 if is_named_main(body) else 1)


def _is_trimming(bodies: list[Part]) -> bool:
    """Signatures and buttons stand beside authors and times too."""
    if is_named_furniture(bodies[0]) and bodies[0].words.isdisjoint(COMMENT_WORDS):
        return True
    return len({body.size for body in bodies}) == 1 and len({body.element.get_text() for body in bodies}) == 1


def _is_table_row(frame: Part) -> bool:
    """A table of data may have a column of names and one of dates."""
    return frame.name == "tr" and not any(part.name == "div" for cell in frame.children for part in cell.children)


def _is_named_post(post: Post) -> bool:
    return not post.frame.words.isdisjoint(_POST_WORDS)


def _names_author(part: Part) -> bool:
    if part.name == "a" and _PROFILE.search(str(part.element.get("href", ""))):
        return True
    return not part.verbatim and not part.words.isdisjoint(_AUTHOR_WORDS)


def _gives_time(part: Part) -> bool:
    if part.name == "time":
        return True
    is_short = 0 < part.size < 2 * SENTENCE and not part.verbatim
    return is_short and (not part.words.isdisjoint(_TIME_WORDS) or _STAMP.search(part.line) is not None)


def _is_headline(part: Part) -> bool:
    """A list of teasers has authors and times too, but each leads to its own page."""
    is_title = part.name in HEADINGS or "title" in part.words
    return is_title and part.links > 0.5 * SENTENCE and not _STAMP.search(part.line)


def _shape(part: Part) -> str:
    classes = class_names(part.element.attrs)
    return f"{part.name}.{_DIGITS.sub('', classes[0] if classes else str(part.element.get('id', '')))}"


def _by_shape(parts: list[Part]) -> list[list[Part]]:
    """Groups of like elements, none inside another of its group. Inner groups come first, and so win a tie."""
    groups: dict[str, list[Part]] = defaultdict(list)
    for part in parts:
        if part.size and part.parent and not part.verbatim and (part.name in BLOCKS or part.name == "span"):
            shape = _shape(part)
            group = groups[f"{_shape(part.parent)} {shape}" if shape.endswith(".") else shape]
            if not (group and group[-1].holds(part)):
                group.append(part)
    return sorted(
        (group for group in groups.values() if len(group) > 1), key=lambda group: group[0].end - group[0].index
    )


def _framed(bodies: list[Part]) -> list[Post]:
    """Each body with its largest ancestor that holds no other body, except for replies nested after it."""
    posts = []
    for position, body in enumerate(bodies):
        before, after = bodies[max(position - 1, 0) : position], bodies[position + 1 : position + 2]
        frame = body
        while frame.parent and not any(map(frame.parent.holds, before + after)):
            frame = frame.parent
        posts.append(Post(frame, body))
    return posts
