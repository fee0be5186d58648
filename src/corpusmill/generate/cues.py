"""Searches for rare phrases. A regex of many branches tries each of them at every character, ten times slower."""

import re

from ahocorasick_rs import AhoCorasick, Implementation


class CuedPattern:
    """Each cue is a literal, and stands with the regex that is tried in a text that holds it."""

    def __init__(self, *phrases: str, cued: dict[str, str]) -> None:
        """`phrases` are literals that match as they are."""
        patterns = {phrase: re.escape(phrase) for phrase in phrases} | cued
        self._patterns = {cue: re.compile(pattern) for cue, pattern in patterns.items()}
        self._cues = AhoCorasick(list(patterns), implementation=Implementation.DFA)

    def is_in(self, text: str) -> bool:
        cues = self._cues.find_matches_as_strings(text, overlapping=True)
        return bool(cues) and any(self._patterns[cue].search(text) for cue in set(cues))
