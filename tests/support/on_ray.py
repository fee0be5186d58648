"""Run by test_ray.py in a network namespace of its own: two Ray nodes, and work on them."""

import glob
import json
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

import ray.cluster_utils
from support.building import build
from support.jobs import misbehave
from support.projects import Project

from corpusmill.core import CorpusmillError, Executor, Failure


def die_half_way(number: int, flag: str) -> str:
    if number == 6 and not os.path.exists(flag):
        Path(flag).touch()
        os.kill(os.getpid(), signal.SIGKILL)
    node = ray.get_runtime_context().get_node_id()
    Path(f"{flag}.{node}").touch()
    for _ in range(100):  # holds this node's one CPU, or it could do all the jobs before the other has begun
        if len(glob.glob(f"{flag}.*")) > 1:
            break
        time.sleep(0.1)
    return node


def main(project, scratch):
    os.environ["RAY_TMPDIR"] = scratch
    cluster = ray.cluster_utils.Cluster()
    node = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 80_000_000, "node_ip_address": "127.0.0.1"}
    try:
        cluster.add_node(include_dashboard=False, **node)
        cluster.add_node(**node)
        cluster.wait_for_nodes()
        os.environ |= {"RAY_ADDRESS": cluster.address, "CORPUSMILL_EXECUTOR": "ray"}
        build(project)

        from support import on_ray  # workers import a job's function by its module's name

        executor = Executor(Path(scratch, "cache"), "test")
        nodes = list(executor.run(on_ray.die_half_way, [(number, f"{scratch}/died") for number in range(12)]))
        outcomes = executor.attempt(misbehave, [("fine",), ("crash",), ("hang",)], 2)
        found = {
            "nodes": len(set(nodes)),
            "results": len(nodes),
            "died": os.path.exists(f"{scratch}/died"),
            "outcomes": [outcome.cause if isinstance(outcome, Failure) else outcome for outcome in outcomes],
        }
        try:
            list(executor.run(misbehave, [("refuse",)]))
        except CorpusmillError as error:
            found["error"] = str(error)
        print(json.dumps(found))
    finally:
        ray.shutdown()
        cluster.shutdown()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:  # short, since Ray's sockets go in it
        main(Project(Path(sys.argv[1])), folder)
