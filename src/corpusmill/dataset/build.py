"""The `dataset` stage."""

from corpusmill.core import Stage
from corpusmill.dataset.params import DatasetParams


def build_dataset(stage: Stage[DatasetParams], samples: str, pages: str, scored: str, target: str) -> None:
    # NumPy must load after the stage has begun, or BLAS starts a thread for each core, and they spin.
    from corpusmill.dataset.assemble import assemble

    assemble(stage, samples, pages, scored, target)
