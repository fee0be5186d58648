"""The `llm` section of params.yaml."""

from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from msgspec import Meta, field

from corpusmill.core import Count, Params, Positive


class LlmParams(Params, frozen=True):
    backend: Literal["none", "openai", "vllm"] = "none"
    model: Annotated[str, Meta(min_length=1)] = "Qwen/Qwen2.5-7B-Instruct"
    revision: str = ""
    limit: Count = 0
    check_model: str = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
    context_length: Positive = 8192
    max_new_tokens: Positive = 2048
    temperature: Annotated[float, Meta(ge=0, le=2)] = 0.2
    top_p: Annotated[float, Meta(gt=0, le=1)] = 0.9
    repetition_penalty: Annotated[float, Meta(gt=0, le=2)] = 1.05
    batch_size: Positive = 200
    base_url: str = "http://127.0.0.1:8000/v1"
    concurrency: Annotated[int, Meta(ge=1, le=1024)] = 8
    timeout_seconds: Annotated[float, Meta(gt=0)] = 300
    retries: Count = 4
    tensor_parallel_size: Positive = 1
    engine_args: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.max_new_tokens >= self.context_length:
            raise ValueError("max_new_tokens must be less than context_length, which also holds the prompt")
        address = urlsplit(self.base_url)
        if "@" in address.netloc or address.query:
            raise ValueError("base_url must hold no password or query, as params are committed: set OPENAI_API_KEY")
        if self.backend == "openai" and (address.scheme not in ("http", "https") or not address.hostname):
            raise ValueError("base_url must look like http://127.0.0.1:8000/v1")
