"""What a check finds."""

from typing import NamedTuple


class Problem(NamedTuple):
    """`reason` is a stable name, which is also a metric and a line of the retry prompt. `detail` quotes the fault."""

    reason: str
    detail: str
