"""Read any format, normalise it and mask personal data."""

from corpusmill.clean.build import clean_folders, preview
from corpusmill.clean.rules import CleanParams, Rules, load_rules

__all__ = ["CleanParams", "Rules", "clean_folders", "load_rules", "preview"]
