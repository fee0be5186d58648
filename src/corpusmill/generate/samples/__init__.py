"""Training samples from scored chunks, by grade."""

from corpusmill.generate.samples.build import build_samples
from corpusmill.generate.samples.params import SamplesParams

__all__ = ["SamplesParams", "build_samples"]
