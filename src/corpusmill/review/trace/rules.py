"""The rules of `filter`, run again on one document: the ledger has only the first that drops it, and no pass."""

from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import msgspec
from msgspec.structs import replace

from corpusmill.core import CorpusmillError, Drop, Record
from corpusmill.filter import FilterParams, load_lists
from corpusmill.filter.document import Document, Finding
from corpusmill.filter.lists import Lists
from corpusmill.filter.rules import RULES
from corpusmill.review.tables import Row
from corpusmill.review.trace.remedies import Limits, remedy
from corpusmill.review.version import Version

_LISTS = "data/lists/filter"
_NEAREST = 2
_WORTH_SAYING = 0.1  # of a limit


def rule_facts(version: Version, document: Row, reason: str) -> list[str]:
    """For a kept document, the limits that it came nearest to. For a dropped one, the other rules that it breaks.

    Nothing is said if the installed code no longer gives the `reason` that the version has, which is "" for a pass.
    """
    try:
        params = msgspec.convert(version.stage_params("filter").get("filter", {}), FilterParams)
        lists = _lists(version, params)
    except (msgspec.ValidationError, CorpusmillError):
        return []
    params, limits = params.for_source(document.source), Limits(version, "filter", document.source)
    broken = _findings(document, params, lists)
    if next(iter(broken), "") != reason:
        return []
    if reason:
        return [_next_rule(name, finding, limits) for name, finding in list(broken.items())[1:]]
    shares = {name: own for name in params.__struct_fields__ if hasattr(own := getattr(params, name), "max_share")}
    strict = replace(params, **{name: replace(own, max_share=0) for name, own in shares.items()})
    values = {name: finding.value for name, finding in _findings(document, strict, lists).items() if name in shares}
    nearness = {name: value / shares[name].max_share for name, value in values.items()}
    nearest = sorted((name for name in nearness if nearness[name] >= _WORTH_SAYING), key=lambda name: -nearness[name])
    return [f"{name} {values[name]:.2f} ({limits.say(f'filter.{name}.max_share')})" for name in nearest[:_NEAREST]]


def _lists(version: Version, params: FilterParams) -> Lists:
    with TemporaryDirectory() as scratch:
        for name in version.files(_LISTS):
            if PurePosixPath(name).parent.as_posix() == _LISTS:
                Path(scratch, PurePosixPath(name).name).symlink_to(version.path(name).absolute())
        return load_lists(scratch, params)


def _findings(row: Row, params: FilterParams, lists: Lists) -> dict[str, Finding]:
    document = Document(Record(row.id, row.text, dict(row.metadata), row.spans), lists)
    rules = (rule for rule in RULES if getattr(params, rule.__name__).enabled)
    return {rule.__name__: finding for rule in rules if (finding := rule(document, params))}


def _next_rule(name: str, finding: Finding, limits: Limits) -> str:
    value, param = round(finding.value, 4), limits.name(f"filter.{finding.param}")
    drop = Drop("", "", name, {"value": value, "limit": finding.limit, "param": param, **finding.more})
    return f"{name} would drop it too: {value} against the limit {finding.limit}; {remedy(drop)}"
