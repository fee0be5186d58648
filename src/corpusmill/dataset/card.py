"""The dataset card: what the files hold, where it came from, and the params that chose it."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
import yaml

from corpusmill.core import Block, render_markdown, table_block
from corpusmill.dataset.catalogue import Catalogue
from corpusmill.dataset.mix import Lines
from corpusmill.dataset.params import DatasetParams
from corpusmill.dataset.rows import FILES, form_of
from corpusmill.dataset.tally import count_by

_SYNTAX = re.compile(r"[\\`*\[\]<>&!]")
_FACETS = {"folder": "Sources", "domain": "Domains", "kind": "Kinds", "language": "Languages"}


def dataset_card(files: dict[str, Lines], catalogue: Catalogue, metrics: dict[str, Any], params: DatasetParams) -> str:
    documents, limit = metrics["documents"], params.coverage.min_samples
    about = (
        f"Made by Corpusmill from {documents['train']:,} training and {documents['val']:,} validation documents. "
        "Each row's `metadata` names its source. The sources' own licences apply."
    )
    blocks = [Block("heading", "Dataset card", 1), Block("paragraph", about)]
    sizes = [(f"{n}.jsonl", form_of(n, params.format), metrics["rows"][n], metrics["chars"][n]) for n in FILES]
    blocks += _section("Files", ("File", "Form", "Rows", "Characters"), sizes)
    for facet, title in _FACETS.items():
        counts = [count_by(facet, files[name].rows, catalogue) for name in FILES]
        rows = [(value, *(count[value] for count in counts)) for value in sorted(set().union(*counts))]
        blocks += _section(title, (facet.capitalize(), *FILES), rows)
    coverage = [(name, count, "thin" if count < limit else "") for name, count in metrics["coverage"].items()]
    blocks += _section("Coverage", ("Scenario", "Good samples", f"Under {limit}"), coverage)
    if reasons := metrics.get("reasons"):
        blocks += _section("Left out", ("Reason", "Records"), sorted(reasons.items()))
    settings = {"dataset": json.loads(msgspec.json.encode(params))}
    blocks += [Block("heading", "Params", 2), Block("code", _yaml(settings).rstrip(), label="yaml")]
    return f"---\n{_yaml(_front_matter(metrics['rows']))}---\n\n{render_markdown(blocks)}\n"


def _front_matter(rows: dict[str, int]) -> dict[str, Any]:
    """With this, `datasets.load_dataset("data/dataset", "pt")` finds its files."""
    configs = []
    for stage in ("pt", "sft"):
        sides = {"train": f"{stage}_train", "validation": f"{stage}_val"}
        if files := [{"split": split, "path": f"{name}.jsonl"} for split, name in sides.items() if rows[name]]:
            configs.append({"config_name": stage, "data_files": files})
    return {"configs": configs}


def _yaml(values: dict[str, Any]) -> str:
    return yaml.safe_dump(values, allow_unicode=True, sort_keys=False)


def _section(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[Block]:
    cells = [
        [f"{cell:,}" if isinstance(cell, int) else _SYNTAX.sub(r"\\\g<0>", str(cell)) for cell in row] for row in rows
    ]
    return [Block("heading", title, 2), table_block([header, *cells])]
