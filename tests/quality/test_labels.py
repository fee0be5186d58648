import json

import pytest
from support.quality import chunk

from corpusmill.core import Block, CorpusmillError, Markers
from corpusmill.quality.labels import read_labels


@pytest.fixture
def read(tmp_path):
    def run(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [(label.passage.text, label.verdict, label.badness) for label in read_labels(tmp_path, Markers())]

    return run


def test_a_folder_names_its_documents_verdict(read):
    files = {"good/a.md": "# A\n\nOne.\n\n# B\n\nTwo.", "bad/menu/b.txt": "Home", "README.md": "x", "good/.keep": ""}
    assert read(files) == [("Home", "menu", 1), ("One.\nA", "good", 0), ("Two.\nB", "good", 0)]


@pytest.mark.parametrize(
    "content",
    [
        "text,label,grade\n蜂群在春天繁殖得很快,good,\n加微信领取免费资料,,2\n",
        "\ufeffText;Label;Grade\r\n蜂群在春天繁殖得很快; GOOD ;\r\n;;\r\n加微信领取免费资料;;2,0\r\n还没有判定;;\r\n",
        "三月抽查\n\n评分\t文本\t标签\n\t蜂群在春天繁殖得很快\t好\n2\t加微信领取免费资料\n".encode("gb18030"),
    ],
)
def test_tables_as_people_save_them(read, content):
    assert read({"a.csv": content}) == [("蜂群在春天繁殖得很快", "good", 0), ("加微信领取免费资料", "bad", 0.8)]


def test_a_chunk_is_read_without_its_markers(read):
    text = chunk(Block("heading", "Use", 2), Block("item", "Run it"), Block("code", "go()"), stamps="\n[ID: x]").text
    assert read({"a.jsonl": json.dumps({"text": text, "grade": 3})}) == [("Run it\nUse\ngo()", "good", 0.25)]


def test_the_later_verdict_counts(read):
    assert read({"1.csv": "text,label\nSame,good", "2.csv": "text,label\nSame,bad"}) == [("Same", "bad", 1)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.md", "Text", "has no verdict"),
        ("a.jsonl", '\n{"text": "x"', "line 2: each line must be one JSON object"),
        ("a.jsonl", '{"text": "x"}', "needs `text`, and `label` or `grade`"),
        ("a.jsonl", '{"text": "x", "grade": 7}', "from 1 to 5"),
        ("a.csv", "text,label\nx,fine", "line 2: `label` must be one of good, bad"),
        ("a.csv", "text,label\nx, y,good", "more cells than the header"),
        ("a.csv", "x,good", "needs a header"),
    ],
)
def test_bad_labels_name_the_cause(read, name, content, message):
    with pytest.raises(CorpusmillError, match=message):
        read({name: content})
