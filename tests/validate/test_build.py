import json
import random
from pathlib import Path

import pytest
from support.documents import document, heading, metrics, paragraph, random_block, write_shards
from support.exports import DATASET, export, new_jobs, page, read_file, talk

from corpusmill.chunk import ChunkParams, chunk_documents
from corpusmill.core import Block, Record, Sample, Stage, fresh_folder, read_folder
from corpusmill.core.shards import encode_rows
from corpusmill.validate import ValidateParams, check_export
from corpusmill.validate.findings import CHECKS


def manual(number, *more):
    rng = random.Random(number)
    blocks = [heading("安装"), paragraph(rng), Block("item", "先断电"), Block("code", "make", label="sh"), *more]
    return document(f"a/{number}.md", blocks)


def build(documents, pages=(), sections=None, **params):
    """Chunk the documents, and export a text for each chunk and a pair for each document."""
    Path("params.yaml").write_text(json.dumps(sections or {}))
    write_shards("data/deduped", documents)
    with Stage("chunk", ChunkParams) as stage:
        chunk_documents(stage, "data/deduped", "data/chunks", str(fresh_folder("data/ledger/dedup")))
    chunks = read_folder("data/chunks", Record)
    samples = [Sample(chunk.id, "text", chunk.metadata | {"chunk": chunk.id}, chunk.text) for chunk in chunks]
    export([*samples, *(talk(one.source) for one in documents)], pages, sections, split={"val_share": 0.3}, **params)


def validate():
    """The checks that found anything, each with its causes or else its count."""
    with Stage("validate", ValidateParams) as stage:
        check_export(stage, str(DATASET), "data/deduped", "data/chunks")
    found = metrics("validate")
    return {check: found.get("causes", {}).get(check, found[check]) for check in CHECKS if found[check]}


def rewrite(name, change):
    """`change` edits the file's first row."""
    rows = read_file(name)
    change(rows[0])
    (DATASET / f"{name}.jsonl").write_bytes(encode_rows(rows))


def append(words):
    return lambda row: row.update(text=row["text"] + words)


def without(marker):
    return lambda row: row.update(text=row["text"].replace(marker, ""))


def answer(words):
    return lambda row: row["conversations"][1].update(value=words)


@pytest.fixture
def sound():
    build([manual(number) for number in range(12)])


@pytest.mark.parametrize("form", ["sharegpt", "alpaca"])
def test_a_sound_export_passes(form):
    build([manual(number) for number in range(12)], format=form, parquet=True)
    assert validate() == {}
    assert metrics("validate")["rows"] == metrics("dataset")["rows"]
    assert metrics("validate")["source_blocks"] == {"items": 12, "code_blocks": 12}


@pytest.mark.parametrize("strategy", ["headings", "paragraphs", "document"])
@pytest.mark.parametrize("seed", range(3))
def test_no_false_alarm_on_any_mixture_of_blocks(strategy, seed):
    rng = random.Random(seed)
    documents = [document(f"a/{n}.md", [paragraph(rng), *(random_block(rng) for _ in range(6))]) for n in range(5)]
    markers = {"list_item": "<li>", "code_start": "<code>", "code_end": "</code>", "section": "〔{}〕"} if seed else {}
    build(documents, sections={"chunk": {"strategy": strategy}, "markers": markers})
    assert validate().keys() <= {"near_leaks"}  # the made-up code does repeat itself from one document to the next


def test_markers_that_are_the_sources_own_words_are_no_fault():
    build(
        [manual(n, Block("code", "<h2>\n<CODE_END> [SECTION: ", label="html")) for n in range(4)],
        [page("a/0.md", "# 页面\n\n`<h2>` 是标题。")],
    )
    assert validate() == {}


@pytest.mark.usefixtures("sound")
@pytest.mark.parametrize(
    ("name", "change", "found"),
    [
        ("pt_train", lambda row: row.update(id=1), {"bad_rows": {"wrong_fields": 1}}),
        ("pt_train", lambda row: row.update(text=None), {"bad_rows": {"wrong_fields": 1}}),
        ("pt_val", lambda row: row["metadata"].pop("source"), {"bad_rows": {"wrong_fields": 1}}),
        ("pt_train", append("\x07"), {"bad_rows": {"control_character": 1}}),
        ("pt_train", append("</s>"), {"bad_rows": {"end_token": 1}}),
        ("sft_train", answer(" "), {"bad_rows": {"blank_text": 1}}),
        ("sft_val", lambda row: row["conversations"].reverse(), {"bad_rows": {"bad_turns": 1}}),
        ("pt_train", append("\n电话13812345678"), {"personal_data": {"phone": 1}}),
        ("sft_val", answer("写信到 li.lei@163.com"), {"personal_data": {"email": 1}}),
        ("sft_train", lambda row: row.update(system="电话13812345678"), {"personal_data": {"phone": 1}}),
        ("pt_val", lambda row: row["metadata"].update(source="a/13812345678.md"), {"personal_data": {"phone": 1}}),
        ("pt_train", without("<CODE_END>"), {"unbalanced_markers": 1}),
        ("pt_train", without("<h2>"), {"unbalanced_markers": 1}),
        ("pt_val", append("\n[REF: abc"), {"unbalanced_markers": 1}),
        ("pt_train", without("[LIST]"), {"unmarked_blocks": {"items": 1}}),
        ("pt_val", without("<CODE_START>"), {"unmarked_blocks": {"code_blocks": 1}, "unbalanced_markers": 1}),
        ("sft_train", answer("- [LIST]先断电"), {"markers_in_instructions": 1}),
    ],
)
def test_each_fault_is_found_and_placed(name, change, found, capsys):
    rewrite(name, change)
    assert validate() == found
    assert all(metrics("validate")["examples"][check][0].startswith(f"{name}.jsonl:1") for check in found)
    shown = capsys.readouterr().err + Path("metrics/validate.json").read_text("utf-8")
    assert "13812345678" not in shown
    assert "li.lei" not in shown


@pytest.mark.usefixtures("sound")
@pytest.mark.parametrize(
    ("line", "cause"),
    [(b"\n", "blank_line"), (b"null\n", "wrong_fields"), (b'{"id\n', "not_json"), (b"\xff\n", "not_json")],
)
def test_a_line_that_is_no_row_is_a_bad_row(line, cause):
    path = DATASET / "pt_train.jsonl"
    path.write_bytes(line + path.read_bytes())
    assert validate() == {"bad_rows": {cause: 1}}


@pytest.mark.usefixtures("sound")
def test_a_repeated_id_and_a_wrong_index_are_found():
    rewrite("sft_train", lambda row: row.update(id=read_file("sft_train")[1]["id"]))
    (DATASET / "dataset_info.json").write_text("{}")
    assert validate() == {"bad_rows": {"repeated_id": 1, "wrong_info": 1}}


def test_a_damaged_parquet_file_is_found():
    build([manual(number) for number in range(4)], parquet=True)
    (DATASET / "pt_train.parquet").write_bytes(b"PAR1")
    assert validate() == {"bad_rows": {"not_loaded": 1}}


@pytest.mark.usefixtures("sound")
def test_leaks_between_the_splits():
    trained = read_file("pt_train")[0]
    rewrite("pt_val", lambda row: row.update(text=trained["text"] + "另有一句。"))
    assert validate() == {"near_leaks": 1}
    rewrite("pt_val", lambda row: row.update(text="[SECTION: 别处]\n" + trained["text"].partition("\n")[2]))
    rewrite("sft_val", lambda row: row["metadata"].update(document=trained["metadata"]["document"]))
    assert validate() == {"leaks": {"same_text": 1, "same_document": 1}}


@pytest.mark.usefixtures("sound")
def test_blocks_that_no_chunk_marks_are_found():
    write_shards("data/deduped", [manual(n, *[Block("item", "又一项")] * (n == 3)) for n in range(12)])
    assert validate() == {"unmarked_blocks": {"in_chunks": 1}}


def test_lengths():
    export(
        [talk(f"a/{size}.md", "问", "答" * (size - 1)) for size in (10, 100, 200, 300, 5000)], split={"val_share": 0}
    )
    fresh_folder("data/deduped"), fresh_folder("data/chunks")
    assert validate() == {}
    spread = {"min": 10, "p5": 10, "median": 200, "p95": 5000, "max": 5000, "mean": 1122}
    assert metrics("validate")["lengths"] == {"sft_train": spread | {"short_share": 0.2, "long_share": 0.2}}


def test_a_new_row_is_checked_with_its_piece_alone_and_later_lines_are_renumbered(monkeypatch):
    monkeypatch.setattr("corpusmill.dataset.pieces._PIECE_BYTES", 5_000)
    build([manual(number) for number in range(150)])
    rows, path = read_file("pt_train"), DATASET / "pt_train.jsonl"
    append("</s>")(rows[-1])
    path.write_bytes(encode_rows(rows[1:]))
    validate()
    path.write_bytes(encode_rows(rows))
    with new_jobs("validate") as ran:
        validate()
    assert len(ran) == 2  # the piece, and the load of its file
    assert metrics("validate")["examples"] == {"bad_rows": [f"pt_train.jsonl:{len(rows)} (end_token)"]}
