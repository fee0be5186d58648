"""What every stage stands on. This package imports none of its siblings."""

from corpusmill.core.blocks import Block, Span, render_markdown, table_block, table_rows
from corpusmill.core.errors import CorpusmillError, UsageError, missing_extra
from corpusmill.core.executor import Executor, Failure
from corpusmill.core.ids import id_fraction, make_id
from corpusmill.core.markers import Markers
from corpusmill.core.outputs import Made, fresh_folder
from corpusmill.core.params import Count, Params, Positive, Share, SourceParams, load_params
from corpusmill.core.records import Drop, Message, Output, Record, Sample
from corpusmill.core.shards import ShardWriter, list_shards, read_folder, read_rows
from corpusmill.core.stage import Stage

__all__ = [
    "Block",
    "CorpusmillError",
    "Count",
    "Drop",
    "Executor",
    "Failure",
    "Made",
    "Markers",
    "Message",
    "Output",
    "Params",
    "Positive",
    "Record",
    "Sample",
    "ShardWriter",
    "Share",
    "SourceParams",
    "Span",
    "Stage",
    "UsageError",
    "fresh_folder",
    "id_fraction",
    "list_shards",
    "load_params",
    "make_id",
    "missing_extra",
    "read_folder",
    "read_rows",
    "render_markdown",
    "table_block",
    "table_rows",
]
