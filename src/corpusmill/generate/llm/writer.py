"""Ask, check, and ask once more with what was wrong."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from corpusmill.core import Record, read_folder
from corpusmill.core.progress import say
from corpusmill.core.stage import fresh_folder
from corpusmill.generate.check import Problem
from corpusmill.generate.llm.backend import Reply, Request
from corpusmill.generate.llm.model import Model
from corpusmill.generate.llm.params import LlmParams
from corpusmill.generate.llm.prompts import Prompts
from corpusmill.generate.llm.replies import REPLIES, ReplyStore, store_path
from corpusmill.generate.llm.tidy import tidy_reply

_WARMER = 0.4
_UNFINISHED = {"length": "truncated", "too_long": "prompt_too_long", "error": "server_error"}


class Task(NamedTuple):
    prompt: str
    language: str
    source: str
    check: Callable[[str], list[Problem]]
    redo: int = 0  # how often a reviewer has sent the result back


class Outcome(NamedTuple):
    """`text` is empty unless it passed, so what failed can't be used by mistake."""

    text: str
    problems: list[Problem]


class Writer:
    def __init__(self, model: Model, prompts: Prompts, label: str) -> None:
        self.limit = model.params.limit
        self.counts: Counter[str] = Counter()
        self._model, self._prompts, self._label = model, prompts, label

    def announce(self, tasks: Iterable[Task], later: str = "retries") -> None:
        prompts, tokens = self._model.ahead(map(self._request, tasks))
        say(f"{self._label}: {prompts:,} prompts of about {tokens:,} tokens in all lie ahead, and any {later}")

    def write(self, tasks: Sequence[Task]) -> list[Outcome]:
        replies = self._model.ask([self._request(task) for task in tasks])
        outcomes = list(map(_judge, tasks, replies))
        again = [p for p, reply in enumerate(replies) if outcomes[p].problems and reply.finish in ("stop", "length")]
        retries = self._model.ask([self._request(tasks[place], outcomes[place].problems) for place in again])
        for place, reply in zip(again, retries, strict=True):
            outcomes[place] = _judge(tasks[place], reply)
        failed = [outcome for outcome in outcomes if outcome.problems]
        self.counts.update(accepted=len(tasks) - len(failed), retried=len(again), failed=len(failed))
        for outcome in failed:
            self.counts.update({f"failed_by_reason/{problem.reason}": 1 for problem in outcome.problems})
        return outcomes

    def _request(self, task: Task, problems: Sequence[Problem] = ()) -> Request:
        told = [*problems, Problem("sent_back", "")] if task.redo else problems
        temperature = min(2.0, round(self._model.params.temperature + (_WARMER if told else 0.0), 4))
        return Request(self._prompts.messages(task.prompt, task.language, task.source, told), temperature, task.redo)


def _judge(task: Task, reply: Reply) -> Outcome:
    if reply.finish != "stop":
        return Outcome("", [Problem(_UNFINISHED[reply.finish], "")])
    text = tidy_reply(reply.text)
    problems = task.check(text) if text else [Problem("empty", "")]
    return Outcome("" if problems else text, problems)


@contextmanager
def open_writer(params: LlmParams, stage: str, source: str, counts: Counter[str]) -> Iterator[Writer | None]:
    """A writer, or None with no back end. On success, writes the stage's replies and adds to its `counts`."""
    counts.update(dict.fromkeys(("accepted", "retried", "failed", "prompts", "tokens/prompt", "tokens/reply"), 0))
    if params.backend == "none":
        yield None
        fresh_folder(REPLIES / stage)
        if store_path(stage).exists():
            with closing(ReplyStore(stage)) as store:
                store.forget_removed(_documents(source), set())
        return
    with closing(ReplyStore(stage)) as store:
        store.note_documents(documents := _documents(source))
        model = Model(params, store, stage)
        writer = Writer(model, Prompts(), stage)
        yield writer
        model.export(fresh_folder(REPLIES / stage))
        store.forget_removed(documents, model.used)
        counts.update(writer.counts + model.counts)


def _documents(source: str) -> set[str]:
    return {record.metadata.get("document", record.id) for record in read_folder(source, Record)}
