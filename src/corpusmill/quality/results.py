"""What measuring hands to deciding."""

import msgspec


class Measures(msgspec.Struct, array_like=True):
    score: float
    coherence: float
    density: float
    noise: float
    difficulty: float
    rating: float
    words: int
    defect: str  # the likeliest one


class Measured(msgspec.Struct):
    """One shard's measures, in the order of its chunks."""

    measures: bytes  # an encoded list of `Measures`: the stage's own process holds those of all shards
    classified: list[float] | None = None
    perplexities: list[float] | None = None
