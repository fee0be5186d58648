"""Where a page's main text is: an article's container, or a thread's posts."""

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from bs4 import Tag

from corpusmill.readers.html_elements import FLOW, is_hidden
from corpusmill.readers.html_furniture import (
    COMMENT_WORDS,
    find_clutter,
    is_clutter,
    is_named_furniture,
    is_named_main,
    swept,
)
from corpusmill.readers.html_parts import SENTENCE, Part, measure
from corpusmill.readers.html_threads import Post, find_posts

_SHARES = (1.0, 0.6, 0.3, 0.15)  # of a paragraph's prose, for its container and each ancestor in turn
_FURNITURE_ODDS, _COMMENT_ODDS, _NAMED_MAIN_ODDS = 0.25, 0.1, 1.3
_WORTH_WIDENING = 0.3  # the prose that an ancestor must add, as a share of what is already held
_FEW_LINKS = 15
_PARAGRAPH = 6 * SENTENCE
_LONG_CLUTTER = 10 * SENTENCE
_THREAD_WORDS = frozenset(("reply", "replies", "answer", "answers", "thread", "floor"))


class MainText(NamedTuple):
    elements: list[Tag]
    is_thread: bool = False


def main_text(root: Tag, *, is_forum: bool) -> MainText:
    """The elements that hold the main text, in order. The clutter inside them is marked as hidden."""
    parts = _shown_parts(root)
    posts = find_posts(parts)
    in_posts = (range(post.frame.index, post.frame.end) for post in posts)
    core = _core(parts, set(range(len(parts))).difference(*in_posts))
    if not _is_thread(core, posts, is_forum):
        return MainText([swept(_whole_document(core, parts) or _widened(core, posts), core)])
    bodies = _opening(parts, posts[0]) + [post.body for post in posts]
    return MainText([swept(body, body) for body in bodies], is_thread=True)


def _whole_document(core: Part, parts: list[Part]) -> Part | None:
    """The container of a manual, or of a plain page with few links. All in it that is not clutter is text."""
    marked = [part for part in core.lineage() if part.name in ("article", "main") or part.element.get("role") == "main"]
    if marked and marked[0].has_code and marked[0].links < 0.25 * marked[0].size:
        return marked[0]
    if sum(part.name == "a" and part.links > 0 for part in parts) > _FEW_LINKS:
        return None
    if marked:
        outer = marked[-1].parent or marked[-1]
        return outer if sum(part.name == "article" for part in outer.children) > 1 else marked[-1]
    is_templated = core.prose > _PARAGRAPH and not parts[0].has_code and any(find_clutter(parts[0], core))
    return None if is_templated else parts[0]


def _shown_parts(root: Tag) -> list[Part]:
    """Some pages hide their text until a script has run, or keep it in `<noscript>`."""
    shown = measure(root)
    if shown[0].prose > 20 * SENTENCE:
        return shown
    everything = measure(root, concealed=True)
    core = _core(everything, range(len(everything)))
    if core.prose < max(4 * SENTENCE, 2 * shown[0].prose):
        return shown
    for element in (part.element for part in core.lineage()):
        if element.name == "noscript" or is_hidden(element.name, element.attrs):
            element.name, element.attrs = "div", {}
    return measure(root)


def _core(parts: list[Part], eligible: Container[int]) -> Part:
    """The element with the most prose close below it, counting only the paragraphs whose index is eligible."""
    odds: dict[Part | None, float] = {None: 1.0}
    scores: dict[Part, float] = defaultdict(float)
    for part in parts:
        odds[part] = min(odds[part.parent], _odds(part, parts[0]))
        if part.line_prose and part.index in eligible:
            for share, container in zip(_SHARES, _containers(part), strict=False):
                scores[container] += share * part.line_prose * odds[part]
    return max(scores, key=lambda part: scores[part] * _merit(part), default=parts[0])


def _odds(part: Part, page: Part) -> float:
    if part.name == "a":
        return _COMMENT_ODDS if part.links else 1.0
    if not part.prose or not is_named_furniture(part):
        return 1.0
    if not part.words.isdisjoint(COMMENT_WORDS):
        return _COMMENT_ODDS
    return 1.0 if part.size > 0.7 * page.size else _FURNITURE_ODDS


def _merit(part: Part) -> float:
    return (1 - part.links / (part.size + 1)) * (_NAMED_MAIN_ODDS if is_named_main(part) else 1)


def _containers(paragraph: Part) -> Iterator[Part]:
    """The ancestors that gather paragraphs, less those that only wrap another."""
    size = -1
    for part in paragraph.lineage():
        if part.name not in FLOW and (part.size > size or part.parent is None):
            size = part.size
            yield part


def _is_thread(core: Part, posts: list[Post], is_forum: bool) -> bool:
    """Whether the posts are what the page is for, and not comments on an article."""
    if not posts:
        return False
    replies = sum(post.body.prose for post in posts)
    article = core.prose - sum(post.frame.prose for post in posts if core.holds(post.frame))
    words = frozenset().union(*(part.words for part in posts[0].body.lineage() if part.name != "body"))
    if words & COMMENT_WORDS:
        return is_forum or article < min(_PARAGRAPH, replies)
    is_slight = (
        article < 3 * SENTENCE and "post" in words and not any(map(is_named_furniture, posts[0].frame.lineage()))
    )
    return is_forum or is_slight or article < replies or bool(words & _THREAD_WORDS)


def _opening(parts: list[Part], first: Post) -> list[Part]:
    """A question or an opening post that has a shape of its own: the prose between the title and the replies."""
    titles = sorted((part for part in parts[: first.body.index] if part.name in ("h1", "h2")), key=attrgetter("name"))
    start, end = titles[0].end if titles else 0, first.frame.index
    core = _core(parts, range(start, end))
    if core.end > end:
        return [part for part in core.children if part.prose and part.name in FLOW and start <= part.index < end]
    is_doubtful = core.prose < _PARAGRAPH and any(_odds(part, parts[0]) < 1 for part in core.lineage())
    is_far = not titles and sum(part.links for part in parts[core.end : end] if part.name == "a") >= SENTENCE
    wide = _widened(core, [first])
    return [] if is_doubtful or is_far else [wide if start <= wide.index and wide.end <= end else core]


def _widened(core: Part, posts: list[Post]) -> Part:
    """The core, or the ancestor that adds the rest of the text: other sections, or the part after an advertisement."""
    frames = {post.frame for post in posts}
    best, prose, gain, noise = core, core.prose, 0, 0.0
    for inner, outer in pairwise(core.lineage()):
        if inner.name == "main" or (inner.name == "article" and not any(p.name == "article" for p in outer.lineage())):
            break
        gain, noise, continues = gain + outer.line_prose, noise + outer.line_links, False
        for sibling in (child for child in outer.children if child.size and child is not inner):
            if sibling in frames or is_clutter(sibling, core):
                noise += 0.1 * min(sibling.size, _LONG_CLUTTER)
                continue
            clutter = list(find_clutter(sibling, core))
            added = sibling.prose - sum(part.prose for part in clutter)
            gain += added
            if _continues(sibling, inner):
                continues = True
            else:
                noise += sibling.size - added + sibling.links
                noise -= sum(part.size - 0.5 * min(part.size, _LONG_CLUTTER) for part in clutter)
        if (continues and gain >= noise) or gain - noise > _WORTH_WIDENING * prose:
            best, prose, gain, noise = outer, prose + gain, 0, 0.0
    return best


def _continues(sibling: Part, inner: Part) -> bool:
    """Whether an element beside the text is more of it."""
    if sibling.has_code:
        return True
    if sibling.name in ("table", "h2", "h3", "h4"):
        return sibling.links < 0.3 * sibling.size
    if sibling.name in FLOW:
        return sibling.prose >= SENTENCE
    same_kind = sibling.name == inner.name and sibling.element.get("class") == inner.element.get("class")
    return same_kind and sibling.prose > 0.4 * sibling.size and sibling.links < 0.25 * sibling.size
