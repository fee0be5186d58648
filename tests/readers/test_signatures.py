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


ZSTD = b"\x28\xb5\x2f\xfd"
OPENINGS = [
    *(PNG, b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"RIFF0000WEBPVP", b"GIF", b"PK\5\6", PDF, b"\xef\xbb\xbf" + PDF),
    *(b"\x1f\x8b\x08", b"BZh", b"\xfd7zXZ\0", ZSTD, b"\x5a*M\x18\0\0\0\0" + ZSTD, b"Rar!\x1a\7\0", b"7z\xbc\xaf'\x1c"),
    *(b"SQLite", b"{\\rtf1", (COMPOUND_FILE + b"\xa1\xb1\x1a\xe1").ljust(512) + b"\xec\xa5\xc1\0"),
]


@pytest.mark.parametrize("opening", OPENINGS, ids=range(len(OPENINGS)))
def test_no_known_kind_passes_for_text(tmp_path, opening):
    assert [refusal.reason for refusal in read(tmp_path / "a.md", opening + b" pump" * 9).refusals] == ["mislabelled"]
