"""Two versions on one page: what changed and why, and how far the text has drifted."""

from corpusmill.comparison.build import write_comparison

__all__ = ["write_comparison"]
