"""Masking for all that is shown. Outputs are masked already, but an old version may be masked less than a new one."""

from collections import Counter
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from corpusmill.clean.mask import MaskParams, mask_text
from corpusmill.core import UsageError, load_params
from corpusmill.core.project import PARAMS_FILE
from corpusmill.review.result import Factor
from corpusmill.review.version import Version

HIDDEN = "(not shown)"
_PRIVATE_PARAMS = ("clean.mask.patterns", "clean.mask.allow")  # they spell out the very data that is masked
_IDS = ("id", "twin", "document", "chunk", "sample", "original")  # which can be all digits, and so look like a card


def mask_params(version: Version) -> MaskParams:
    """Those that the version was built with."""
    values = version.stage_params("clean").get("clean", {}).get("mask") or {}
    return msgspec.convert({key: values[key] for key in MaskParams.__struct_fields__ if key in values}, MaskParams)


class Screen:
    """Masks whatever any of the versions, or the present params.yaml, would mask."""

    def __init__(self, *versions: Version) -> None:
        masks = [mask_params(version) for version in versions if "clean" in version.stages]
        with suppress(UsageError, msgspec.ValidationError):
            present = load_params("clean", dict[str, Any], versions[0].project / PARAMS_FILE)
            masks.append(msgspec.convert(present.get("mask") or {}, MaskParams))
        self._masks = [mask for place, mask in enumerate(masks) if mask not in masks[:place]] or [MaskParams()]
        self._names: dict[str, str] = {}

    def text(self, text: str) -> str:
        for params in self._masks:
            text = mask_text(text, params, Counter())
        return text

    def name(self, name: str) -> str:
        if name not in self._names:
            self._names[name] = self.text(name)
        return self._names[name]

    def value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.name(str(k)): item if k in _IDS else self.value(item) for k, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(item) for item in value]
        if isinstance(value, bool | float | None):
            return value
        masked = self.text(str(value))
        return value if isinstance(value, int) and masked == str(value) else masked

    def factor(self, factor: Factor) -> Factor:
        if factor.name.startswith(_PRIVATE_PARAMS):
            return replace(factor, old=factor.old and HIDDEN, new=factor.new and HIDDEN)
        return Factor(factor.kind, self.name(factor.name), self.value(factor.old), self.value(factor.new))
