"""Office's equations, as TeX."""

import re
from xml.etree.ElementTree import Element

from corpusmill.readers.office.parts import has_flag, value

_LAYOUTS = {
    "sSub": "{base}_{{{sub}}}",
    "sSup": "{base}^{{{sup}}}",
    "sSubSup": "{base}_{{{sub}}}^{{{sup}}}",
    "sPre": "{{}}_{{{sub}}}^{{{sup}}}{base}",
    "limLow": "{e}_{{{lim}}}",
    "limUpp": "{e}^{{{lim}}}",
    "func": "{fName} {e}",
    "borderBox": r"\boxed{{{e}}}",
}
_FRACTIONS = {"lin": "{num}/{den}", "skw": "{num}/{den}", "noBar": r"{{{num} \atop {den}}}"}
_OPERATORS = dict(
    zip("∑∏∐∫∬∭∮⋃⋂⋀⋁", ("sum prod coprod int iint iiint oint bigcup bigcap bigwedge bigvee").split(), strict=True)  # noqa: SIM905
)
_ACCENTS = {
    "\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "\u0307": "dot", "\u0308": "ddot",
    "\u030c": "check", "\u20d7": "vec", "\u20d1": "vec", "⏟": "underbrace", "⏞": "overbrace",
}  # fmt: skip
_BRACKETS = {"begChr": "(", "sepChr": "|", "endChr": ")"}
_FUNCTION = re.compile(r"(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan|cot)h|cot|sec|csc|log|l[gn]|exp|lim|max|min|det")
_SPECIAL = re.compile(r"[{}%#$]")
_ONE_SIGN = re.compile(r"\\?\w+|.", re.ASCII)


class _Arguments(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return ""


def tex(element: Element) -> str:
    tag = element.tag
    if tag == "r":
        text = _SPECIAL.sub(r"\\\g<0>", "".join(part.text or "" for part in element.iter("t")))
        return f"\\{text} " if _FUNCTION.fullmatch(text) else text
    if tag.endswith("Pr") or tag in ("del", "moveFrom"):
        return ""
    children = [(child.tag, tex(child)) for child in element]
    parts = _Arguments((name, text.strip()) for name, text in children)
    parts["base"] = parts["e"] if _ONE_SIGN.fullmatch(parts["e"]) else f"{{{parts['e']}}}"
    if layout := _LAYOUTS.get(tag) or _layout(element, parts):
        return layout.format_map(parts)
    return _joined(element, [text for name, text in children if not name.endswith("Pr")])


def _layout(element: Element, parts: _Arguments) -> str:
    """The layouts that depend on an element's properties."""
    match element.tag:
        case "f":
            return _FRACTIONS.get(value(element, "fPr/type"), r"\frac{{{num}}}{{{den}}}")
        case "rad":
            return r"\sqrt[{deg}]{{{e}}}" if parts["deg"] and not has_flag(element, "*/degHide") else r"\sqrt{{{e}}}"
        case "nary":
            sign = value(element, "naryPr/chr", "∫")
            parts["sign"] = f"\\{_OPERATORS[sign]}" if sign in _OPERATORS else sign
            return "{sign}" + "_{{{sub}}}" * bool(parts["sub"]) + "^{{{sup}}}" * bool(parts["sup"]) + " {e}"
        case "acc" | "groupChr":
            parts["sign"] = value(element, "*/chr", "\u0302" if element.tag == "acc" else "⏟")
            parts["name"] = _ACCENTS.get(parts["sign"], "")
            return r"\{name}{{{e}}}" if parts["name"] else r"\overset{{{sign}}}{{{e}}}"
        case "bar":
            return r"\overline{{{e}}}" if value(element, "barPr/pos") == "top" else r"\underline{{{e}}}"
    return ""


def _joined(element: Element, parts: list[str]) -> str:
    match element.tag:
        case "d":
            signs = (
                value(element, f"dPr/{name}Chr", sign) for name, sign in (("beg", "("), ("sep", "|"), ("end", ")"))
            )
            left, between, right = (_SPECIAL.sub(r"\\\g<0>", sign) for sign in signs)
            return rf"\left{left or '.'}{between.join(parts)}\right{right or '.'}"
        case "m" | "eqArr":
            kind = "matrix" if element.tag == "m" else "aligned"
            return rf"\begin{{{kind}}}" + r" \\ ".join(parts) + rf"\end{{{kind}}}"
        case "mr":
            return " & ".join(parts)
        case "oMathPara":
            return r" \\ ".join(parts)
    return "".join(parts)
