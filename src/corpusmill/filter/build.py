"""The `filter` stage. Its jobs load the rules when they run, so that cached ones cost nothing."""

from pathlib import Path

from corpusmill.core import Output, Record, Stage
from corpusmill.filter.lists import Lists, load_lists
from corpusmill.filter.params import FilterParams


def filter_folder(stage: Stage[FilterParams], source: str, target: str, lists: str) -> None:
    """`lists` is the folder of the user's word lists."""
    files = {path.name: path for path in sorted(Path(lists).glob("*")) if path.is_file()}
    (read,) = stage.executor.run(_read_lists, [(lists, files, stage.params)])
    stage.map(filter_documents, source, target, arguments=(stage.params, read), first_here=True)


def filter_documents(records: list[Record], params: FilterParams, lists: Lists) -> Output:
    from corpusmill.filter.rules import apply_rules

    return apply_rules(records, params, lists)


def _read_lists(folder: str, files: dict[str, Path], params: FilterParams) -> Lists:
    """`files` is for the job's key."""
    return load_lists(folder, params)
