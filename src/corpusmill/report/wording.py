"""The page's own words. wording.toml gives each as `[English, Chinese]`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, get_args

from corpusmill.core.metrics import flatten
from corpusmill.report.markup import name
from corpusmill.report.params import Language


@cache
def phrases(package: str) -> dict[str, Any]:
    return flatten(tomllib.loads(files(package).joinpath("wording.toml").read_text("utf-8")))


class Words:
    """`words("drops.title")`. Another package may add phrases of its own."""

    def __init__(self, language: Language, *packages: str) -> None:
        self.language, column = language, get_args(Language).index(language)
        tables = map(phrases, ("corpusmill.report", *packages))
        self._phrases: dict[str, str] = {key: pair[column] for table in tables for key, pair in table.items()}

    def __call__(self, key: str, **values: object) -> str:
        return self._phrases[key].format(**values)

    def label(self, group: str, key: str, default: str | None = None) -> str:
        """A name that comes from the data, translated if it is one of ours."""
        return self._phrases.get(f"{group}.{key}", name(key) if default is None else default)
