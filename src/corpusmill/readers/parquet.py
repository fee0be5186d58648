"""Parquet, a batch of rows at a time."""

import json
import math
from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]

from corpusmill.readers.base import Raw, ReadParams, Refusal, UnreadableError, require_size
from corpusmill.readers.grid import Row
from corpusmill.readers.records import names_text, read_records
from corpusmill.readers.sheets import Sheet, read_sheets

_BATCH_ROWS = 256


def read_parquet(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    try:
        file = pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
    except pa.ArrowInvalid:
        with path.open("rb") as other:
            if other.read(4) != b"PAR1":
                raise UnreadableError("mislabelled", "it is not Parquet: give it the suffix of its format") from None
        raise UnreadableError("truncated", "it lacks Parquet's footer: copy or download it again") from None
    with file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        require_size(sum(group.total_byte_size for group in groups), params.max_unpacked_mb, "max_unpacked_mb")
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        batches = file.iter_batches(_BATCH_ROWS, columns=names, use_threads=False)
        records = enumerate((_json_value(row) for batch in batches for row in batch.to_pylist()), 1)
        if names_text(names, params):
            yield from read_records(records, params)
        else:
            rows = (Row(number, list(map(_cell, record.values()))) for number, record in records)
            yield from read_sheets([Sheet("", chain([Row(0, names)], rows))], params)


def _json_value(value: Any) -> Any:
    match value:
        case dict():
            return {name: _json_value(item) for name, item in value.items()}
        case list() | tuple():
            return [_json_value(item) for item in value]
        case bytes():  # pictures and sound, which cannot be masked
            return None
        case float() if not math.isfinite(value):
            return None
        case datetime():  # with nanoseconds it is a subclass that msgspec refuses
            return value.isoformat()
    return msgspec.to_builtins(value, enc_hook=str)


def _cell(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
