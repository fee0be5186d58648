"""What would change a verdict."""

import math
from typing import Any

from corpusmill.core import Drop
from corpusmill.review.factors import params_for
from corpusmill.review.reach import measured
from corpusmill.review.version import Version

_REMEDIES = {
    "language": "add {language} to {param}",
    "blocked_words": "remove line {list_line} of data/lists/filter/blocked_words.txt",
    "duplicate": "an exact copy always goes; of two twins, the one with more trust in sources.rules stays",
    "in_reference": "remove {twin_source} from data/exclude",
    "removed_lines": "see filter.boilerplate.enabled, data/lists/filter/boilerplate_lines.txt and "
    "filter.language.remove_paragraphs",
    "removed_paragraphs": "another document has it too: see dedup.paragraphs",
    "no_content": "add text to the record",
    "rejected_in_review": "change its verdict in data/reviews",
    "sent_back": "it waits to be written again: set llm.backend, or change its verdict in data/reviews",
    "unreviewed": "accept it with `corpusmill review`, or set samples.approved_only to false",
    "long_answer": "raise samples.max_answer_chars",
    "same_question": "raise samples.question_similarity; the same words always count as the same question",
    "low_model_grade": "set samples.min_model_grade to {model_grade} or less",
    "no_sample": "add {grade} to samples.text_grades",
    "placeholder": "its answer holds a mask or a placeholder, which a model would learn to say: edit the source",
    "marker": "its text holds a marker, which a model would learn to say: edit the source, or rename it in markers",
    "failed_check": "the model's text does not follow from its source: try another llm.model, or edit prompts/",
    "excluded_kind": "remove {document_kind} from dataset.exclude_kinds",
    "excluded_source": "remove its pattern from dataset.exclude_sources",
    "low_quality_source": "score dropped every chunk of its document: ask about the document to see why",
    "not_in_mix": "change dataset.mix; with dataset.mix.method set to all, every record is in",
    "in_training": "training has the same text, so it can't be held out; dataset.split.seed picks other documents",
}
_ROUNDING = 0.0005  # a ledger's value has three decimals or more


class Limits:
    """The params that one stage applied to one source."""

    def __init__(self, version: Version, stage: str, source: str) -> None:
        self._params = params_for(version.stage_params(stage), source)

    def _find(self, dotted: str) -> tuple[str, Any]:
        return self._params.get(tuple(dotted.split(".")), (dotted, None))

    def name(self, dotted: str) -> str:
        """As the user must edit it, which may be under `by_source`."""
        return self._find(dotted)[0]

    def value(self, dotted: str) -> Any:
        return self._find(dotted)[1]

    def say(self, *params: str) -> str:
        values = ((name, str(value).replace("'", "")) for name, value in map(self._find, params) if value is not None)
        return ", ".join(f"{name} is {value}" for name, value in values)


def remedy(drop: Drop) -> str:
    """Empty where the ledger's own message says it."""
    if drop.reason in _REMEDIES:
        try:
            return _REMEDIES[drop.reason].format_map(drop.detail)
        except KeyError:  # another release wrote this row
            return ""
    value, limit, param = measured(drop), drop.detail.get("limit"), drop.detail.get("param")
    if value is None or limit is None or not param:
        return ""
    if "twin" in drop.detail:  # a copy is dropped at its limit too
        passing = round(value + 2 * _ROUNDING, 3)
        if drop.reason == "in_evaluation":
            return f"remove {drop.detail.get('twin_source')} from data/exclude" + (
                f", or set {param} to {passing} or more" if passing <= 1 else ""
            )
        return f"set {param} to {passing} or more" if passing <= 1 else "set dedup.method to exact"
    is_floor = "min" in param.rpartition(".")[2]
    return f"set {param} to {_passing(value, is_floor)} or {'less' if is_floor else 'more'}"


def _passing(value: float, is_floor: bool) -> float:
    """The nearest round limit that lets a rounded value through."""
    if isinstance(value, int) or value in (0, 1):
        return value
    if is_floor:
        return max(math.floor((value - _ROUNDING) * 100) / 100, 0)
    ceiling = math.ceil((value + _ROUNDING) * 100) / 100
    return min(ceiling, 1) if value < 1 else ceiling
