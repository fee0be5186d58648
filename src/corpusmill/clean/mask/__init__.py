"""Find personal data and put a mask in its place."""

from corpusmill.clean.mask.masking import mask_text, mask_value
from corpusmill.clean.mask.params import MaskParams

__all__ = ["MaskParams", "mask_text", "mask_value"]
