"""The `clean` stage, and its preview."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from corpusmill.clean.files import InputFile, find_files
from corpusmill.clean.flow import Flow
from corpusmill.clean.parts import Part, rows_of, shard_jobs, write_shard
from corpusmill.clean.rules import CleanParams, load_rules
from corpusmill.core import CorpusmillError, Drop, Executor, Record, ShardWriter, Stage, fresh_folder, load_params
from corpusmill.core.metrics import summarise
from corpusmill.core.project import LEDGER
from corpusmill.readers.formats import system_file
from corpusmill.readers.store import LostEntryError


def clean_folders(stage: Stage[CleanParams], sources: Mapping[str, str], target: str) -> None:
    """Clean every file below the folders of `sources`, which gives each folder's prefix for its source names."""
    folders = {Path(folder): prefix for folder, prefix in sources.items()}
    files = [file for folder, prefix in folders.items() if folder.is_dir() for file in find_files(folder, prefix)]
    raw = next(iter(sources))
    if all(file.path.name.startswith(".") for file in files):
        raise CorpusmillError(f"{raw} is empty: put your documents there")
    flow = Flow(stage.executor, stage.params.read, load_rules(stage.params, Path(), stage.executor))
    try:
        counts = _write_outputs(replace(flow, trusts_store=True), files, target, LEDGER / stage.name)
    except LostEntryError:
        counts = _write_outputs(flow, files, target, LEDGER / stage.name)
    stage.counts.update(counts)
    if not stage.counts["kept"]:
        raise CorpusmillError(f"nothing in {raw} gave any text: {summarise(stage.counts)}; see {LEDGER / stage.name}")
    stage.summary = f"{len(files):,} files; {summarise(stage.counts)}"


def clean_other_corpus(executor: Executor, raw: Path, target: Path) -> list[Drop]:
    """Clean a folder that is only compared against, with the project's params. Returns what could not be read."""
    params = load_params("clean", CleanParams)
    flow = Flow(executor, params.read, load_rules(params, Path(), executor))
    parts = list(flow.parts(file for file in find_files(raw, f"{raw.name}/") if not system_file(file.name)))
    _write_shards(flow, parts, target)
    return [drop for part in parts for drop in part.drops.values()]


def preview(paths: Iterable[Path], params: CleanParams, project: Path | None = None) -> Iterator[Record | Drop]:
    """What `clean` makes of files or folders. Nothing is left on disk."""
    import tempfile  # slow to load

    with tempfile.TemporaryDirectory() as scratch:
        flow = Flow(Executor(Path(scratch), "preview"), params.read, load_rules(params, project))
        for part in flow.parts(file for path in paths for file in find_files(path)):
            yield from rows_of(part, flow.store)


def _write_outputs(flow: Flow, files: list[InputFile], target: str, ledger_folder: Path) -> Counter[str]:
    counts = Counter({"files": len(files), "in": 0, "kept": 0, "dropped": 0})

    def counted(ledger: ShardWriter) -> Iterator[Part]:
        for part in flow.parts(files):
            counts.update(part.counts)
            ledger.write(part.drops.values())
            for drop in part.drops.values():
                counts.update(("in", "dropped", f"reasons/{drop.reason}"))
            yield part

    with ShardWriter(fresh_folder(ledger_folder)) as ledger:
        _write_shards(flow, counted(ledger), fresh_folder(target))
    return counts


def _write_shards(flow: Flow, parts: Iterable[Part], folder: Path) -> None:
    for _ in flow.executor.run(write_shard, shard_jobs(parts, flow.store, folder)):
        pass
