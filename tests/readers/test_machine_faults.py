"""A fault of the machine is never taken for a fault in the file."""

import resource
import shutil
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from pdfminer.pdfinterp import PDFPageInterpreter
from support.office import zipped
from support.pdfs import Pdf
from support.reading import read

from corpusmill.core import CorpusmillError
from corpusmill.readers import formats
from corpusmill.readers.office import libreoffice
from corpusmill.readers.pdf.plumber import Plumber

TEXT = "泵站已经完成检修，今天恢复供水。"
SHORT_OF_ROOM = r"^a file could not be read \([^()]+\): make room in the temporary folder, or set TMPDIR$"


@contextmanager
def files_of_at_most(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


CHATS = "session_id,role,content\n" + "".join(f"s{row % 99},user,{TEXT * 20}\n" for row in range(5000))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", zipped({"a.txt": TEXT * 3000})),
        ("nested.zip", zipped({"a.zip": zipped({"a.txt": TEXT * 3000})})),
        ("chats.csv", CHATS.encode()),
    ],
    ids=["archive", "nested archive", "chat log"],
)
def test_a_write_that_fails_stops_the_run(tmp_path, name, content):
    assert not read(tmp_path / name, content).refusals
    with pytest.raises(CorpusmillError, match=SHORT_OF_ROOM), files_of_at_most(100_000):
        read(tmp_path / name)


def test_libreoffice_on_a_full_disk_stops_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(libreoffice, "_PROGRAMS", ["true"])
    assert read(tmp_path / "a.rtf", rb"{\rtf1 Stop the pump.}").faults == [("damaged", 0)]
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    with pytest.raises(CorpusmillError, match=SHORT_OF_ROOM):
        read(tmp_path / "a.rtf")


def test_a_reader_that_runs_out_of_memory_is_tried_again_next_time(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "_open_reader", lambda *_: bytearray(sys.maxsize))
    [refusal] = read(tmp_path / "a.txt", TEXT).refusals
    assert (refusal.reason, refusal.retry) == ("crashed", True)


def test_a_pdf_is_not_read_worse_for_lack_of_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(PDFPageInterpreter, "process_page", lambda *_: bytearray(sys.maxsize))
    with pytest.raises(MemoryError), Plumber(Pdf(tmp_path).text(60, 60, TEXT).save()) as plumber:
        plumber.words(1)
