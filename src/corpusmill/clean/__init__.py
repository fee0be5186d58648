"""Read any format, normalise it and mask personal data."""

from corpusmill.clean.build import clean_folders, preview
from corpusmill.clean.mask import MaskParams, mask_text
from corpusmill.clean.rules import CleanParams, Rules, load_rules

__all__ = ["CleanParams", "MaskParams", "Rules", "clean_folders", "load_rules", "mask_text", "preview"]
