"""The common templates that stand for words of a sentence. A dump's other templates are left out."""

import re

_FIRST = frozenset(
    "nowrap nobr small smaller big em strong var mvar math code kbd samp mono abbr sic ill iast ipa unicode vanchor "  # noqa: SIM905
    "flag flagcountry smallcaps sc angbr keypress tooltip val nts tl le ilh link-en".split()
)
_LAST = frozenset(("lang", "transl", "transliteration", "script", "color", "font", "rtl-lang"))
_SIGNS = {"ndash": "–", "snd": " – ", "spaced ndash": " – ", "mdash": "—", "nbsp": " ", "'": "'", "'s": "'s", "=": "="}
_RANGE_WORDS = frozenset(("-", "–", "to", "to(-)", "and", "and(-)", "or", "by", "x", "×", "+/-", "±"))
_UNITS = {"C": "°C", "F": "°F", "km2": "km²", "m2": "m²", "m3": "m³", "sqmi": "sq mi", "sqft": "sq ft"}
_DATE = re.compile(r"(?:birth|death|start|end) date(?: and age)?|dts")
_NUMBER = re.compile(r"[-−+]?[\d.,/]+")


def template_html(name: str, values: list[str], named: dict[str, str]) -> str:
    """`values` are the numbered arguments, already as HTML."""
    if name in ("quote", "blockquote", "cquote", "quotation"):
        return f"<blockquote>{named.get('text') or named.get('quote') or ''.join(values[:1])}</blockquote>"
    if name.startswith("formatnum:"):
        return name.partition(":")[2]
    return _with_values(name, values) if values and name not in _SIGNS else _SIGNS.get(name, "")


def _with_values(name: str, values: list[str]) -> str:
    if name in _FIRST or name.startswith(("lang-", "link-", "nihongo")):
        return values[0]
    if name in _LAST:
        return values[-1]
    if _DATE.fullmatch(name):
        return "-".join(values[:3])
    match name:
        case "convert" | "cvt":
            return _measure(values)
        case "frac" | "sfrac":
            return " ".join([*values[:-2], "/".join(values[-2:] if len(values) > 1 else ["1", *values])])
        case "sup" | "sub":
            return f"<{name}>{values[0]}</{name}>"
        case "chem" | "chem2":
            return "".join(values)
        case "tsl":
            return next(filter(None, reversed(values)), "")
    return {"as of": f"As of {values[0]}", "circa": f"c. {values[0]}", "bd": "－".join(values[::2])}.get(name, "")


def _measure(values: list[str]) -> str:
    """`5|to|8|km|mi` is 5 to 8 km, and `6|ft|2|in|m` is 6 ft 2 in."""
    end = 2
    while end + 1 < len(values) and (values[end - 1] in _RANGE_WORDS or _NUMBER.fullmatch(values[end])):
        end += 2
    return " ".join(_UNITS.get(value, value.removesuffix("(-)")) for value in values[:end])
