"""What surrounds a page's text: menus, side bars, sharing buttons, teasers and comments."""

import re

from corpusmill.readers.html_elements import BLOCKS, HEADINGS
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
_NOTE_WORDS = _words("note notes footnote footnotes admonition warning tip caution callout")
_MAIN_WORDS = _words("article content body text entry post story main detail message postmessage")
_CREDIT_LINE = re.compile(
    r"\W{0,3}(?:(?:责任?编辑?|编辑|来源|发布时间|浏览次数|分享到|"
    r"扫一扫|上一[篇页条]|下一[篇页条]|版权所有|版权声明|免责声明)\s?[:：|丨]"
    r"|(?:copyright )?©|copyright \d|"
    r"(?:advertisement|广告|loading|加载中)\W*$|(?:read more|read also|also read|related|see also):)",
    re.IGNORECASE,
)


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


def is_link_list(part: Part) -> bool:
    """Whether it is a block that mostly leads elsewhere."""
    if part.name not in BLOCKS or part.has_code or part.verbatim or not part.links:
        return False
    if part.name in ("td", "th", "tr", "tbody", "thead", "li", "dt", "dd") or part.name in HEADINGS:
        return False
    if part.has_header:
        return False
    return part.links > 0.6 * part.size and part.prose < max(SENTENCE, 0.2 * part.size)


def is_credit_line(part: Part) -> bool:
    return (
        part.name in ("p", "div")
        and part.size < 3 * SENTENCE
        and _CREDIT_LINE.match(part.element.get_text().strip()) is not None
    )
