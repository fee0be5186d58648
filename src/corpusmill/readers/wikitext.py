"""Wikitext as HTML. mwparserfromhell finds the nested constructs; lists and paragraphs are a matter of lines."""

import re
from html import escape
from itertools import groupby

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from corpusmill.readers.wikitext_limits import require_closed_markup
from corpusmill.readers.wikitext_templates import template_html

_UNREAD_TAGS = frozenset(
    "ref references gallery timeline imagemap score graph templatedata templatestyles includeonly "  # noqa: SIM905
    "mapframe hiero".split()
)
_CODE_TAGS = frozenset(("pre", "source", "syntaxhighlight"))
_MEDIA = re.compile(
    r"(?:file|image|文件|图像|圖像|图片|圖片|檔案|档案):|[^:]{1,20}:.*\.(?:jpe?g|png|svg|gif)$", re.IGNORECASE
)
_CATEGORY = re.compile(r"(?:category|分类|分類):", re.IGNORECASE)
_OTHER_LANGUAGE = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]+){0,2}|simple):")
_STYLE = re.compile(r"'{5}|'{2,3}|__[A-Z]{3,30}__")
_CONVERSION = re.compile(r"-\{(?:([A-Za-z-])\|)?([^{}\n]{0,500})\}-")
_VARIANT = re.compile(r"(zh(?:-[a-z]+)?)\s*:([^;]*)")
_LIST_MARKS = re.compile(r"[*#;:]{0,20}")
_LIST_TAGS = {"*": ("ul", "li"), "#": ("ol", "li"), ";": ("dl", "dt"), ":": ("dl", "dd")}
# What a template that is left out leaves behind: "Paris (; French: …)", "Paris ()".
_LEFTOVERS = re.compile(r" ?[(（][ ,;，；]{0,20}[)）]|(?<=[(（])[ ,;，；]{1,20}")


def wikitext_to_html(text: str) -> tuple[str, list[str]]:
    """The page, and its categories."""
    require_closed_markup(text)
    renderer = _Renderer()
    html = renderer.flow(mwparserfromhell.parse(_CONVERSION.sub(_simplified, text), skip_style_tags=True))
    return html, list(dict.fromkeys(renderer.categories))


def _simplified(rule: re.Match[str]) -> str:
    """Chinese wikis spell a term once for each region: -{zh-cn:内存;zh-tw:記憶體}-."""
    if rule[1] in ("H", "T", "-"):
        return ""
    spellings = dict(_VARIANT.findall(rule[2]))
    return str(spellings.get("zh-cn") or spellings.get("zh-hans") or next(iter(spellings.values()), rule[2]))


def _verbatim(text: object) -> str:
    """Text that no later step takes for markup."""
    return re.sub(r"[\n(（*#:]", lambda sign: f"&#{ord(sign[0])};", escape(str(text)))


class _Renderer:
    def __init__(self) -> None:
        self.categories: list[str] = []

    def flow(self, code: Wikicode) -> str:
        """HTML on one line."""
        lines = _LEFTOVERS.sub("", self._inline(code)).split("\n")
        if len(lines) == 1 and not lines[0].startswith(tuple(_LIST_TAGS)):
            return lines[0]
        return "".join(_lay_out(kind, list(group)) for kind, group in groupby(lines, _line_kind))

    def _inline(self, code: Wikicode) -> str:
        return "".join(map(self._node, code.nodes))

    def _node(self, node: nodes.Node) -> str:
        match node:
            case nodes.Text():
                return escape(_STYLE.sub("", node.value), quote=False).replace("()", "&#40;)")
            case nodes.HTMLEntity():
                return str(node)
            case nodes.Heading():
                return f"\n<h{node.level}>{self._inline(node.title)}</h{node.level}>\n"
            case nodes.Wikilink():
                return self._link(node)
            case nodes.ExternalLink() if node.title or not node.brackets:
                words = self._inline(node.title) if node.title else _verbatim(node.url)
                return f'<a href="{_verbatim(node.url)}">{words}</a>'
            case nodes.Template():
                return self._template(node)
            case nodes.Tag():
                return self._tag(node)
        return ""

    def _link(self, link: nodes.Wikilink) -> str:
        target = str(link.title).strip()
        if prefix := _CATEGORY.match(target):
            self.categories.append(target[prefix.end() :].strip())
        if prefix or _MEDIA.match(target) or (link.text is None and _OTHER_LANGUAGE.match(target)):
            return ""
        return self._inline(link.text) if link.text else self._inline(link.title).lstrip(":")

    def _template(self, template: nodes.Template) -> str:
        name = escape(str(template.name).strip().lower().replace("_", " "), quote=False)
        arguments = {
            key: self._inline(argument.value).strip()
            for argument in template.params
            if (key := str(argument.name).strip()).isdecimal() or key in ("text", "quote")
        }
        values = [value for key, value in arguments.items() if key.isdecimal()]
        return template_html(name, values, arguments).replace("\n", " ")

    def _tag(self, tag: nodes.Tag) -> str:
        name = str(tag.tag).strip().lower()
        if tag.wiki_markup in _LIST_TAGS:
            return str(tag.wiki_markup)
        if name in _UNREAD_TAGS:
            return ""
        if name in ("math", "chem", "ce"):
            return f'<math alttext="{_verbatim(" ".join(tag.contents.split()))}"></math>'
        if name in _CODE_TAGS:
            element = "code" if tag.has("inline") else "pre"
            language = _verbatim(tag.get("lang").value) if tag.has("lang") else "none"
            return f'<{element} class="language-{language}">{_verbatim(tag.contents)}</{element}>'
        if name == "nowiki":
            return _verbatim(tag.contents)
        return self._element(name, tag)

    def _element(self, name: str, tag: nodes.Tag) -> str:
        kept = (key for key in ("colspan", "rowspan", "style") if tag.has(key))
        attributes = "".join(f' {key}="{_verbatim(tag.get(key).value)}"' for key in kept)
        if name in ("table", "tr"):
            return f"<{name}>{self._rows(tag.contents, is_table=name == 'table')}</{name}>"
        if name == "poem":
            return f"<p>{self._inline(tag.contents).strip().replace(chr(10), '<br>')}</p>"
        if name in ("td", "th", "div", "blockquote", "center"):
            return f"<{name}{attributes}>{self.flow(tag.contents)}</{name}>"
        return f"<{name}{attributes}>" + ("" if tag.self_closing else f"{self._inline(tag.contents)}</{name}>")

    def _rows(self, contents: Wikicode, is_table: bool) -> str:
        """The parser takes a caption for a cell, and leaves the cells before the first `|-` without a row."""
        caption, cells, rows = "", "", []
        for tag in (node for node in contents.nodes if isinstance(node, nodes.Tag)):
            if is_table and str(tag).startswith("|+"):
                caption = f"<caption>{self._inline(tag.contents).strip().removeprefix('+')}</caption>"
            elif is_table and tag.tag in ("td", "th"):
                cells += self._tag(tag)
            else:
                rows.append(self._tag(tag))
        return (caption + (f"<tr>{cells}</tr>" if cells else "") + "".join(rows)).replace("\n", " ")


def _line_kind(line: str) -> str:
    if not line.strip():
        return "blank"
    return "list" if line[0] in _LIST_TAGS else "text"


def _lay_out(kind: str, lines: list[str]) -> str:
    if kind != "list":
        return f"<div>{'&#10;'.join(lines)}</div>"
    parts: list[str] = []
    before = ""
    for line in [*lines, ""]:
        text = _LIST_MARKS.sub("", line, count=1)
        marks = line[: len(line) - len(text)]
        shared = max(size for size in range(len(marks) + 1) if before.startswith(marks[:size]))
        parts += ("</{1}></{0}>".format(*_LIST_TAGS[mark]) for mark in reversed(before[shared:]))
        parts += ("<{}><{}>".format(*_LIST_TAGS[mark]) for mark in marks[shared:])
        if marks and shared == len(marks):
            parts.append("</{1}><{1}>".format(*_LIST_TAGS[marks[-1]]))
        is_formula = (
            marks.endswith(":") and text.strip().startswith("<math ") and text.rstrip(" .,").endswith("</math>")
        )
        is_alone = is_formula and text.count("<math ") == 1
        parts.append(text.rstrip(" .,").replace("<math ", '<math display="block" ') if is_alone else text)
        before = marks
    return "".join(parts)
