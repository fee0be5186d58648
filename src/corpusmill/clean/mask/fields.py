"""Front matter and a record's other columns, where a key is the label of its values."""

from collections.abc import Callable
from typing import Any

_VAGUE_KEYS = {"value", "number", "no", "home", "work", "office", "primary", "main", "full", "text", "detail"}
_MAX_LABEL_CHARS = 40

Clean = Callable[[str, str], str]


def clean_fields(value: Any, clean: Clean, label: str = "") -> Any:
    """`clean(text, label)` is given every key and value. A number that is masked becomes text."""
    match value:
        case dict():
            cleaned: dict[str, Any] = {}
            repeats: dict[str, int] = {}
            for key, item in value.items():
                name = first = clean(str(key), "")
                while name in cleaned:  # two phone numbers as keys get the same mask
                    repeats[first] = repeats.get(first, 1) + 1
                    name = f"{first} ({repeats[first]})"
                is_vague = label and first.lower() in _VAGUE_KEYS
                cleaned[name] = clean_fields(item, clean, label if is_vague else first[-_MAX_LABEL_CHARS:])
            return cleaned
        case list() | tuple():
            return [clean_fields(item, clean, label) for item in value]
        case str():
            return clean(value, label)
        case int() | float() if not isinstance(value, bool):
            digits = str(value).removesuffix(".0")  # a column with gaps turns whole numbers into floats
            masked = clean(digits, label)
            return value if masked == digits else masked
    return value
