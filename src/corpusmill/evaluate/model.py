"""The only part that needs PyTorch: a model's losses and its replies."""

import gc
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from itertools import takewhile
from math import isfinite
from pathlib import Path
from typing import Any, TypeVar

from corpusmill.core import CorpusmillError, missing_extra
from corpusmill.core.journal import Journal
from corpusmill.evaluate.passages import Token
from corpusmill.train.launcher import share_the_cores

Result = TypeVar("Result")

_PROMPTS_AT_ONCE = 8


@dataclass
class Model:
    """`spellings` replaces each token that this model does not have with several that it does."""

    network: Any
    spellings: Mapping[int, list[int]] = field(default_factory=dict)
    journal: Journal = field(default_factory=Journal)

    def losses(self, tokens: Sequence[Token]) -> list[float]:
        """One for each scored token, in nats."""
        ids: list[int] = []
        places = []
        for token in tokens:
            if token.scored:
                places.append(len(ids))
            ids += self.spellings.get(token.id, [token.id])
        return self._once(list[float], self._losses_at, ids, places) if places else []

    def replies(self, prompts: Sequence[list[int]], ends: Collection[int], limit: int) -> Iterator[list[int]]:
        """The likeliest token each time, with no penalty to hide a loop. One shorter than `limit` ended by itself."""
        spelt = [[part for number in prompt for part in self.spellings.get(number, [number])] for prompt in prompts]
        for start in range(0, len(spelt), _PROMPTS_AT_ONCE):
            batch = spelt[start : start + _PROMPTS_AT_ONCE]
            yield from self._once(list[list[int]], self._generate, batch, sorted(ends), limit)

    def _once(self, kind: type[Result], work: Callable[..., Result], *arguments: object) -> Result:
        # A GPU rounds otherwise than a CPU, and the two models' losses must compare.
        return self.journal.once((self.network.device.type, arguments), kind, lambda: work(*arguments))

    def _losses_at(self, ids: list[int], places: list[int]) -> list[float]:
        import torch

        inputs, targets = (torch.tensor(values, device=self.network.device) for values in (ids, places))
        with torch.inference_mode():
            logits = self.network(input_ids=inputs[None, : places[-1]], use_cache=False).logits[0, targets - 1]
            losses: list[float] = torch.nn.functional.cross_entropy(
                logits.float(), inputs[targets], reduction="none"
            ).tolist()
        if not all(map(isfinite, losses)):
            raise CorpusmillError("the model's loss is not a number, so its weights are damaged: lower learning_rate")
        return losses

    def _generate(self, prompts: list[list[int]], ends: list[int], limit: int) -> list[list[int]]:
        import torch
        from transformers import GenerationConfig

        padding, width = min(ends, default=0), max(map(len, prompts))
        settings: Any = GenerationConfig
        self.network.generation_config = settings(
            do_sample=False, max_new_tokens=limit, eos_token_id=ends or None, pad_token_id=padding
        )
        ids = [[padding] * (width - len(prompt)) + prompt for prompt in prompts]
        attended = [[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts]
        inputs, mask = (torch.tensor(values, device=self.network.device) for values in (ids, attended))
        replies = self.network.generate(input_ids=inputs, attention_mask=mask)[:, width:].tolist()
        return [list(takewhile(lambda number: number not in ends, reply)) for reply in replies]


@contextmanager
def loaded(
    folder: Path, adapter: Path | None, trust_remote_code: bool, spellings: Mapping[int, list[int]]
) -> Iterator[Model]:
    """The memory is free again afterwards, so that two models need the room of one."""
    share_the_cores()
    try:
        torch, transformers, peft = map(import_module, ("torch", "transformers", "peft"))
    except ImportError:
        raise missing_extra("evaluation", "train") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    on_gpu = torch.cuda.is_available()
    options = {"dtype": "auto", "device_map": "auto"} if on_gpu else {"dtype": torch.float32}
    try:
        network = transformers.AutoModelForCausalLM.from_pretrained(
            folder, trust_remote_code=trust_remote_code, **options
        )
        # The wrapper is dropped: the adapter's layers now sit in the network itself.
        network = peft.PeftModel.from_pretrained(network, adapter).get_base_model() if adapter else network
    except (ValueError, RuntimeError) as error:
        raise CorpusmillError(f"{adapter or folder} did not load: {' '.join(str(error).split())[:300]}") from None
    model = Model(network.eval(), spellings)
    del network
    try:
        yield model
    finally:
        model.network = None
        gc.collect()
        torch.cuda.empty_cache()
