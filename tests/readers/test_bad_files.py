"""The same mishaps, to a file of each format."""

import gzip
import io
import json
import random

import openpyxl
import pptx
import pyarrow
import pyarrow.parquet
import pytest
import xlwt
from support.office import epub, par, saved, word, zipped
from support.pdfs import Pdf, encoded, picture_of
from support.reading import read

from corpusmill.readers.formats import FORMATS

TEXT = "水泵停机以后，应当先关闭出口阀门。"
RECORDS = json.dumps([{"text": f"{number} {TEXT}"} for number in range(99)]).encode()


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    """A sound file for each format that can tell whether it is whole."""
    deck, book, old_book, parquet = pptx.Presentation(), openpyxl.Workbook(), xlwt.Workbook(), io.BytesIO()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = TEXT
    book.active["A1"] = TEXT
    old_book.add_sheet("泵").write(0, 0, TEXT)
    pyarrow.parquet.write_table(pyarrow.table({"text": [TEXT]}), parquet)
    return {
        ".docx": word(par(TEXT)),
        ".pptx": saved(deck),
        ".xlsx": saved(book),
        ".xls": saved(old_book),
        ".epub": epub({"a": TEXT}),
        ".zip": zipped({"a.txt": TEXT}),
        ".pdf": Pdf(tmp_path_factory.mktemp("pdf")).text(60, 100, TEXT).save().read_bytes(),
        ".parquet": parquet.getvalue(),
        ".json": RECORDS,
        ".json.gz": gzip.compress(RECORDS),
        ".png": encoded(picture_of("Pump")),
        ".rtf": rb"{\rtf1 " + b"Stop the pump. " * 20 + b"}",
    }


READ_HERE = [".docx", ".pptx", ".xlsx", ".xls", ".epub", ".zip", ".pdf", ".parquet", ".json", ".json.gz"]


def reasons(found):
    return {refusal.reason for refusal in found.refusals}


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_empty_file(tmp_path, suffix):
    assert read(tmp_path / f"a{suffix}", b"").faults == [("empty", 0)]


@pytest.mark.parametrize("suffix", [*READ_HERE, ".png", ".rtf"])
@pytest.mark.parametrize("share", [0.3, 0.6, 0.95])
def test_a_cut_file_is_called_truncated(tmp_path, good, suffix, share):
    assert "truncated" in reasons(read(tmp_path / f"a{suffix}", good[suffix][: int(len(good[suffix]) * share)]))


@pytest.mark.parametrize("suffix", [*READ_HERE[:8], ".png", ".doc", ".ppt", ".warc", ".eml"])
def test_another_format_is_read_or_called_mislabelled(tmp_path, good, suffix):
    for true_suffix in set(READ_HERE) - {suffix}:
        found = read(tmp_path / f"a{suffix}", good[true_suffix])
        assert reasons(found) == {"mislabelled"} or (TEXT in found.texts[0] and not found.refusals), true_suffix


@pytest.mark.parametrize("suffix", READ_HERE)
def test_damage_gives_text_or_a_row_that_names_a_mend(tmp_path, good, suffix):
    chance = random.Random(suffix)
    for _ in range(10):
        content = bytearray(good[suffix])
        place = chance.randrange(len(content))
        content[place : place + 8] = chance.randbytes(8)
        found = read(tmp_path / f"a{suffix}", bytes(content), ocr=False)
        assert found.documents or found.refusals
        assert all(": " in refusal.message for refusal in found.refusals)
