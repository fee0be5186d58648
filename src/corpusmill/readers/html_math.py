"""Formulas in HTML, as TeX."""

from bs4 import Tag

_LAYOUTS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msub": "{0}_{{{1}}}",
    "msup": "{0}^{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "munder": "{0}_{{{1}}}",
    "mover": "{0}^{{{1}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
}


def formula(element: Tag) -> tuple[str, bool]:
    """The TeX of a `<math>` element or of a MathJax script, and whether it stands on a line of its own."""
    if element.name == "script":
        return (element.string or "").strip(), "display" in element["type"]
    source = element.find("annotation", encoding="application/x-tex")
    tex = source.get_text() if source else str(element.get("alttext") or _tex(element))
    return tex.strip(), element.get("display") == "block"


def _tex(element: Tag) -> str:
    parts = [_tex(child) for child in element.children if isinstance(child, Tag)]
    if not parts:
        return element.get_text().strip()
    match element.name:
        case "semantics":
            return parts[0]
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mfenced":
            return f"{element.get('open', '(')}{','.join(parts)}{element.get('close', ')')}"
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr":
            return " & ".join(parts)
        case name if name in _LAYOUTS:
            return _LAYOUTS[name].format(*parts, "", "")
    return "".join(parts)
