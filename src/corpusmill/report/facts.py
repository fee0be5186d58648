"""Everything that the page shows, gathered shard by shard from the project in the working folder."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from corpusmill.core import CorpusmillError, Drop, Stage, list_shards
from corpusmill.core.project import DATA_STAGES, LEDGER, METRICS
from corpusmill.core.shards import list_inner_shards
from corpusmill.report import shards
from corpusmill.report.failures import Failures, read_failures
from corpusmill.report.pairs import Sides, read_pair
from corpusmill.report.params import ReportParams
from corpusmill.report.sampling import Samples, in_turn, largest
from corpusmill.report.shards import Page, Quote

# What each stage with records writes, and whose records each stage's ledger names.
OUTPUTS = {
    "clean": "data/cleaned",
    "filter": "data/filtered",
    "dedup": "data/deduped",
    "chunk": "data/chunks",
    "score": "data/scored",
}
INPUTS = {"filter": "clean", "dedup": "filter", "score": "chunk", "wiki": "dedup"}
LEDGERS = ("collect", "clean", "filter", "dedup", "score", "wiki", "samples", "dataset")

MAX_EXAMPLES = 300
MAX_REASONS = 25  # of one stage
_MAX_PAIRS = 30
_COPIES = ("near_duplicate", "duplicate")

Item = TypeVar("Item")


@dataclass
class Reason:
    stage: str
    name: str
    folders: Counter[str]
    examples: list[Drop]


@dataclass
class Example:
    stage: str
    drop: Drop
    text: str = ""

    @property
    def origin(self) -> tuple[str, str]:
        """The stage that wrote the text, and its id there. A sample or a page is shown by what it was made from."""
        detail = self.drop.detail
        if self.stage in ("samples", "dataset"):
            is_page = detail.get("kind") == "page"
            return ("dedup", detail["document"]) if is_page else ("score", detail.get("chunk", self.drop.id))
        return INPUTS.get(self.stage, ""), self.drop.id


@dataclass
class Totals:
    chars: int = 0
    folders: Counter[str] = field(default_factory=Counter)
    ratings: Counter[int] = field(default_factory=Counter)
    places: dict[str, Path] = field(default_factory=dict)  # the shard of each record that was asked for


@dataclass
class Facts:
    metrics: dict[str, Any]  # by stage
    profile: dict[str, Any]
    totals: dict[str, Totals]  # by stage
    reasons: list[Reason]  # by stage, the commonest first
    examples: list[Example]
    pairs: list[tuple[Drop, Sides]]
    masks: Samples[Quote]
    pages: list[Page]
    failures: Failures

    def metric(self, dotted: str, default: Any = 0) -> Any:
        value: Any = self.metrics
        for key in dotted.split("."):
            if not isinstance(value, dict) or key not in value:
                return default
            value = value[key]
        return value

    def counts(self, dotted: str) -> dict[str, Any]:
        return dict(self.metric(dotted, {}))


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        raise CorpusmillError(f"{path} is missing: run `dvc repro` or `dvc pull`") from None
    except ValueError:
        raise CorpusmillError(f"{path} is not JSON, perhaps after a merge: run `dvc repro`") from None


def gather(stage: Stage[ReportParams], root: Path = Path()) -> Facts:
    seed, run = stage.params.seed, stage.executor.run
    metrics = {name: read_json(root / METRICS / f"{name}.json") for name in (*DATA_STAGES, "validate")}
    reasons = [reason for name in LEDGERS for reason in _read_reasons(stage, name, root / LEDGER / name)]
    examples = _choose_examples(reasons)
    copies = [
        reason.examples for name in _COPIES for reason in reasons if (reason.stage, reason.name) == ("dedup", name)
    ]
    paired = in_turn(copies, _MAX_PAIRS)

    wanted: defaultdict[str, set[str]] = defaultdict(set)
    for origin, record_id in (example.origin for example in examples):
        wanted[origin].add(record_id)
    wanted["filter"].update(record_id for drop in paired for record_id in (drop.id, drop.detail["twin"]))
    totals = {name: _survey(stage, root / folder, wanted[name]) for name, folder in OUTPUTS.items()}
    for name in OUTPUTS:
        _add_texts(stage, [example for example in examples if example.origin[0] == name], totals[name].places)

    masks = _merged(
        (found for _, found in stage.measure(shards.sample_masks, root / OUTPUTS["clean"], seed)), shards.MASK_EXAMPLES
    )
    page_jobs = [(shard, seed) for shard in list_inner_shards(root / "data/wiki/generated")]
    pages = _merged(run(shards.sample_pages, page_jobs), shards.PAGE_EXAMPLES)
    return Facts(
        metrics,
        read_json(root / "data/profile/profile.json"),
        totals,
        reasons,
        examples,
        _read_pairs(stage, paired, totals["filter"].places),
        masks,
        in_turn(map(pages.of, sorted(pages.groups)), min(stage.params.examples, shards.PAGE_EXAMPLES)),
        next(run(read_failures, [(root / "data/wiki/failed.jsonl", seed)])),
    )


def _merged(parts: Iterable[Samples[Item]], size: int) -> Samples[Item]:
    whole = Samples[Item](size)
    for part in parts:
        whole.merge(part)
    return whole


def _read_reasons(stage: Stage[ReportParams], name: str, folder: Path) -> list[Reason]:
    size = min(stage.params.examples, MAX_EXAMPLES)
    folders: defaultdict[str, Counter[str]] = defaultdict(Counter)
    examples = Samples[Drop](size)
    for ledger in stage.executor.run(shards.read_ledger, [(s, size, stage.params.seed) for s in list_shards(folder)]):
        examples.merge(ledger.examples)
        for reason, counts in ledger.folders.items():
            folders[reason].update(counts)
    order = largest({reason: counts.total() for reason, counts in folders.items()}, len(folders))
    return [Reason(name, reason, folders[reason], examples.of(reason)) for reason in order]


def _choose_examples(reasons: list[Reason]) -> list[Example]:
    listed = [reason for name in LEDGERS for reason in [one for one in reasons if one.stage == name][:MAX_REASONS]]
    return in_turn(([Example(reason.stage, drop) for drop in reason.examples] for reason in listed), MAX_EXAMPLES)


def _survey(stage: Stage[ReportParams], folder: Path, wanted: set[str]) -> Totals:
    totals = Totals()
    for shard, survey in stage.measure(shards.survey, folder):
        totals.chars += survey.chars
        totals.folders.update(survey.folders)
        totals.ratings.update(survey.ratings)
        totals.places |= dict.fromkeys(wanted.intersection(survey.ids), folder / shard)
    return totals


def _add_texts(stage: Stage[ReportParams], examples: list[Example], places: dict[str, Path]) -> None:
    by_shard: defaultdict[Path, set[str]] = defaultdict(set)
    for record_id in {example.origin[1] for example in examples} & places.keys():
        by_shard[places[record_id]].add(record_id)
    texts: dict[str, str] = {}
    for found in stage.executor.run(shards.read_excerpts, [(shard, sorted(ids)) for shard, ids in by_shard.items()]):
        texts |= found
    for example in examples:
        example.text = texts.get(example.origin[1], "")


def _read_pairs(stage: Stage[ReportParams], drops: list[Drop], places: dict[str, Path]) -> list[tuple[Drop, Sides]]:
    drops = [drop for drop in drops if drop.id in places and drop.detail["twin"] in places]
    drops.sort(key=lambda drop: (not drop.detail.get("numbers_differ"), drop.detail["similarity"]))
    jobs = [(places[drop.id], drop.id, places[drop.detail["twin"]], drop.detail["twin"]) for drop in drops]
    return list(zip(drops, stage.executor.run(read_pair, jobs), strict=True))
