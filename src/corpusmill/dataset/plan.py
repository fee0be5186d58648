"""Deciding, from the index alone, which file each line goes to and where in it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from corpusmill.core import CorpusmillError, Made, UsageError
from corpusmill.core.metrics import first_few, nest
from corpusmill.core.sources import Sources
from corpusmill.dataset.card import dataset_card
from corpusmill.dataset.catalogue import Catalogue
from corpusmill.dataset.messages import Layout, LeftOut, Plan, Shard
from corpusmill.dataset.mix import Lines, Numbers, group_of, mix_rows, shuffle
from corpusmill.dataset.params import DatasetParams, Mix
from corpusmill.dataset.rows import FILES
from corpusmill.dataset.split import held_out, training_twins
from corpusmill.dataset.tally import measure_coverage, measure_files


def make_plan(shards: list[Shard], counts: Counter[str], params: DatasetParams, sources: Sources) -> Made[Plan]:
    """`counts` are those of the jobs that encoded `shards`."""
    catalogue = Catalogue(shard.index_file for shard in shards)
    _require_groups(catalogue, params.mix)
    validation, lent = held_out(catalogue.index["draw"], params.split.val_share)
    twins = training_twins(catalogue.index["content"], validation)
    files = _arrange(catalogue, validation, np.array(list(twins), np.int64), params)
    uses = np.bincount(np.concatenate([lines.rows for lines in files.values()]), minlength=len(catalogue.index))
    kept, unused = np.flatnonzero(uses), np.flatnonzero(uses == 0)
    metrics = measure_files(files, catalogue) | measure_coverage(kept, catalogue, sources, params.coverage)
    metrics["lent_documents"] = int(lent)
    if not metrics["documents"]["train"]:
        raise CorpusmillError(f"the {params.mix.method} mix leaves no row to train on: change dataset.mix")
    totals = _totals(counts, len(kept), len(twins), len(unused) - len(twins))
    card = dataset_card(files, catalogue, nest(totals) | metrics, params)
    plan = Plan(_left_out(catalogue, unused, twins), totals, metrics, list(_gaps(files, catalogue, params.mix)), card)
    names, firsts = [shard.lines.name for shard in shards], catalogue.firsts.tolist()
    layouts = (Layout(names, firsts, files[name].rows.tobytes(), files[name].copies.tobytes()) for name in FILES)
    return Made({}, plan, drafts=[catalogue.index["bytes"].tobytes(), *map(msgpack.encode, layouts)])


def _totals(counts: Counter[str], kept: int, in_training: int, not_in_mix: int) -> dict[str, int]:
    totals = counts + Counter({"reasons/in_training": in_training, "reasons/not_in_mix": not_in_mix})
    dropped = sum(nest(totals).get("reasons", {}).values())
    return {"escaped_end_tokens": 0, **totals, "in": kept + dropped, "kept": kept, "dropped": dropped}


def _left_out(catalogue: Catalogue, unused: Numbers, twins: dict[int, int]) -> list[LeftOut]:
    places = {row: catalogue.place(twin) for row, twin in twins.items()}
    return [
        LeftOut(shard, (rows - catalogue.firsts[shard]).tolist(), list(map(places.get, rows.tolist())))
        for shard, rows in catalogue.by_shard(unused)
    ]


def _require_groups(catalogue: Catalogue, mix: Mix) -> None:
    groups = sorted({group_of(label, mix) for label in catalogue.labels})
    for name, share in mix.proportions.items() if mix.method == "proportions" else ():
        if share and name not in groups:
            known = first_few(groups)
            raise UsageError(f"dataset.mix.proportions names {name!r}, but the {'/'.join(mix.by)} groups are: {known}")


def _arrange(
    catalogue: Catalogue, validation: NDArray[np.bool_], leaked: Numbers, params: DatasetParams
) -> dict[str, Lines]:
    """Validation is never mixed, so that losses compare from one mix to the next."""
    files = {}
    for stage, own in (("pt", catalogue.index["turns"] == 0), ("sft", catalogue.index["turns"] > 0)):
        rows = np.flatnonzero(own & ~validation)
        mixed = mix_rows(catalogue.index.take(rows), catalogue.labels, params.mix)
        files[f"{stage}_train"] = Lines(rows[mixed.rows], mixed.copies)
        once = (own & validation).astype(np.int64)
        once[leaked] = 0
        files[f"{stage}_val"] = shuffle(catalogue.index, once, params.split.seed)
    if params.format == "alpaca":
        return {name: _history_first(lines, catalogue) for name, lines in files.items()}
    return files


def _gaps(files: dict[str, Lines], catalogue: Catalogue, mix: Mix) -> Iterator[str]:
    """A share can't be given to a group that has only validation rows, nor a file be made of groups that it lacks."""
    if mix.method != "proportions":
        return
    trained = np.unique(catalogue.row_labels[np.concatenate([files["pt_train"].rows, files["sft_train"].rows])])
    groups = {group_of(catalogue.labels[number], mix) for number in trained.tolist()}
    for name, share in mix.proportions.items():
        if share and name not in groups:
            yield f"all of {name!r} is held out for validation, so the others take its share"
    for stage in ("pt", "sft"):
        if len(files[f"{stage}_val"].rows) and not len(files[f"{stage}_train"].rows):
            yield f"{stage}_train is empty, since it has no group of dataset.mix.proportions"


def _history_first(lines: Lines, catalogue: Catalogue) -> Lines:
    """`datasets` takes each column's type from the first 10 MB, and an empty `history` shows none."""
    first = int(np.argmax(catalogue.index["turns"][lines.rows] > 2)) if len(lines.rows) else 0
    return Lines(*(np.concatenate([part[first : first + 1], part[:first], part[first + 1 :]]) for part in lines))
