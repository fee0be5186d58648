"""Load a file with `datasets`, as LLaMA-Factory does, and leave no copy behind."""

import shutil
from pathlib import Path

from corpusmill.core import fresh_folder
from corpusmill.core.project import cache_root


def count_loaded(path: Path, builder: str) -> int:
    """The rows that `datasets` gives, or -1 if it refuses the file. Its message is dropped: it may quote the data."""
    import datasets  # type: ignore[import-untyped]

    datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False  # or each load is reported to the Hub
    datasets.logging.set_verbosity(datasets.logging.CRITICAL)
    datasets.disable_progress_bars()
    cache = fresh_folder(cache_root() / "loading")  # a fixed place, so that the next run clears a killed one's copy
    try:
        return len(datasets.load_dataset(builder, data_files=str(path), split="train", cache_dir=str(cache)))
    except (datasets.exceptions.DatasetGenerationError, ValueError) as error:
        if isinstance(error.__cause__, OSError):  # a full disk is no fault of the data
            raise error.__cause__ from None
        return -1
    finally:
        shutil.rmtree(cache)
