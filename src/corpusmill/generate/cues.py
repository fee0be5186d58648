"""Searches for rare phrases. A regex of many branches tries each of them at every character, ten times slower."""

import re

from ahocorasick_rs import AhoCorasick, Implementation


class CuedPattern:
    """Each cue is a literal, and stands with the regex that is tried in a text that holds it."""

    def __init__(self, *phrases: str, cued: dict[str, str]) -> None:
        """`phrases` are literals that match as they are."""
        self._patterns = {phrase: re.escape(phrase) for phrase in phrases} | cued  # most are never compiled
        self._always = [""] if "" in self._patterns else []  # every text holds the empty cue
        self._cues = AhoCorasick(list(filter(None, self._patterns)), implementation=Implementation.DFA)

    def search(self, text: str) -> bool:
        if cues := self._cues.find_matches_as_strings(text, True) + self._always:  # with overlapping ones
            for cue in set(cues):
                if re.search(self._patterns[cue], text):
                    return True
        return False
