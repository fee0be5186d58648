"""Searches for rare phrases. A regex of many branches tries each of them at every character, ten times slower."""

import re

from ahocorasick_rs import AhoCorasick, Implementation

_OTHER_CASES = {"i": "\u0130\u0131", "k": "\u212a", "s": "\u017f"}  # which `(?i)` also takes for these letters


def with_initials(initials: str, pattern: str) -> re.Pattern[str]:
    """`pattern`, tried only where one of `initials` stands, in either case. Every match must open with one."""
    cases = initials.upper() + "".join(_OTHER_CASES.get(initial, "") for initial in initials)
    return re.compile(f"(?=[{re.escape(initials + cases)}])(?:{pattern})")


class CuedPattern:
    """Each cue is a literal, and stands with the regex that is tried in a text that holds it."""

    def __init__(self, *phrases: str, cued: dict[str, str]) -> None:
        """`phrases` are literals that match as they are."""
        self._patterns = {phrase: re.escape(phrase) for phrase in phrases} | cued  # most are never compiled
        self._always = [""] if "" in self._patterns else []  # every text holds the empty cue
        self._cues = AhoCorasick(list(filter(None, self._patterns)), implementation=Implementation.DFA)

    def search(self, text: str) -> bool:
        cues = self._cues.find_matches_as_strings(text, True)  # with those that overlap
        if cues or self._always:
            for cue in {*cues, *self._always}:
                if re.search(self._patterns[cue], text):
                    return True
        return False
