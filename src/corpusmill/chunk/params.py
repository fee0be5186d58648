"""The `chunk` section of params.yaml."""

from typing import Annotated, Literal

from msgspec import Meta, field

from corpusmill.core import Count, Params, SourceParams

Size = Annotated[int, Meta(ge=200)]  # less leaves no room between the path and the markers


class WindowParams(Params, frozen=True):
    tokenizer: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    tokens: Size = 2048
    overlap: Annotated[float, Meta(ge=0, le=0.5)] = 0.15


class ChunkParams(SourceParams, frozen=True):
    strategy: Literal["headings", "paragraphs", "window", "document", "embeddings"] = "headings"
    max_chars: Size = 1200
    small_chars: Count = 400
    references: bool = True
    paragraph_chars: Size = 512
    window: WindowParams = field(default_factory=WindowParams)
    embedding_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
