"""The rules in the order in which they are tried, and a shard's way through them."""

from collections.abc import Callable
from functools import cache

from corpusmill.core import Output, Record
from corpusmill.core.sources import top_folder
from corpusmill.core.text import matches_source
from corpusmill.filter.adverts import advert
from corpusmill.filter.boilerplate import boilerplate
from corpusmill.filter.classifier import machine_probability
from corpusmill.filter.document import Document, Finding, above
from corpusmill.filter.garbled import garbled, symbols
from corpusmill.filter.language import language
from corpusmill.filter.length import few_sentences, too_long, too_short
from corpusmill.filter.lists import Lists
from corpusmill.filter.menus import menu
from corpusmill.filter.params import FilterParams
from corpusmill.filter.repetition import repetition
from corpusmill.filter.stuffing import keyword_stuffing
from corpusmill.filter.words import blocked_words, sensitive_words

_DIGITS = 4


def machine_text(document: Document, params: FilterParams) -> Finding | None:
    """Prose that is like the texts that the user labelled as a machine's."""
    probability = machine_probability(document.prose, document.lists.machine_weights) if document.prose else 0.0
    return above(probability, params.machine_text.max_probability, "machine_text.max_probability")


# A function's name is its key in params.yaml, its ledger reason and its metric. The more telling cause comes first.
RULES: tuple[Callable[[Document, FilterParams], Finding | None], ...] = (
    too_long,
    blocked_words,
    sensitive_words,
    boilerplate,
    too_short,
    garbled,
    symbols,
    advert,
    menu,
    repetition,
    keyword_stuffing,
    language,
    few_sentences,
    machine_text,
)


def apply_rules(records: list[Record], params: FilterParams, lists: Lists) -> Output:
    params_for = cache(params.for_source)
    documents = [(Document(record, lists), params_for(record.source)) for record in records]
    verdicts: dict[Document, tuple[str, Finding]] = {}
    for rule in RULES:  # a rule at a time keeps its code and its tables in the processor's caches
        for document, own in documents:
            if document not in verdicts and getattr(own, rule.__name__).enabled and (finding := rule(document, own)):
                verdicts[document] = rule.__name__, finding
    output = Output()
    for record, (document, _) in zip(records, documents, strict=True):
        folder = top_folder(record.source)
        output.counts[f"in_by_folder/{folder}"] += 1
        output.counts[f"kept_by_folder/{folder}"] += document not in verdicts
        if document in verdicts:
            reason, finding = verdicts[document]
            value, param = round(finding.value, _DIGITS), _full_name(finding.param, params, record.source)
            output.drop(record, reason, value=value, limit=finding.limit, param=param, **finding.more)
        else:
            _keep(document, output)
    return output


def _keep(document: Document, output: Output) -> None:
    record, shares = document.record, document.languages
    main_language = next(iter(shares))
    record.metadata |= {"language": main_language, "kind": document.kind}
    if len(mixed := {code: round(part, 2) for code, part in shares.items() if part >= 0.05}) > 1:
        record.metadata["languages"] = mixed
    if document.removed:
        record.metadata["removed_lines"] = dict(document.removed)
    output.rows.append(record)
    output.counts[f"languages/{main_language}"] += 1
    output.counts[f"kinds/{document.kind}"] += 1
    for rule, count in document.removed.items():
        output.counts[f"removed_lines/{rule}"] += count


def _full_name(param: str, params: FilterParams, source: str) -> str:
    """The param as the user must edit it: under the last source pattern that sets it, if one does."""
    key, _, limit = param.partition(".")
    for pattern, values in reversed(params.by_source.items()):
        if matches_source(source, pattern) and key in values and (not limit or limit in values[key]):
            return f"filter.by_source.{pattern}.{param}"
    return f"filter.{param}"
