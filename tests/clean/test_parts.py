import json
import random

import pytest

from corpusmill.clean import CleanParams, load_rules, parts
from corpusmill.clean.files import find_files
from corpusmill.clean.flow import Flow
from corpusmill.core import Executor, ShardWriter, make_id
from corpusmill.readers import ReadParams, pieces


@pytest.mark.parametrize("seed", range(10))
def test_shards_are_cut_as_a_writer_cuts_them_wherever_the_parts_end(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(parts, "SHARD_BYTES", 300)
    rng, store = random.Random(seed), str(tmp_path / "store")
    runs = [
        [(make_id(seed, run, row), rng.randbytes(rng.choice([5, 20, 20, 400]))) for row in range(rng.randrange(30))]
        for run in range(12)
    ]
    with ShardWriter(tmp_path, 300) as writer:
        for run in runs:
            for line in run:
                writer.write_line(*line)
    jobs = parts.shard_jobs((parts.make_part(store, run, {}, {}) for run in runs), store, tmp_path)
    made = {path: content for job in jobs for path, content in parts.write_shard(*job).files.items()}
    assert made == {shard.as_posix(): shard.read_bytes() for shard in tmp_path.glob("*.jsonl")}


@pytest.fixture
def clean(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_BYTES", 1000)

    def run(texts):
        (tmp_path / "a.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        flow = Flow(Executor(tmp_path / "cache", "clean"), ReadParams(), load_rules(CleanParams(), None))
        return [row for part in flow.parts(find_files(tmp_path / "a.jsonl")) for row in parts.rows_of(part, flow.store)]

    return run


def test_copies_of_a_record_get_ids_of_their_own_in_every_piece(clean):
    first = make_id("a.jsonl", "Stop the pump.")
    assert [row.id for row in clean(["Stop the pump."] * 100)] == [first, *(make_id(first, n) for n in range(1, 100))]


def test_a_line_inserted_in_a_file_redoes_one_piece_and_moves_the_ledgers_lines(clean, tmp_path):
    texts = [*(f"Open valve {number}." for number in range(200)), ""]
    assert clean(texts)[-1].detail["line"] == 201
    before = set((tmp_path / "cache").iterdir())
    assert clean(["Stop the pump.", *texts])[-1].detail["line"] == 202
    assert len(set((tmp_path / "cache").iterdir()) - before) <= 7 < len(before) / 4
