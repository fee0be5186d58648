"""Ask, check, and ask once more with what was wrong."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from corpusmill.core.progress import say
from corpusmill.generate.check import Problem
from corpusmill.generate.llm.backend import Reply, Request
from corpusmill.generate.llm.checking import Check, Checking, Outcome
from corpusmill.generate.llm.model import Model
from corpusmill.generate.llm.prompts import Prompts

__all__ = ["Outcome", "Task", "Writer"]

Shard = TypeVar("Shard")

_BATCHES_AT_ONCE = 5  # so that the last one, which is not full, is a small share
_MOST_SHARDS = 32  # in memory at once
_WARMER = 0.4


class Task(NamedTuple):
    prompt: str
    language: str
    source: str
    check: Check
    redo: int = 0  # how often a reviewer has sent the result back


class Writer:
    def __init__(self, model: Model, prompts: Prompts, label: str, checking: Checking | None = None) -> None:
        self._checking = checking or Checking()
        self.limit, self.check_model = model.params.limit, self._checking.model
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
        return self._checking.outcomes([task.check for task in tasks], replies, self._label)

    def _request(self, task: Task, problems: Sequence[Problem] = ()) -> Request:
        told = [*problems, Problem("sent_back", "")] if task.redo else problems
        temperature = min(2.0, round(self._model.params.temperature + (_WARMER if told else 0.0), 4))
        return Request(self._prompts.messages(task.prompt, task.language, task.source, told), temperature, task.redo)
