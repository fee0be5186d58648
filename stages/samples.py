"""Make training samples from scored chunks, by grade."""

from corpusmill.core import Stage
from corpusmill.generate.samples import SamplesParams, build_samples

if __name__ == "__main__":
    with Stage("samples", SamplesParams) as stage:
        build_samples(stage, source="data/scored", target="data/samples")
