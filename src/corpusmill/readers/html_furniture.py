"""What surrounds a page's text: menus, side bars, sharing buttons, teasers and comments."""

import re
from collections.abc import Iterator

from bs4 import Tag

from corpusmill.readers.html_elements import BLOCKS, FLOW, HEADINGS
from corpusmill.readers.html_parts import SENTENCE, Part


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ELEMENTS = _words("nav aside footer dialog")
COMMENT_WORDS = _words("comment comments commentlist cmt disqus respond pinglun")
_WORDS = COMMENT_WORDS | _words(
    "nav navbar navigation menu submenu breadcrumb breadcrumbs crumb crumbs pagination pager toolbar topbar toc "
    "sidebar aside complementary rail footer foot contentinfo copyright disclaimer banner masthead "
    "ad ads adv advert advertisement advertising sponsor sponsored promo promotion cta outbrain taboola "
    "share sharing sharedaddy social follow like likes vote rating actions btn button buttons qrcode ewm "
    "related relatedposts recommend recommended recommendations recirc popular trending hot teaser readmore "
    "prev previous newsletter subscribe subscription signup login register paywall cookie cookies consent "
    "modal popup dialog tooltip dropdown feedback "
    "byline author bio avatar meta metadata timestamp tags keywords signature sign "
    "caption credit credits gallery slideshow carousel player video"
)
_MANUAL_TEXT = FLOW.union(("section", "table"))
_NOTE_WORDS = _words("note notes footnote footnotes admonition warning tip caution callout")
_MAIN_WORDS = _words("article content body text entry post story main detail message postmessage")
_CREDIT_LINE = re.compile(
    r"\W{0,3}(?:(?:责任?编辑?|编辑|来源|发布时间|浏览次数|分享到|"
    r"扫一扫|上一[篇页条]|下一[篇页条]|版权所有|版权声明|免责声明)\s?[:：|丨]"
    r"|(?:copyright )?©|copyright \d|"
    r"(?:advertisement|广告|loading|加载中)\W*$|(?:read more|read also|also read|related|see also):)",
    re.IGNORECASE,
)


def swept(container: Part, core: Part) -> Tag:
    """The container's element, with its clutter marked as hidden."""
    clutter = list(find_clutter(container, core))
    if sum(part.size for part in clutter) < container.size:  # a page of nothing but links is for the filters to judge
        for part in clutter:
            part.element["hidden"] = ""
    return container.element


def find_clutter(container: Part, core: Part) -> Iterator[Part]:
    """The outermost parts of a container that are not its text."""
    is_manual = container.has_code and container.parent is not None
    pending = list(container.children)
    while pending:
        part = pending.pop()
        if is_clutter(part, core, in_manual=is_manual or (core.has_code and core.holds(part))):
            yield part
        elif part.name not in ("pre", "math"):
            pending += part.children


def is_clutter(part: Part, core: Part, *, in_manual: bool = False) -> bool:
    if not part.size or part.holds(core) or (core.holds(part) and part.size > 0.6 * core.size):
        return False
    # A manual's lists of links are part of its text, while an article's lead to other articles.
    is_manual_text = in_manual and part.name in _MANUAL_TEXT
    return is_named_furniture(part) or _is_credit_line(part) or (_is_link_list(part) and not is_manual_text)


def is_named_furniture(part: Part) -> bool:
    """Whether its tag, class, id or role says that it is not the text."""
    if part.verbatim or part.name in ("html", "body", "main", "td", "th", "tr", "pre", "code"):
        return False
    if part.name in _ELEMENTS:
        return part.words.isdisjoint(_NOTE_WORDS)
    if part.name == "figcaption":  # a picture's, which means nothing without it
        return part.parent is not None and not any(c.has_code or c.name == "table" for c in part.parent.children)
    if (
        part.words.isdisjoint(_WORDS)
        or {"social", "embed"} <= part.words
        or part.element.get("itemprop") == "articleBody"
    ):
        return False
    if part.name not in BLOCKS:
        return not next(block for block in part.lineage() if block.name in BLOCKS or not block.parent).line_prose
    return not part.has_code or not part.words.isdisjoint(COMMENT_WORDS)


def is_named_main(part: Part) -> bool:
    return part.name in ("article", "main") or not part.words.isdisjoint(_MAIN_WORDS)


def _is_link_list(part: Part) -> bool:
    """Whether it is a block that mostly leads elsewhere."""
    if part.name not in BLOCKS or part.has_code or part.verbatim or not part.links:
        return False
    if part.name in ("td", "th", "tr", "tbody", "thead", "li", "dt", "dd") or part.name in HEADINGS:
        return False
    if part.has_header:
        return False
    return part.links > 0.6 * part.size and part.prose < max(SENTENCE, 0.2 * part.size)


def _is_credit_line(part: Part) -> bool:
    return (
        part.name in ("p", "div")
        and part.size < 3 * SENTENCE
        and _CREDIT_LINE.match(part.element.get_text().strip()) is not None
    )
