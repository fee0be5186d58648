import random

import pytest
from support.documents import document, paragraph, write_shards

from corpusmill.core import CorpusmillError, Record, list_shards, read_folder, read_rows


def shards_of(folder, records):
    write_shards(folder, records, target=5000)
    return {shard.name: shard.read_bytes() for shard in list_shards(folder)}


@pytest.mark.parametrize("seed", range(10))
def test_one_more_record_changes_few_shards(tmp_path, seed):
    rng = random.Random(seed)
    records = [document(f"{seed}/{number:04}", [paragraph(rng)]) for number in range(1000)]
    after = shards_of(tmp_path, records)
    del records[rng.randrange(len(records))]
    before = shards_of(tmp_path, records)
    assert len(before) > 50
    assert len(after.items() - before.items()) <= 3
    assert max(map(len, after.values())) < 4 * 5000


def test_a_shard_is_named_after_its_first_record(tmp_path):
    rng = random.Random(0)
    records = [document(str(number), [paragraph(rng)]) for number in range(100)]
    shards_of(tmp_path, records)
    assert all(read_rows(shard, Record)[0].id == shard.stem for shard in list_shards(tmp_path))
    assert sorted(record.id for record in read_folder(tmp_path, Record)) == sorted(record.id for record in records)


def test_missing_and_damaged_inputs_say_what_to_run(tmp_path):
    with pytest.raises(CorpusmillError, match="dvc pull"):
        list_shards(tmp_path / "absent")
    (tmp_path / "a.jsonl").write_text('{"id": "a", "te')
    with pytest.raises(CorpusmillError, match="dvc checkout"):
        list(read_folder(tmp_path, Record))
