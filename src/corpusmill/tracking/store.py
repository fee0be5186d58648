"""Reaching the MLflow store so that no kill or interrupt can leave it unusable."""

import logging
import os
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from corpusmill.core import CorpusmillError
from corpusmill.core.exclusive import only_one
from corpusmill.core.project import lasting_root, stop_calls_home

if TYPE_CHECKING:
    from mlflow import MlflowClient

_SQLITE = "sqlite:///"
_FOR_PROGRAMMERS = re.compile(r"\(raised as a result of [^)]*\)|\[SQL:.*", re.DOTALL)  # it would crowd out the cause


@contextmanager
def connect() -> Iterator["MlflowClient"]:
    """A client. A fault of the store within the block becomes one line."""
    stop_calls_home()
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "3")  # the default takes minutes to say that it is down
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    from mlflow import MlflowClient
    from mlflow.exceptions import MlflowException
    from sqlalchemy import make_url
    from sqlalchemy.exc import SQLAlchemyError

    logging.getLogger("mlflow").setLevel(logging.WARNING)
    logging.getLogger("mlflow.store.db.utils").setLevel(logging.CRITICAL)  # it prints a traceback of what it raises
    named = os.environ.get("MLFLOW_TRACKING_URI")
    uri = named or f"{_SQLITE}{lasting_root() / 'mlflow.db'}"
    try:
        if uri.startswith(_SQLITE):
            _create_whole(Path(make_url(uri).database or ""))
        yield MlflowClient(uri)
    except (MlflowException, SQLAlchemyError) as error:
        cause = " ".join(_FOR_PROGRAMMERS.sub("", str(error)).split())[:200]
        store = "MLFLOW_TRACKING_URI" if named else "mlflow.db"
        raise CorpusmillError(f"MLflow did not take the run; check {store}: {cause}") from None


def _create_whole(file: Path) -> None:
    """MLflow makes its tables in many transactions, and can never open a file in which that was cut short."""
    from mlflow import MlflowClient

    with only_one("mlflow"):
        if file.exists():
            return
        partial = file.with_name(f".{file.name}.partial")
        for leftover in (partial, partial.with_name(f"{partial.name}-journal")):
            leftover.unlink(missing_ok=True)
        MlflowClient(f"{_SQLITE}{partial}").search_experiments()
        partial.replace(file)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C or SIGTERM takes effect when the block ends, and a second one at once.

    An interrupt within one of MLflow's writes leaves SQLite locked for as long as the process lives.
    """
    held: list[int] = []

    def hold(number: int, _: object) -> None:
        if held:
            raise KeyboardInterrupt
        held.append(number)

    stops = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, hold) for number in stops}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])
