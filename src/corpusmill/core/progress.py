"""Messages and progress, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
_QUIET_SECONDS = 1.0
_LINE_SECONDS = 10.0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def progress(items: Iterable[Item], label: str, total: int) -> Iterator[Item]:
    """Pass `items` through, with a bar on a terminal and an occasional plain line elsewhere."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        yield from tqdm(items, desc=label, total=total, delay=_QUIET_SECONDS, leave=False)
        return
    due = time.monotonic() + _LINE_SECONDS / 2
    for done, item in enumerate(items, 1):
        if time.monotonic() >= due:
            say(f"{label}: {done:,} of {total:,} ({done / total:.0%})")
            due = time.monotonic() + _LINE_SECONDS
        yield item
