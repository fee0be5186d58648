"""The files that a trainer reads."""

import tempfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from corpusmill.core import Executor
from corpusmill.core.ids import digest_file
from corpusmill.core.project import cache_root
from corpusmill.dataset.params import DatasetParams
from corpusmill.dataset.rows import COLUMNS, ROW_TYPES, form_of

_ROW_GROUP = 5000


class _Written(msgspec.Struct):
    """What a JSONL file holds: its encoded `Layout`, and the size of each line."""

    layout: bytes
    sizes: bytes


def export_files(
    executor: Executor, layouts: dict[Path, Path], drafts: list[Path], sizes: Path, params: DatasetParams
) -> None:
    """Each JSONL file by the draft of its layout, and its Parquet twin if that is wanted."""
    with tempfile.TemporaryFile(dir=cache_root()) as scratch:
        spool = None
        for path, layout_file in layouts.items():
            layout, note = layout_file.read_bytes(), executor.take_output(export_files, path)
            earlier = msgspec.msgpack.decode(note, type=_Written) if note else _Written(b"", b"")
            if earlier.layout != layout:
                from corpusmill.dataset.lines import write_lines  # these two load NumPy
                from corpusmill.dataset.spool import Spool

                spool = spool or Spool(drafts, sizes, scratch)
                written = _Written(layout, write_lines(path, layout, earlier.layout, earlier.sizes, spool))
                executor.leave_output(export_files, path, msgspec.msgpack.encode(written))
            if params.parquet and path.stat().st_size:
                _export_parquet(executor, path, form_of(path.stem, params.format))


def _export_parquet(executor: Executor, source: Path, form: str) -> None:
    twin, note = source.with_suffix(".parquet"), f"{form} {digest_file(source)}".encode()
    if executor.take_output(write_parquet, twin) != note:
        twin.unlink(missing_ok=True)  # it may be linked elsewhere
        write_parquet(source, form)
        executor.leave_output(write_parquet, twin, note)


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
