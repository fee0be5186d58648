"""A switch and limits for each rule, under the rule's name."""

from typing import Annotated, Any

from msgspec import Meta, field

from corpusmill.core import Count, Params, Positive, Share, SourceParams

LanguageCode = Annotated[str, Meta(pattern="^[a-z]{2,3}$")]


class Switch(Params, frozen=True):
    enabled: bool = True


class TooLong(Switch, frozen=True):
    max_chars: Positive = 50_000_000


class FewSentences(Switch, frozen=True):
    min_sentences: Count = 3
    formats: tuple[str, ...] = ("html", "htm", "warc", "wet")


class Garbled(Switch, frozen=True):
    max_share: Share = 0.2


class Symbols(Switch, frozen=True):
    max_share: Share = 0.4


class Repetition(Switch, frozen=True):
    max_share: Share = 0.6


class KeywordStuffing(Switch, frozen=True):
    max_share: Share = 0.45


class Advert(Switch, frozen=True):
    max_share: Share = 0.4


class Menu(Switch, frozen=True):
    max_share: Share = 0.3


class SensitiveWords(Switch, frozen=True):
    max_per_1000_chars: Annotated[float, Meta(ge=0)] = 1.0


class Language(Switch, frozen=True):
    keep: Annotated[tuple[LanguageCode, ...], Meta(min_length=1)] = ("zh", "en")
    min_share: Share = 0.3
    remove_paragraphs: bool = True


class MachineText(Switch, frozen=True):
    enabled: bool = False
    max_probability: Share = 0.8


def _collected_pages() -> dict[str, dict[str, Any]]:
    return {"collected": {"min_chars": 500, "too_long": {"max_chars": 500_000}}}


class FilterParams(SourceParams, frozen=True):
    min_chars: Count = 30
    boilerplate: Switch = field(default_factory=Switch)
    too_short: Switch = field(default_factory=Switch)
    too_long: TooLong = field(default_factory=TooLong)
    blocked_words: Switch = field(default_factory=Switch)
    sensitive_words: SensitiveWords = field(default_factory=SensitiveWords)
    garbled: Garbled = field(default_factory=Garbled)
    symbols: Symbols = field(default_factory=Symbols)
    language: Language = field(default_factory=Language)
    advert: Advert = field(default_factory=Advert)
    menu: Menu = field(default_factory=Menu)
    repetition: Repetition = field(default_factory=Repetition)
    keyword_stuffing: KeywordStuffing = field(default_factory=KeywordStuffing)
    few_sentences: FewSentences = field(default_factory=FewSentences)
    machine_text: MachineText = field(default_factory=MachineText)
    by_source: dict[str, dict[str, Any]] = field(default_factory=_collected_pages)
