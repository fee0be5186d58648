"""Ask, check, and ask once more with what was wrong."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from corpusmill.core.progress import progress, say
from corpusmill.core.workers import worker_count
from corpusmill.generate.check import CheckModel, Problem
from corpusmill.generate.llm.backend import Reply, Request
from corpusmill.generate.llm.model import Model
from corpusmill.generate.llm.prompts import Prompts
from corpusmill.generate.llm.tidy import tidy_reply

Shard = TypeVar("Shard")

_BATCHES_AT_ONCE = 5  # so that the last one, which is not full, is a small share
_MOST_SHARDS = 32  # in memory at once
_WARMER = 0.4
_UNFINISHED = {"length": "truncated", "too_long": "prompt_too_long", "error": "server_error"}


class Check(Protocol):
    def __call__(self, text: str, /, *, model: CheckModel) -> list[Problem]: ...


class Task(NamedTuple):
    prompt: str
    language: str
    source: str
    check: Check
    redo: int = 0  # how often a reviewer has sent the result back


class Outcome(NamedTuple):
    """`text` is empty unless it passed, so what failed can't be used by mistake."""

    text: str
    problems: list[Problem]


class Writer:
    def __init__(self, model: Model, prompts: Prompts, label: str, check_model: CheckModel = None) -> None:
        self.limit, self.check_model = model.params.limit, check_model
        self.counts: Counter[str] = Counter()
        self._model, self._prompts, self._label = model, prompts, label

    def announce(self, tasks: Iterable[Task], later: str = "retries") -> None:
        prompts, tokens = self._model.ahead(map(self._request, tasks))
        say(f"{self._label}: {prompts:,} prompts of about {tokens:,} tokens in all lie ahead, and any {later}")

    def gather(self, shards: Iterable[Shard], size: Callable[[Shard], int]) -> Iterator[list[Shard]]:
        """Runs of shards to be written together, so that batches fill up. `size` is about how many tasks one has."""
        run, tasks = [], 0
        for shard in shards:
            run.append(shard)
            tasks += size(shard)
            if tasks >= _BATCHES_AT_ONCE * self._model.params.batch_size or len(run) == _MOST_SHARDS:
                yield run
                run, tasks = [], 0
        if run:
            yield run

    def write(self, tasks: Sequence[Task]) -> list[Outcome]:
        replies = self._model.ask([self._request(task) for task in tasks])
        outcomes = self._outcomes(tasks, replies)
        again = [p for p, reply in enumerate(replies) if outcomes[p].problems and reply.finish in ("stop", "length")]
        retries = self._model.ask([self._request(tasks[place], outcomes[place].problems) for place in again])
        for place, outcome in zip(again, self._outcomes([tasks[place] for place in again], retries), strict=True):
            outcomes[place] = outcome
        failed = [outcome for outcome in outcomes if outcome.problems]
        self.counts.update(accepted=len(tasks) - len(failed), retried=len(again), failed=len(failed))
        for outcome in failed:
            self.counts.update({f"failed_by_reason/{problem.reason}": 1 for problem in outcome.problems})
        return outcomes

    def _outcomes(self, tasks: Sequence[Task], replies: Sequence[Reply]) -> list[Outcome]:
        """Threads suffice, since the check's model spends its time in NumPy."""
        with ThreadPoolExecutor(worker_count() if self.check_model else 1) as pool:
            judged = pool.map(partial(_judge, model=self.check_model), tasks, replies)
            try:
                return list(progress(judged, f"{self._label}, checking", len(tasks)))
            finally:
                pool.shutdown(cancel_futures=True)  # or Ctrl-C would wait for them all

    def _request(self, task: Task, problems: Sequence[Problem] = ()) -> Request:
        told = [*problems, Problem("sent_back", "")] if task.redo else problems
        temperature = min(2.0, round(self._model.params.temperature + (_WARMER if told else 0.0), 4))
        return Request(self._prompts.messages(task.prompt, task.language, task.source, told), temperature, task.redo)


def _judge(task: Task, reply: Reply, model: CheckModel) -> Outcome:
    if reply.finish != "stop":
        return Outcome("", [Problem(_UNFINISHED[reply.finish], "")])
    text = tidy_reply(reply.text)
    problems = task.check(text, model=model) if text else [Problem("empty", "")]
    return Outcome("" if problems else text, problems)
