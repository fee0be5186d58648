"""Word's styles, and the automatic numbers that paragraphs get."""

import re
from collections import defaultdict
from typing import NamedTuple
from xml.etree.ElementTree import Element

from corpusmill.readers.office.numerals import numeral
from corpusmill.readers.office.parts import Part, has_flag, is_on, value, whole

Settings = dict[str, str]  # by property, such as "sz" or "numId"

_PATHS = ("pPr/outlineLvl", "pPr/numPr/numId", "pPr/numPr/ilvl", "pPr/jc")
_RUN_PROPERTIES = ("sz", "b", "vanish", "vertAlign")
_COUNTER = re.compile(r"%([1-9])")
_LEVELS = 9


def paragraph_settings(holder: Element) -> Settings:
    """What a paragraph or a style sets itself."""
    return {found.tag: found.get("val", "") for path in _PATHS if (found := holder.find(path)) is not None}


def run_settings(holder: Element) -> Settings:
    settings = {}
    for entry in holder.iterfind("rPr/*"):
        if entry.tag in _RUN_PROPERTIES:
            settings[entry.tag] = entry.get("val", "1")
        elif entry.tag == "rFonts" and (font := entry.get("asciiTheme") or entry.get("ascii")):
            settings["font"] = font
    return settings


class Styles:
    def __init__(self, part: Part | None) -> None:
        root = part.root if part else Element("styles")
        self._styles = {style.get("styleId", ""): style for style in root.iter("style")}
        self._known: dict[str, Settings] = {}
        defaults = (key for key, style in self._styles.items() if is_on(style.get("default")))
        self._normal = next((key for key in defaults if self._styles[key].get("type") == "paragraph"), "")
        self._base = next(map(run_settings, root.iter("rPrDefault")), {})

    def of_paragraph(self, paragraph: Element) -> Settings:
        key = value(paragraph, "pPr/pStyle", self._normal)
        return self._base | {"id": key, "name": key.lower()} | self.settings(key) | paragraph_settings(paragraph)

    def settings(self, key: str) -> Settings:
        """With all that the style inherits."""
        if key in self._styles and key not in self._known:
            self._known[key] = {}  # ends a circle of styles that are based on each other
            style = self._styles[key]
            own = {"name": value(style, "name").lower()} | paragraph_settings(style) | run_settings(style)
            self._known[key] = self.settings(value(style, "basedOn")) | own
        return self._known.get(key, {})


class Number(NamedTuple):
    label: str  # "" for a bullet
    depth: tuple[int, int]  # the level, and its indent


class Numbering:
    """Lists that share a definition count on from each other, unless one says that it starts anew."""

    def __init__(self, part: Part | None) -> None:
        root = part.root if part else Element("numbering")
        self._lists = {entry.get("numId"): entry for entry in root.iterfind("num")}
        self._definitions = {entry.get("abstractNumId", ""): entry for entry in root.iterfind("abstractNum")}
        self._owners = {value(entry, "styleLink"): key for key, entry in self._definitions.items()}
        self._counters: dict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def advance(self, settings: Settings) -> Number | None:
        """The number of the next paragraph, which has these settings."""
        key = settings.get("numId", "")
        if (entry := self._lists.get(key)) is None:
            return None
        definition = value(entry, "abstractNumId")
        definition = self._owners.get(value(self._definitions.get(definition), "numStyleLink", "\0"), definition)
        own = self._definitions.get(definition, Element("abstractNum"))
        levels = {whole(level.get("ilvl")): level for level in (*own.iter("lvl"), *entry.iter("lvl"))}
        linked = (depth for depth, level in levels.items() if value(level, "pStyle", "\0") == settings["id"])
        depth = whole(settings.get("ilvl"), next(linked, 0))
        if (level := levels.get(depth)) is None or depth not in range(_LEVELS):
            return None
        starts = {at: whole(value(levels.get(at), "start"), 1) for at in range(_LEVELS)}
        counters = self._counters[definition]
        for override in entry.iterfind("lvlOverride[startOverride]"):
            starts[at := whole(override.get("ilvl"))] = whole(value(override, "startOverride"), 1)
            if at <= depth and (key, at) not in self._begun:
                self._begun.add((key, at))
                counters.pop(at, None)
        _count(counters, depth, starts, levels)
        label = _label(level, levels, starts | counters)
        return None if label is None else Number(label, (depth, whole(value(level, "pPr/ind", attribute="left"))))


def _count(counters: dict[int, int], depth: int, starts: dict[int, int], levels: dict[int, Element]) -> None:
    counters[depth] = counters[depth] + 1 if depth in counters else starts[depth]
    for at in range(_LEVELS):
        if at < depth:
            counters.setdefault(at, starts[at])
        elif at > depth and depth < whole(value(levels.get(at), "lvlRestart"), at):
            counters.pop(at, None)


def _label(level: Element, levels: dict[int, Element], counters: dict[int, int]) -> str | None:
    """None where the level shows nothing."""
    if value(level, ".//numFmt") == "bullet":
        return ""

    def spell(counter: re.Match[str]) -> str:
        at = int(counter[1]) - 1
        return numeral(counters[at], "decimal" if has_flag(level, "isLgl") else value(levels.get(at), ".//numFmt"))

    return _COUNTER.sub(spell, value(level, "lvlText")).strip() or None
