"""Each section is a function of the facts and the page's words."""

from corpusmill.report.facts import Facts
from corpusmill.report.layout import Section
from corpusmill.report.sections.coverage import coverage
from corpusmill.report.sections.distributions import distributions
from corpusmill.report.sections.drops import drops
from corpusmill.report.sections.duplicates import duplicates
from corpusmill.report.sections.funnel import funnel
from corpusmill.report.sections.masks import masks
from corpusmill.report.sections.profile import profile
from corpusmill.report.sections.wiki import wiki
from corpusmill.report.wording import Words


def data_sections(facts: Facts, words: Words) -> list[Section]:
    return [make(facts, words) for make in (funnel, drops, distributions, duplicates, masks, profile, coverage, wiki)]
