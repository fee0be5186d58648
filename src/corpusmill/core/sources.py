"""What the user says of each source: how far to trust it, and what it is about."""

from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from corpusmill.core.params import Params, Share
from corpusmill.core.text import matches_source


class SourceRule(Params, frozen=True):
    match: str
    trust: Share | None = None
    domain: str = ""
    scenario: str = ""


class SourceFacts(NamedTuple):
    trust: float
    domain: str
    scenario: str


class Sources(Params, frozen=True):
    default_trust: Share = 0.6
    rules: tuple[SourceRule, ...] = ()

    def describe(self, source: str) -> SourceFacts:
        """By the first rule that matches. The domain defaults to the top folder, the scenario to the domain."""
        rule = next((rule for rule in self.rules if matches_source(source, rule.match)), SourceRule("*"))
        domain = rule.domain or top_folder(source)
        return SourceFacts(self.default_trust if rule.trust is None else rule.trust, domain, rule.scenario or domain)


def top_folder(source: str) -> str:
    """The name that a source is grouped under in metrics."""
    folder, slash, _ = source.partition("/")
    return folder if slash else "root"


@lru_cache(16)  # the records of a file come together
def file_stem(path: str) -> str:
    return PurePosixPath(path).stem
