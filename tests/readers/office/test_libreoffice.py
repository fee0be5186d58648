import os
import shutil
from pathlib import Path

import pptx
import pytest
from support.office import needs_libreoffice, par, resave, word, zipped
from support.reading import read

from corpusmill.readers.office import libreoffice

SAMPLE = Path(__file__).parents[3] / "data/raw/policies/现场工程师岗位说明书.docx"
RTF = rb"{\rtf1 Stop the pump.}"


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return Path(shutil.copy(SAMPLE, tmp_path_factory.mktemp("office")))


@pytest.fixture(scope="module")
def old_word(sample):
    return resave(sample, "doc").read_bytes()


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a shell script in LibreOffice's place."""

    def install(script):
        (path := tmp_path / "office").write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    monkeypatch.setattr(libreoffice, "_PROGRAMS", [str(tmp_path / "office")])
    return install


@needs_libreoffice
def test_the_old_format_gives_the_same_text(tmp_path, old_word):
    assert read(tmp_path / "a.doc", old_word).texts == read(SAMPLE).texts


@needs_libreoffice
@pytest.mark.parametrize("suffix", ["docx", "odt"])
def test_a_copy_that_libreoffice_saved_gives_the_same_text(sample, suffix):
    assert read(resave(sample, suffix)).texts == read(SAMPLE).texts


@needs_libreoffice
def test_old_slides(sample):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "启动", "检查油位\n打开阀门"
    deck.save(source := sample.with_name("deck.pptx"))
    assert read(resave(source, "ppt")).texts == ["# 启动\n\n- 检查油位\n- 打开阀门"]


@needs_libreoffice
def test_a_cut_or_locked_old_file(tmp_path, old_word):
    locked = bytearray(old_word)
    locked[locked.index(b"\xec\xa5") + 11] |= 1  # the flag in Word's header
    assert read(tmp_path / "a.doc", bytes(locked)).faults == [("encrypted", 0)]
    assert read(tmp_path / "a.doc", old_word[:-2000]).faults == [("truncated", 0)]


def test_a_locked_open_document(tmp_path):
    manifest = "<manifest><file-entry><encryption-data/></file-entry></manifest>"
    content = zipped({"mimetype": "application/vnd.oasis.opendocument.text", "META-INF/manifest.xml": manifest})
    assert read(tmp_path / "a.odt", content).faults == [("encrypted", 0)]


def test_without_libreoffice(tmp_path, program):
    [refusal] = read(tmp_path / "a.rtf", RTF).refusals
    assert (refusal.reason, refusal.retry, "dvc repro --force" in refusal.message) == ("missing_tool", True, True)
    assert read(tmp_path / "a.doc", word(par("新格式。"))).texts == ["新格式。"]


def test_a_conversion_that_fails_is_tried_again_next_time(tmp_path, program):
    program("exit 1")
    [refusal] = read(tmp_path / "a.rtf", RTF).refusals
    assert (refusal.reason, refusal.retry) == ("damaged", True)


def test_a_conversion_that_hangs_is_ended(tmp_path, program):
    program(f"echo $$ > {tmp_path}/pid; exec sleep 600")
    assert read(tmp_path / "a.rtf", RTF, max_seconds=2).faults == [("timeout", 0)]
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
