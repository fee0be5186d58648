"""Made-up samples, and the stages from `dataset` on, run in this process."""

import json
import random
from contextlib import contextmanager
from pathlib import Path

from support.documents import paragraph, write_params, write_shards

from corpusmill.core import Drop, Message, Record, Sample, Stage, fresh_folder, make_id, read_folder
from corpusmill.core.shards import encode_rows
from corpusmill.dataset import DatasetParams, build_dataset
from corpusmill.dataset.rows import FILES

DATASET = Path("data/dataset")


def about(source, name, **metadata):
    return {"source": source, "document": make_id(source), "chunk": make_id(source, name), "grade": "A"} | metadata


def text(source, words=None, name=0, **metadata):
    words = paragraph(random.Random(f"{source}{name}"), 2).text if words is None else words
    return Sample(make_id(source, name, "text"), "text", about(source, name, **metadata), words)


def talk(source, *turns, name=0, roles=("user", "assistant"), **metadata):
    turns = turns or [paragraph(random.Random(f"{source}{name}{role}"), 1).text for role in roles]
    messages = [Message(roles[place % len(roles)], turn) for place, turn in enumerate(turns)]
    return Sample(make_id(source, name, "qa"), "qa", about(source, name, **metadata), messages=messages)


def page(source, article, **metadata):
    known = {"source": source, "document": make_id(source), "title": "页面", "method": "source"}
    return {"id": make_id(source), "article": article, "metadata": known | metadata}


def texts(metadata=None, **sizes):
    """`texts(a=3)` is three documents in the folder a, of one sample each."""
    return [text(f"{folder}/{n}.md", **(metadata or {})) for folder, size in sizes.items() for n in range(size)]


def export(samples, pages=(), sections=None, **params):
    """Run `dataset`, and give the rows of each file."""
    write_params(dataset=params, **(sections or {}))
    write_shards("data/samples", samples, target=20_000)
    write_shards("data/scored", [Record(sample.id, "", sample.metadata) for sample in samples], target=20_000)
    (fresh_folder("data/pages") / "0.jsonl").write_bytes(encode_rows(pages))
    with Stage("dataset", DatasetParams) as stage:
        build_dataset(stage, "data/samples", "data/pages", "data/scored", str(DATASET))
    return {name: read_file(name) for name in FILES}


def read_file(name):
    return [json.loads(line) for line in (DATASET / f"{name}.jsonl").read_text("utf-8").splitlines()]


def left_out():
    return list(read_folder("data/ledger/dataset", Drop))


def field(rows, name):
    return [row["metadata"][name] for row in rows]


@contextmanager
def new_jobs(stage):
    """Gives a set that afterwards holds the jobs that had to be run."""
    folder, ran = Path(".corpusmill/cache/jobs", stage), set()
    before = set(folder.glob("[!.]*"))
    yield ran
    ran.update(set(folder.glob("[!.]*")) - before)
