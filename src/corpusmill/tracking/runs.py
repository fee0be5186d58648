"""A thin client for the MLflow store."""

import json
import logging
import os
import re
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from corpusmill.core import CorpusmillError
from corpusmill.core.metrics import flatten
from corpusmill.core.project import lasting_root, stop_calls_home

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

    def log_params(self, params: Mapping[str, Any]) -> None:
        from mlflow.entities import Param

        texts = {
            _key(name): value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for name, value in flatten(params).items()
        }
        self.client.log_batch(self.id, params=[Param(name, text[:_MAX_VALUE]) for name, text in texts.items()])

    def log_metrics(self, metrics: Mapping[str, Any], step: int | None = None) -> None:
        """Values that are not numbers are left out."""
        from mlflow.entities import Metric

        now = int(time.time() * 1000)
        numbers = {_key(name): value for name, value in flatten(metrics).items() if isinstance(value, int | float)}
        self.client.log_batch(self.id, [Metric(name, float(value), now, step or 0) for name, value in numbers.items()])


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
    stop_calls_home()
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "3")  # the default takes minutes to say that it is down
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    from mlflow import MlflowClient
    from mlflow.exceptions import MlflowException

    logging.getLogger("mlflow").setLevel(logging.WARNING)
    uri = os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{lasting_root() / 'mlflow.db'}"
    experiment_name = os.environ.get("MLFLOW_EXPERIMENT_NAME", EXPERIMENT)
    try:
        client = MlflowClient(uri)
        experiment = client.get_experiment_by_name(experiment_name)
        experiment_id = experiment.experiment_id if experiment else client.create_experiment(experiment_name)
        all_tags = git_tags() | {_key(key): value for key, value in tags.items()}
        run = Run(client, client.create_run(experiment_id, tags=all_tags, run_name=name).info.run_id)
        status = "FAILED"
        try:
            yield run
            status = "FINISHED"
        except KeyboardInterrupt:
            status = "KILLED"
            raise
        finally:
            client.set_terminated(run.id, status)
    except MlflowException as error:
        cause = " ".join(str(error).split())[:200]
        raise CorpusmillError(f"MLflow did not take the run; check MLFLOW_TRACKING_URI: {cause}") from None
