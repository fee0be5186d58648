"""A model that is asked nothing twice, and is loaded only if something is left to ask."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import msgspec

from corpusmill.core import make_id
from corpusmill.core.progress import progress
from corpusmill.core.text import count_han
from corpusmill.generate.llm.backend import Backend, Reply, Request
from corpusmill.generate.llm.params import LlmParams
from corpusmill.generate.llm.replies import ReplyStore, Stored


def estimate_tokens(request: Request) -> int:
    """Without a tokenizer: about 0.7 tokens for a Han character, and one for 3.5 of any other."""
    text = "".join(message.content for message in request.messages)
    han = count_han(text)
    return round(0.7 * han + (len(text) - han) / 3.5)


class Model:
    """`counts` covers the replies in use, cached or new, so that it is the same after a kill and a rerun."""

    def __init__(self, params: LlmParams, store: ReplyStore, label: str) -> None:
        self.params = params
        self.counts: Counter[str] = Counter()
        self._store, self._label = store, label
        self.used: set[str] = set()

    def ahead(self, requests: Iterable[Request]) -> tuple[int, int]:
        """How many of these have no reply yet, and about how many tokens they hold."""
        sizes = {self._key(request): estimate_tokens(request) for request in requests if not self._known(request)}
        return len(sizes), sum(sizes.values())

    def ask(self, requests: Sequence[Request]) -> list[Reply]:
        waiting = {self._key(request): request for request in requests if not self._known(request)}
        ordered = sorted(waiting.values(), key=estimate_tokens)
        for request, reply in progress(self._generate(ordered), self._label, len(ordered)):
            if reply.finish != "error":
                self._store.save([Stored(self._key(request, refused=reply.finish == "too_long"), reply)])
        return [self._use(request) for request in requests]

    def export(self, folder: Path) -> None:
        self._store.export(self.used, folder)

    def _generate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        for start in range(0, len(requests), self.params.batch_size):
            batch = requests[start : start + self.params.batch_size]
            for place, reply in self._backend.generate(batch):
                yield batch[place], reply

    @cached_property
    def _backend(self) -> Backend:
        if self.params.backend == "vllm":
            from corpusmill.generate.llm.vllm_backend import VllmBackend

            return VllmBackend(self.params)
        from corpusmill.generate.llm.openai_backend import OpenAiBackend

        return OpenAiBackend(self.params)

    def _key(self, request: Request, *, refused: bool = False) -> str:
        """That a prompt was too long holds only for one context length. A real reply holds for any."""
        params = self.params
        sampling = float(params.top_p), float(params.repetition_penalty), params.max_new_tokens
        context = params.context_length if refused else 0
        return make_id(params.model, params.revision, *sampling, context, msgspec.json.encode(request).decode())

    def _known(self, request: Request) -> Stored | None:
        keys = (self._key(request, refused=refused) for refused in (False, True))
        return next((Stored(key, reply) for key in keys if (reply := self._store.load(key))), None)

    def _use(self, request: Request) -> Reply:
        stored = self._known(request)
        if stored is None:
            return Reply("", "error")
        if stored.id not in self.used:
            self.used.add(stored.id)
            tokens = {"tokens/prompt": stored.reply.prompt_tokens, "tokens/reply": stored.reply.reply_tokens}
            self.counts.update({"prompts": 1} | tokens)
        return stored.reply
