"""Checking replies: several at once, and not again once they have passed."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import FunctionType
from typing import NamedTuple, Protocol

from corpusmill.core import make_id
from corpusmill.core.fingerprint import code_digest
from corpusmill.core.progress import progress
from corpusmill.core.workers import worker_count
from corpusmill.generate.check import CheckModel, Problem
from corpusmill.generate.llm.backend import Reply
from corpusmill.generate.llm.tidy import tidy_reply

_UNFINISHED = {"length": "truncated", "too_long": "prompt_too_long", "error": "server_error"}


class Check(Protocol):
    def __call__(self, text: str, /, *, model: CheckModel) -> list[Problem]: ...


class Outcome(NamedTuple):
    """An accepted text, or else the problems of the last try."""

    text: str
    problems: list[Problem]


class Checking(NamedTuple):
    """`memory` gives what is kept under a key, or else what the function makes, which it keeps unless that is empty."""

    model: CheckModel = None
    memory: Callable[[str, Callable[[], bytes]], bytes] = lambda _, make: make()

    def outcomes(self, checks: Sequence[Check], replies: Sequence[Reply], label: str) -> list[Outcome]:
        """Threads suffice, since the model spends its time in NumPy."""
        with ThreadPoolExecutor(worker_count() if self.model else 1) as pool:
            try:
                return list(progress(pool.map(self._outcome, checks, replies), f"{label}, checking", len(checks)))
            finally:
                pool.shutdown(cancel_futures=True)  # or Ctrl-C would wait for them all

    def _outcome(self, check: Check, reply: Reply) -> Outcome:
        if reply.finish != "stop":
            return Outcome("", [Problem(_UNFINISHED[reply.finish], "")])
        text = tidy_reply(reply.text)
        problems = self._problems(check, text) if text else [Problem("empty", "")]
        return Outcome("" if problems else text, problems)

    def _problems(self, check: Check, text: str) -> list[Problem]:
        """Only a pass is kept: problems quote their text, which must go when its document does."""
        if not (isinstance(check, partial) and isinstance(function := check.func, FunctionType)):
            return check(text, model=self.model)  # nothing tells what it compares with
        problems: list[Problem] = []

        def passed() -> bytes:
            problems.extend(check(text, model=self.model))
            return b"" if problems or (self.model and self.model.was_missed) else b"passed"

        code = code_digest(function.__module__), function.__module__, function.__qualname__
        self.memory(make_id(code, check.args, check.keywords, bool(self.model), text), passed)
        return problems
