"""Numbers as people read them."""

import re

from corpusmill.core.metrics import share

_BIN = re.compile(r"(\d+)-(\d+|up)")


def number(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) or abs(value) >= 1000 else f"{value:.4g}"


def compact(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size * 0.9995:
            return f"{value / size:.3g}{suffix}"
    return number(value)


def percent(part: float, whole: float = 1) -> str:
    """Never 0% for something, or 100% for less than all."""
    value = 100 * share(part, whole)
    if 0 < value < 0.1:
        return "<0.1%"
    if 99.9 < value < 100:
        return ">99.9%"
    return f"{value:.0f}%" if value in (0, 100) else f"{value:.1f}%"


def bin_start(name: str) -> int:
    """Of a bin named as `100-299`, `1000-up` or `0200`."""
    return int(name.partition("-")[0])


def bin_label(name: str) -> str:
    """Bins are shown side by side, so each is named by where it starts."""
    return compact(bin_start(name)) + "+" * name.endswith("up") if _BIN.fullmatch(name) else name
