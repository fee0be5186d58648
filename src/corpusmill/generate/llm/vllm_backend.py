"""vLLM's offline engine, in this process."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec

import msgspec

from corpusmill.core import CorpusmillError, missing_extra
from corpusmill.generate.llm.backend import Reply, Request
from corpusmill.generate.llm.params import LlmParams


class VllmBackend:
    def __init__(self, params: LlmParams) -> None:
        if find_spec("vllm") is None:
            raise missing_extra("llm.backend `vllm`", "vllm")
        self._params = params
        settings = {
            "model": params.model,
            "revision": params.revision or None,
            "tokenizer_revision": params.revision or None,
            "max_model_len": params.context_length,
            "tensor_parallel_size": params.tensor_parallel_size,
        }
        try:
            self._vllm = import_module("vllm")
            self._engine = self._vllm.LLM(**settings | params.engine_args)
        except Exception as error:  # the type differs by version, device and hub
            cause = " ".join(str(error).split())[:300] or type(error).__name__
            raise CorpusmillError(
                f"vLLM could not load {params.model} ({cause}): check the GPU, llm.model and llm.engine_args"
            ) from None

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        params, tokenizer = self._params, self._engine.get_tokenizer()
        places, chats, samplings = [], [], []
        for place, request in enumerate(requests):
            chat = msgspec.to_builtins(request.messages)
            prompt = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
            # One prompt past the context would fail the whole batch.
            if len(tokenizer.encode(prompt, add_special_tokens=False)) + params.max_new_tokens > params.context_length:
                yield place, Reply("", "too_long")
                continue
            places.append(place)
            chats.append(chat)
            samplings.append(
                self._vllm.SamplingParams(
                    temperature=request.temperature,
                    seed=request.seed,
                    top_p=params.top_p,
                    repetition_penalty=params.repetition_penalty,
                    max_tokens=params.max_new_tokens,
                )
            )
        results = self._engine.chat(chats, samplings, use_tqdm=False) if chats else []
        for place, result in zip(places, results, strict=True):
            output = result.outputs[0]
            tokens = len(result.prompt_token_ids), len(output.token_ids)
            yield place, Reply(output.text, "length" if output.finish_reason == "length" else "stop", *tokens)
