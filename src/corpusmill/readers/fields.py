"""A record's fields, found by name however it is spelt."""

import re
from functools import lru_cache
from typing import Any
from unicodedata import normalize

Names = tuple[str, ...]

_SPELLING = re.compile(r"[\s_*:\ufeff\u200b-]+|(?<=.)\([^()]*\)")  # also a remark, as in 问题（必填）


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    return _SPELLING.sub("", normalize("NFKC", name)).casefold()


@lru_cache(maxsize=256)
def _plain_names(names: Names) -> Names:
    return tuple(map(plain_name, names))


def is_filled(value: Any) -> bool:
    return bool(value and not value.isspace()) if isinstance(value, str) else value not in (None, [], {})


class Fields:
    """What is taken is removed from `rest`."""

    def __init__(self, record: dict[str, Any]) -> None:
        self.rest = dict(record)
        self._filled = {plain_name(name): name for name, value in reversed(record.items()) if is_filled(value)}

    def find(self, names: Names, kinds: type | tuple[type, ...] = object) -> str | None:
        """The record's own spelling of the first of `names` that is filled with a value of `kinds`."""
        for wanted in _plain_names(names):
            if wanted in self._filled:
                name = self._filled[wanted]
                if name in self.rest and isinstance(self.rest[name], kinds):
                    return name
        return None

    def take(self, names: Names, kinds: type | tuple[type, ...] = object) -> Any:
        name = self.find(names, kinds)
        return None if name is None else self.rest.pop(name)

    def take_text(self, names: Names) -> str:
        value = self.take(names, (str, int, float))
        return "" if value is None else str(value).strip()
