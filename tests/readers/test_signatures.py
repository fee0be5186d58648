import gzip
import io
import zipfile

import pytest
from support.reading import read

from corpusmill.readers.signatures import COMPOUND_FILE

PDF, PNG = b"%PDF-1.4\n1 0 obj\n", b"\x89PNG\r\n\x1a\n" + bytes(30)


def archive():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        file.writestr("a.txt", "水泵")
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "suffix"),
    [
        ("a.docx", PDF, ".pdf"),
        ("a.md", PDF, ".pdf"),
        ("a.docx", PNG, ".png"),
        ("a.txt", archive(), ".zip"),
        ("a.xls", b"\n<HTML><table>", ".html"),
        ("a.pdf", b"<!DOCTYPE html>", ".html"),
        ("a.csv", b"<!DOCTYPE html>", ".html"),
        ("a.jsonl", gzip.compress(b"{}"), ".jsonl.gz"),
        ("a.csv.xz", gzip.compress(b"a,b"), ".csv.gz"),
        ("a.csv.gz", b"a,b\n1,2\n", ".csv"),
    ],
    ids=range(10),
)
def test_the_true_suffix_is_named(tmp_path, name, content, suffix):
    [refusal] = read(tmp_path / name, content).refusals
    assert refusal.reason == "mislabelled"
    assert refusal.message.endswith(f" {suffix}")


@pytest.mark.parametrize("text", ["BMS 是电池管理系统。", "MZ 系列已经停产。", "ID3 标签保存曲名。"])
def test_text_that_opens_like_a_signature_is_text(tmp_path, text):
    assert read(tmp_path / "a.txt", text).texts == [text]


@pytest.mark.parametrize("name", ["a.xlsx", "a.docx", "a.pptx"])
def test_a_password_is_named(tmp_path, name):
    content = COMPOUND_FILE + bytes(1020) + "EncryptedPackage".encode("utf-16-le")
    assert read(tmp_path / name, content).faults == [("encrypted", 0)]
