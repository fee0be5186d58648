"""What `validate` counts as short, long or nearly leaked."""

from corpusmill.core import Count, Params, Positive, Share


class ValidateParams(Params, frozen=True):
    short_chars: Count = 50
    long_chars: Positive = 4000
    near_leak_share: Share = 0.8
    examples: Count = 20
