"""Checks of generated text against its source."""

from corpusmill.generate.check.article import check_answer, check_article
from corpusmill.generate.check.grounding import CheckModel, check_grounding
from corpusmill.generate.check.problem import Problem

__all__ = ["CheckModel", "Problem", "check_answer", "check_article", "check_grounding"]
