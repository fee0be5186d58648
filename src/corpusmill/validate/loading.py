"""Load a file with `datasets`, as LLaMA-Factory does, but as a stream that leaves no copy behind."""

from pathlib import Path
from tempfile import TemporaryDirectory

_BATCH_ROWS = 5000


def count_loaded(path: Path, builder: str) -> int:
    """The rows that `datasets` gives, or -1 if it refuses the file. Its message is dropped: it may quote the data."""
    import datasets
    from datasets.table import table_cast

    datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False  # or each load is reported to the Hub
    datasets.logging.set_verbosity(datasets.logging.CRITICAL)
    datasets.disable_progress_bars()
    count, schema = 0, None
    with TemporaryDirectory() as cache:
        try:
            rows = datasets.load_dataset(builder, data_files=str(path), split="train", streaming=True, cache_dir=cache)
            for table in rows.with_format("arrow").iter(_BATCH_ROWS):
                schema = schema or table.schema
                count += len(table_cast(table, schema))  # a full load holds every batch to the first one's types
        except (ValueError, TypeError, NotImplementedError, KeyError, AttributeError):
            return -1
    return count
