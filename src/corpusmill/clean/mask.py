"""Find personal data and put a mask in its place."""

import re
from collections import Counter

from corpusmill.core import Params

_MOBILE = re.compile(r"(?<![\d.])1[3-9]\d{9}(?!\d)")


class MaskParams(Params, frozen=True):
    pass


def mask_text(text: str, params: MaskParams, counts: Counter[str]) -> str:
    """Mask `text`, and add what was masked to `counts` by type."""
    text, counts_now = _MOBILE.subn("[PHONE_MASKED]", text)
    if counts_now:
        counts["phone"] += counts_now
    return text
