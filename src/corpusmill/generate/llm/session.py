"""One stage's use of the model, from its earlier replies to those that it leaves behind."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from corpusmill.core import Record, Stage, fresh_folder
from corpusmill.generate.llm.params import LlmParams
from corpusmill.generate.llm.replies import REPLIES, open_store, store_path

if TYPE_CHECKING:
    from corpusmill.generate.llm.writer import Writer


@contextmanager
def open_writer(params: LlmParams, stage: Stage[Any], source: str) -> "Iterator[Writer | None]":
    """A writer, or None with no back end. On success, writes the stage's replies and adds to its counts."""
    name, counts = stage.name, stage.counts
    counts.update(dict.fromkeys(("accepted", "retried", "failed", "prompts", "tokens/prompt", "tokens/reply"), 0))
    if params.backend == "none":
        yield None
        fresh_folder(REPLIES / name)
        if store_path(name).exists():
            with open_store(name) as store:
                store.forget_removed(_documents(stage, source), set())
        return

    # The checks behind a writer take long to load.
    from corpusmill.generate.check.entailment.model import EntailmentModel
    from corpusmill.generate.llm.checking import Checking
    from corpusmill.generate.llm.model import Model
    from corpusmill.generate.llm.prompts import Prompts
    from corpusmill.generate.llm.writer import Writer

    with open_store(name) as store:
        store.note_documents(documents := _documents(stage, source))
        model = Model(params, store, name)
        check_model = EntailmentModel(params.check_model, store.remembered) if params.check_model else None
        writer = Writer(model, Prompts(), name, Checking(check_model, store.remembered))
        yield writer
        model.export(fresh_folder(REPLIES / name))
        store.forget_removed(documents, model.used)
        counts.update(writer.counts + model.counts)
        counts["check_model_missed"] = int(bool(check_model and check_model.was_missed))


def _documents(stage: Stage[Any], source: str) -> set[str]:
    return {document for _, documents in stage.measure(_documents_in, source) for document in documents}


def _documents_in(records: list[Record]) -> list[str]:
    return sorted({record.metadata.get("document", record.id) for record in records})
