"""Find personal data and put a mask in its place."""

from corpusmill.clean.mask.masking import Masker, mask_text
from corpusmill.clean.mask.params import MaskParams

__all__ = ["MaskParams", "Masker", "mask_text"]
