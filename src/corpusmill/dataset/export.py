"""The files that a trainer reads."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from corpusmill.core import Executor
from corpusmill.core.ids import digest_file
from corpusmill.dataset.lines import export_lines
from corpusmill.dataset.mix import Lines
from corpusmill.dataset.params import DatasetParams
from corpusmill.dataset.rows import COLUMNS, ROW_TYPES, form_of
from corpusmill.dataset.spool import Spool

_ROW_GROUP = 5000


def export_file(executor: Executor, path: Path, lines: Lines, spool: Spool, params: DatasetParams) -> None:
    """One JSONL file, and its Parquet twin if that is wanted."""
    export_lines(executor, path, lines, spool)
    if params.parquet and len(lines.rows):
        twin, form = path.with_suffix(".parquet"), form_of(path.stem, params.format)
        note = f"{form} {digest_file(path)}".encode()
        if executor.take_output(write_parquet, twin) != note:
            twin.unlink(missing_ok=True)  # it may be linked elsewhere
            write_parquet(path, form)
            executor.leave_output(write_parquet, twin, note)


def history_first(lines: Lines, spool: Spool) -> Lines:
    """`datasets` takes each column's type from the first 10 MB, and an empty `history` shows none."""
    first = int(np.argmax(spool.index["turns"][lines.rows] > 2)) if len(lines.rows) else 0
    return Lines(*(np.concatenate([part[first : first + 1], part[:first], part[first + 1 :]]) for part in lines))


def write_parquet(source: Path, form: str) -> None:
    import pyarrow as pa  # type: ignore[import-untyped]
    import pyarrow.parquet as pq  # type: ignore[import-untyped]

    schema = pa.schema(_arrow_type(msgspec.inspect.type_info(ROW_TYPES[form])))
    with source.open("rb") as file, pq.ParquetWriter(source.with_suffix(".parquet"), schema) as writer:
        while rows := [msgspec.json.decode(line) for line in islice(file, _ROW_GROUP)]:
            writer.write_table(pa.Table.from_pylist(rows, schema))


def _arrow_type(declared: msgspec.inspect.Type) -> Any:
    import pyarrow as pa

    match declared:
        case msgspec.inspect.StructType(fields=fields):
            return pa.struct([(field.encode_name, _arrow_type(field.type)) for field in fields])
        case msgspec.inspect.ListType(item_type=item) | msgspec.inspect.TupleType(item_types=(item, *_)):
            return pa.list_(_arrow_type(item))
        case msgspec.inspect.FloatType():
            return pa.float64()
    return pa.string()


def dataset_info(names: Iterable[str], params: DatasetParams) -> dict[str, dict[str, Any]]:
    """`names` are the files that have rows: LLaMA-Factory fails on an empty one."""
    info: dict[str, dict[str, Any]] = {}
    for name in names:
        form = form_of(name, params.format)
        layout = {"formatting": "sharegpt" if form == "sharegpt" else "alpaca", "columns": COLUMNS[form]}
        info[name] = {"file_name": f"{name}.jsonl", **layout}
        if params.parquet:
            info[f"{name}_parquet"] = {"file_name": f"{name}.parquet", **layout}
    return info
