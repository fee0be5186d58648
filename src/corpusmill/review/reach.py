"""What each param and input can do to a record, so that changes made together get their own effects."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache

import msgspec

from corpusmill.core import Drop
from corpusmill.core.sources import SourceFacts, Sources
from corpusmill.review.factors import Settings
from corpusmill.review.result import Factor

_QUALITY = "quality rating grade low_quality low_density"
_BY_MODEL = "qa model_grade low_model_grade failed_check no_sample method"

# For each stage, by the first pattern that fits its name: the ledger reasons that a factor can give, the fields
# that it can change and the kinds of sample that it can make. `rows` stands for rows made or unmade with no ledger
# row. A factor that is not listed can do anything; one with an empty list is named only when nothing else explains.
_REACH: dict[str, dict[str, str]] = {
    "clean": {
        "clean.mask.*": "masks source member key",
        "clean.normalise.*": "text title",
        "data/lists/glossary.csv": "text title",
        "clean.read.ocr": "text rows needs_ocr",
        "clean.read.max_seconds": "timeout",
        "clean.read.max_*": "too_large too_deep",
        "clean.read.*_fields": "text fields rows no_text",
    },
    "filter": {
        "filter.min_chars": "too_short",
        "filter.boilerplate.*": "removed_lines",
        "*/boilerplate_lines.txt": "removed_lines",
        "filter.language.remove_paragraphs": "removed_lines languages",
        "filter.language.*": "language removed_lines languages",
        "*/advert_words.txt": "advert",
        "*/blocked_words.txt": "blocked_words",
        "*/sensitive_words.txt": "sensitive_words",
        "*/machine_text.jsonl": "machine_text",
    },
    "dedup": {
        "dedup.paragraphs.*": "removed_paragraphs",
        "dedup.evaluation.*": "in_evaluation",
        "dedup.*": "near_duplicate in_reference",
        "data/exclude/evaluation*": "in_evaluation",
        "data/exclude/reference*": "in_reference",
        "data/exclude": "in_evaluation in_reference",
        "sources.*": "duplicate near_duplicate removed_paragraphs",
        "clean.*": "",
    },
    "chunk": {"chunk.references": "stamps", "markers.id": "stamps", "markers.ref": "stamps"},
    "score": {
        "score.min_score": "low_quality",
        "score.min_density": "low_density",
        "score.perplexity.model": "quality low_perplexity high_perplexity",
        "score.perplexity.*": "low_perplexity high_perplexity",
        "score.grade_?": "grade",
        "score.easy_below": "difficulty_band",
        "score.hard_above": "difficulty_band",
        "score.classifier.*": "quality low_quality",
        "sources.*": "trust_score domain scenario",
        "data/lists/keywords.txt": "domain_weight",
        "data/labels*": _QUALITY,
        "checker.*": _QUALITY,
        "markers.*": "",
    },
    "wiki": {
        "wiki.kinds": "rows",
        "wiki.sources": "rows",
        "wiki.title": "",
        "wiki.max_file_chars": "",
        "data/reviews*": "text title method rejected_in_review sent_back",
        "*": "text title method",
    },
    "samples": {
        "samples.text_grades": "text_sample no_sample",
        "samples.qa_grades": "qa no_sample",
        "samples.continuation_grades": "continuation no_sample",
        "samples.dialogue_grades": "dialogue no_sample",
        "samples.max_answer_chars": "long_answer",
        "samples.question_similarity": "same_question",
        "samples.approved_only": "unreviewed",
        "samples.min_model_grade": "model_grade low_model_grade",
        "samples.augment": "qa",
        "data/reviews*": "edited rejected_in_review sent_back unreviewed qa",
        "llm.*": _BY_MODEL,
        "prompts/*": _BY_MODEL,
        "markers.*": "",
    },
    "dataset": {
        "dataset.format": "form",
        "dataset.system": "system",
        "dataset.wiki": "page",
        "dataset.exclude_kinds": "excluded_kind",
        "dataset.exclude_sources": "excluded_source",
        "dataset.end_tokens": "text",
        "dataset.split.*": "split rows in_training not_in_mix",
        "dataset.mix.*": "rows not_in_mix",
        "dataset.parquet": "",
        "dataset.coverage.*": "",
        "sources.*": "trust_score domain scenario",
        "chunk.*": "page page_text",
        "markers.*": "page page_text",
    },
}


@cache
def _reach(stage: str, name: str) -> frozenset[str] | None:
    for pattern, aspects in _REACH.get(stage, {}).items():
        if fnmatchcase(name, pattern):
            return frozenset(aspects.split())
    return frozenset(name.split(".")[1:2]) if stage == "filter" and name.startswith("filter.") else None


class Suspects:
    """Picks from one stage's differences those that can explain what happened to one record."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.code = [factor for factor in settings.inputs if factor.kind == "code"]
        self._sources: list[Sources] = []
        with suppress(msgspec.ValidationError):  # another release may have had other fields
            self._sources = [msgspec.convert(own.get("sources") or {}, Sources) for own in settings.params]
        self._uses_model = any(own.get("llm", {}).get("backend", "none") != "none" for own in settings.params)

    def of(self, source: str, aspects: Collection[str], others: Iterable[str] = ()) -> list[Factor]:
        """`others` are sources whose trust bears on this one."""
        return [
            factor
            for name, factor in self._possible(source, others)
            if aspects and ((reach := _reach(self.settings.stage, name)) is None or not reach.isdisjoint(aspects))
        ]

    def of_drop(self, drop: Drop, is_new: bool, aspects: Collection[str] = ()) -> tuple[list[Factor], bool]:
        """What can have made or unmade a ledger row, and whether a moved limit is known to have done it."""
        found = self.of(drop.source, {drop.reason, *aspects}, filter(None, [drop.detail.get("twin_source")]))
        limits = [factor for factor in found if _is_limit(factor, drop)]
        # `dedup` has one similarity for long records and one for short ones, and no by_source.
        own = [factor for factor in limits if self.settings.stage != "dedup" or factor.name == drop.detail["param"]]
        crossed = [factor for factor in own if _crosses(drop, factor.old if is_new else factor.new)]
        return [factor for factor in found if factor in crossed or factor not in limits], bool(crossed)

    def last_resort(self, source: str) -> list[Factor]:
        """With lines taken out, a document can fall to any rule of `filter`."""
        factors = self.of(source, {"removed_lines"}) if self.settings.stage == "filter" else []
        return factors + self.code or [factor for _, factor in self._possible(source, ())]

    def _possible(self, source: str, others: Iterable[str]) -> list[tuple[str, Factor]]:
        sources = [source, *others]
        return [
            (name, factor)
            for name, factor in self.settings.for_source(source)
            if factor.kind != "code"
            and (self._uses_model or not name.startswith(("llm.", "prompts/", "wiki.part_chars")))
            and (not name.startswith("sources.") or any(map(self._described_anew, sources)))
        ]

    def _described_anew(self, source: str) -> bool:
        facts: list[SourceFacts] = [sources.describe(source) for sources in self._sources]
        return not facts or (
            facts[0].trust != facts[1].trust if self.settings.stage == "dedup" else len(set(facts)) > 1
        )


def _is_limit(factor: Factor, drop: Drop) -> bool:
    """Whether a factor is a number of the sort that the ledger row measures against."""
    same_name = factor.name.rpartition(".")[2] == str(drop.detail.get("param")).rpartition(".")[2]
    numbers = (factor.old, factor.new, measured(drop), drop.detail.get("limit"))
    return same_name and all(isinstance(one, int | float) and not isinstance(one, bool) for one in numbers)


def measured(drop: Drop) -> float | None:
    value: float | None = drop.detail.get("value", drop.detail.get("similarity"))
    return value


def _crosses(drop: Drop, other_limit: float) -> bool:
    """Whether the measured value would have passed under the other version's limit."""
    value, limit = measured(drop) or 0, drop.detail["limit"]
    if limit not in (other_limit, value) and (other_limit > limit) != (value > limit):
        return False
    if "twin" in drop.detail:  # a copy is dropped at its limit too
        return bool(value < other_limit)
    return bool(min(limit, other_limit) <= value <= max(limit, other_limit))
