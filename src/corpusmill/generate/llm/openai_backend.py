"""Any server that speaks OpenAI's chat completions."""

import os
import re
from collections.abc import Iterator, Sequence
from multiprocessing.pool import ThreadPool
from threading import Event
from typing import Any

import msgspec
import urllib3

from corpusmill.core import CorpusmillError, Message, UsageError
from corpusmill.generate.llm.backend import Reply, Request
from corpusmill.generate.llm.params import LlmParams

_BUSY = (408, 429, *range(500, 600))
_TOO_LONG = re.compile(r"context.(?:length|size|window)|too (?:long|large)|maximum (?:model )?length", re.IGNORECASE)
_ADVICE = {401: "check OPENAI_API_KEY", 403: "check OPENAI_API_KEY", 404: "check llm.base_url and llm.model"}
_PROBE = Request([Message("user", "Hello")], 0, 0)
_MOST_ERRORS = 3  # prompts that a working server may fail on in one run; more is the server's fault


class _Content(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Content
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


class OpenAiBackend:
    def __init__(self, params: LlmParams) -> None:
        self._params = params
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError("OPENAI_API_KEY holds a character that no key has: set it again")
        self._penalty = {} if params.repetition_penalty == 1 else {"repetition_penalty": params.repetition_penalty}
        self._errors = 0
        # No proxy and no redirect: prompts go to the address in params and nowhere else.
        self._http = urllib3.PoolManager(
            maxsize=params.concurrency,
            timeout=urllib3.Timeout(connect=min(10, params.timeout_seconds), read=params.timeout_seconds),
            headers={"Content-Type": "application/json"}
            | ({"Authorization": f"Bearer {self._key}"} if self._key else {}),
            retries=urllib3.Retry(
                total=params.retries,
                connect=min(2, params.retries),
                status_forcelist=_BUSY,
                allowed_methods=None,
                backoff_factor=0.5,
                backoff_jitter=0.25,
                raise_on_status=False,
            ),
        )

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        """After a failure nothing new is sent, but the replies under way are still given, so that they are kept."""
        stopped, failures = Event(), []

        def ask(place: int) -> tuple[int, Reply] | None:
            try:
                return None if stopped.is_set() else (place, self._ask(requests[place]))
            except CorpusmillError as error:
                stopped.set()
                failures.append(error)
                return None

        # After Ctrl-C, Python would wait for a ThreadPoolExecutor's requests before it exits. It leaves these behind.
        with ThreadPool(max(1, min(self._params.concurrency, len(requests)))) as pool:
            yield from filter(None, pool.imap_unordered(ask, range(len(requests))))
        if failures:
            raise failures[0]

    def _ask(self, request: Request) -> Reply:
        limit = self._params.max_new_tokens
        status, body = self._post(request, limit)
        if status in (400, 422) and "repetition_penalty" in body:  # not in OpenAI's own API, so some refuse it
            self._penalty = {}
            status, body = self._post(request, limit)
        if status in (400, 413, 422, 500) and (status == 413 or _TOO_LONG.search(body)):
            return Reply("", "too_long")
        if status >= 500 and self._post(_PROBE, 1)[0] == 200:
            status, body = self._post(request, limit)
            self._errors += status >= 500
            if status >= 500 and self._errors <= _MOST_ERRORS:
                return Reply("", "error")
        if status != 200:
            said = " ".join((body.replace(self._key, "***") if self._key else body).split())[:200]
            raise self._failure(f"answered HTTP {status} ({said})", _ADVICE.get(status, "see its log"))
        return self._reply(body)

    def _reply(self, body: str) -> Reply:
        try:
            completion = msgspec.json.decode(body, type=_Completion)
            choice, usage = completion.choices[0], completion.usage or _Usage()
        except (msgspec.DecodeError, IndexError):
            raise self._failure("sent something that is not a chat completion", "check llm.base_url") from None
        cut = choice.finish_reason == "length" or usage.completion_tokens >= self._params.max_new_tokens
        return Reply(
            choice.message.content or "", "length" if cut else "stop", usage.prompt_tokens, usage.completion_tokens
        )

    def _post(self, request: Request, max_tokens: int) -> tuple[int, str]:
        params = self._params
        fields: dict[str, Any] = {"model": params.model, "top_p": params.top_p, "max_tokens": max_tokens}
        body = msgspec.json.encode(fields | msgspec.structs.asdict(request) | self._penalty)
        try:
            response = self._http.request(
                "POST", params.base_url.rstrip("/") + "/chat/completions", body=body, redirect=False
            )
        except urllib3.exceptions.HTTPError as error:
            cause = getattr(error, "reason", None) or error
            if isinstance(cause, urllib3.exceptions.ReadTimeoutError):
                late = f"gave no reply in {params.timeout_seconds:g} s"
                raise self._failure(late, "raise llm.timeout_seconds or lower llm.concurrency") from None
            raise self._failure(
                f"can't be reached ({type(cause).__name__})", "start it, or check llm.base_url"
            ) from None
        return response.status, response.data.decode(errors="replace")

    def _failure(self, what: str, mend: str) -> CorpusmillError:
        return CorpusmillError(f"the model server at {self._params.base_url} {what}: {mend}; finished replies are kept")
