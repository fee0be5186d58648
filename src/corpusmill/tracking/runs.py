"""A run in the MLflow store."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from corpusmill.core.metrics import flatten
from corpusmill.tracking.store import connect, uninterrupted

if TYPE_CHECKING:
    from mlflow import MlflowClient

EXPERIMENT = "corpusmill"
_NOT_IN_A_KEY = re.compile(r"[^\w. -]")
_MAX_KEY, _MAX_VALUE = 250, 6000


def _key(name: str) -> str:
    return _NOT_IN_A_KEY.sub("_", name)[:_MAX_KEY]


@dataclass(frozen=True)
class Run:
    """Nested values are logged under dotted names."""

    client: "MlflowClient"
    id: str

    @uninterrupted()
    def log_params(self, params: Mapping[str, Any]) -> None:
        from mlflow.entities import Param

        texts = {
            _key(name): value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for name, value in flatten(params).items()
        }
        self.client.log_batch(self.id, params=[Param(name, text[:_MAX_VALUE]) for name, text in texts.items()])

    @uninterrupted()
    def log_metrics(self, metrics: Mapping[str, Any], step: int | None = None) -> None:
        """Values that are not numbers are left out."""
        from mlflow.entities import Metric

        now = int(time.time() * 1000)
        numbers = {_key(name): value for name, value in flatten(metrics).items() if isinstance(value, int | float)}
        self.client.log_batch(self.id, [Metric(name, float(value), now, step or 0) for name, value in numbers.items()])

    @uninterrupted()
    def log_file(self, name: str, content: dict[str, Any]) -> None:
        self.client.log_dict(self.id, content, name)

    @uninterrupted()
    def set_tag(self, name: str, value: str) -> None:
        self.client.set_tag(self.id, name, value)

    @uninterrupted()
    def end(self, status: str) -> None:
        self.client.set_terminated(self.id, status)


def git_tags() -> dict[str, str]:
    """The commit that the run was made from. There is none in a zip download, or before the first commit."""
    try:
        head, changes = (
            subprocess.run(["git", *words], capture_output=True, check=True).stdout.strip()
            for words in (("rev-parse", "HEAD"), ("status", "--porcelain", "--untracked-files=no"))
        )
    except (OSError, subprocess.CalledProcessError):
        return {}
    return {"mlflow.source.git.commit": head.decode(), "git_commit": head.decode(), "git_dirty": str(bool(changes))}


@contextmanager
def open_run(name: str, tags: Mapping[str, str]) -> Iterator[Run]:
    """A new run, which ends FINISHED, or FAILED or KILLED if the block raises."""
    experiment_name = os.environ.get("MLFLOW_EXPERIMENT_NAME", EXPERIMENT)
    all_tags = git_tags() | {_key(key): value for key, value in tags.items()}
    with connect() as client:
        run, status = None, "FAILED"
        try:
            with uninterrupted():
                experiment_id = _experiment_id(client, experiment_name)
                run = Run(client, client.create_run(experiment_id, tags=all_tags, run_name=name).info.run_id)
            yield run
            status = "FINISHED"
        except KeyboardInterrupt:
            status = "KILLED"
            raise
        finally:
            if run:
                run.end(status)


def _experiment_id(client: "MlflowClient", name: str) -> str:
    from mlflow.exceptions import MlflowException

    if experiment := client.get_experiment_by_name(name):
        return str(experiment.experiment_id)
    try:
        return client.create_experiment(name)
    except MlflowException as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS" or not (experiment := client.get_experiment_by_name(name)):
            raise
        return str(experiment.experiment_id)  # another run has just made it
