"""What the corpus is made of, and what it talks about."""

from collections.abc import Iterable, Mapping
from typing import Any

from corpusmill.report.charts import histogram
from corpusmill.report.facts import Facts
from corpusmill.report.figures import bin_label, compact, number, percent
from corpusmill.report.layout import Section, badge, card, cards, note, table, tiles
from corpusmill.report.markup import Content, Html, clip, code, tag
from corpusmill.report.sampling import largest
from corpusmill.report.wording import Words

_CHIPS = 24
_FOLDERS = 25
_FOLDER_KEYWORDS = 6
_WORD_CHARS = 24


def profile(facts: Facts, words: Words) -> Section:
    corpus = facts.profile["corpus"]

    def health(key: str) -> Content:
        is_usual = corpus["healthy"][key]
        return badge(words("profile.usual" if is_usual else "profile.unusual"), "passed" if is_usual else "warned")

    def chips(key: str, counts: Iterable[tuple[str, int]]) -> Html:
        items = [tag("li", clip(word, _WORD_CHARS), tag("small", compact(count))) for word, count in counts]
        listed = tag("ul.chips", items[:_CHIPS]) if items else note(words("nothing"))
        return card(words(f"profile.{key}"), listed, note=words(f"profile.{key}_note"))

    figures = tiles(
        [
            *((words(f"profile.{key}"), number(corpus[key]), "") for key in ("chars", "words", "sentences")),
            (words("profile.sentence_words"), number(corpus["mean_sentence_words"]), health("sentence_length")),
            (words("profile.symbols"), percent(corpus["symbol_share"]), health("symbol_share")),
        ]
    )
    sentences = histogram([(bin_label(name), count) for name, count in corpus["sentence_words"]])
    lists = cards(
        chips("keywords", ((one["word"], one["count"]) for one in corpus["keywords"])),
        chips("new_words", ((one["word"], one["count"]) for one in facts.profile["new_words"])),
        card(words("profile.sentence_length"), sentences, note=words("profile.sentence_length_note")),
        _folders(facts.profile["sources"], words),
    )
    return Section("profile", (figures, lists))


def _folders(folders: Mapping[str, Any], words: Words) -> Html:
    def row(folder: str) -> list[Content]:
        own = folders[folder]
        keywords = " · ".join(clip(one["word"], _WORD_CHARS) for one in own["keywords"][:_FOLDER_KEYWORDS])
        figures = number(own["documents"]), compact(own["chars"]), f"{own['mean_sentence_words']:.1f}"
        return [code(folder), *figures, percent(own["symbol_share"]), percent(own["duplicate_share"]), keywords]

    named = largest({folder: own["chars"] for folder, own in folders.items()}, _FOLDERS)
    keys = ("documents", "chars", "sentence_words", "symbols", "copies", "keywords")
    listed = table([words("folder"), *(words(f"profile.{key}") for key in keys)], map(row, named), "tnnnnnt")
    rest = note(words("profile.more_folders")) if len(folders) > _FOLDERS else None
    return card(words("profile.by_folder"), listed, rest, wide=True)
