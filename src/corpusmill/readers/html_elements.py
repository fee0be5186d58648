"""What HTML's elements mean to a reader of the page."""

import re
from collections.abc import Mapping
from typing import Any

HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
LISTS = frozenset(("ul", "ol", "menu", "dir"))
BLOCKS = (HEADINGS | LISTS).union(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption "  # noqa: SIM905
    "figure footer form header hgroup hr html legend li main nav p pre section summary table tbody td tfoot th "
    "thead tr".split()
)
# Parts of a text, as opposed to its containers.
FLOW = HEADINGS.union(("p", "pre", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "tr", "tbody"))
_UNREAD = frozenset(
    "audio button canvas datalist iframe map noframes noscript rp rt rtc script select style svg template "  # noqa: SIM905
    "textarea title video".split()
)
_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all)", re.IGNORECASE
)
# Text for screen readers, and what highlighters and site generators add: line numbers, links to headings.
_UNREAD_CLASSES = frozenset(
    "sr-only visually-hidden visuallyhidden screen-reader-text headerlink header-anchor hash-link mw-editsection "  # noqa: SIM905
    "lineno linenos linenodiv line-numbers-rows line-numbers-wrapper hljs-ln-numbers pre-numbering katex-html "
    "MathJax MathJax_Preview".split()
)


def class_names(attributes: Mapping[str, Any]) -> list[str]:
    return str(attributes.get("class", "")).split()


def is_tex(name: str, attributes: Mapping[str, Any]) -> bool:
    return name == "script" and attributes.get("type", "").startswith("math/tex")


def is_hidden(name: str, attributes: Mapping[str, Any]) -> bool:
    """Whether markup hides the element. Tabs and folded sections open at a click, so they count as shown."""
    if attributes.get("role") == "tabpanel" or name in ("html", "body") or "mathml" in attributes.get("class", ""):
        return False
    return attributes.get("hidden") not in (None, "until-found") or bool(
        _HIDING_STYLE.search(attributes.get("style", ""))
    )


def is_unread(name: str, attributes: Mapping[str, Any]) -> bool:
    """Whether the element is something other than the page's text, such as a script, a control or a ruby note."""
    if name in _UNREAD:
        return not is_tex(name, attributes)
    classes = class_names(attributes)
    return not _UNREAD_CLASSES.isdisjoint(classes) or (name == "td" and "gutter" in classes)
