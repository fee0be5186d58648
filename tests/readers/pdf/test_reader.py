import random
import sys

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from support.pdfs import Pdf, picture_of

from corpusmill.readers import Raw, ReadParams, Refusal, ocr, read_file

TEXT = "The gate closes at six."


def read_bytes(tmp_path, data):
    (tmp_path / "other.pdf").write_bytes(data)
    return list(read_file(tmp_path / "other.pdf", ReadParams(ocr=False)))


def partly_scanned(tmp_path):
    pdf = Pdf(tmp_path).text(60, 300, TEXT).next_page()
    return pdf.scan(picture_of("Keys stay at the desk.")).next_page()


def test_a_password_is_named(tmp_path):
    (refusal,) = Pdf(tmp_path, encrypt="secret").text(60, 300, TEXT).read()
    assert refusal.reason == "encrypted"
    assert "password" in refusal.message


def test_a_pdf_that_opens_without_a_password_is_read(tmp_path):
    assert Pdf(tmp_path, encrypt=StandardEncryption("", "owner")).text(60, 300, TEXT).texts() == [TEXT]


@pytest.mark.parametrize("share", [0.1, 0.5, 0.8])
def test_a_cut_file_is_named_as_truncated(tmp_path, share):
    data = Pdf(tmp_path).text(60, 300, TEXT).save().read_bytes()
    assert read_bytes(tmp_path, data[: int(len(data) * share)])[-1].reason == "truncated"


@pytest.mark.parametrize(
    ("data", "reason"),
    [(b"Plain words.", "mislabelled"), (b"<html>Sign in</html>", "mislabelled"), (b"%PDF-1.4\n\n%%EOF", "damaged")],
)
def test_other_faults_are_named(tmp_path, data, reason):
    assert [item.reason for item in read_bytes(tmp_path, data)] == [reason]


def test_blank_pages_are_empty_and_need_no_ocr(tmp_path):
    assert [item.reason for item in Pdf(tmp_path).next_page().read(ocr=False)] == ["empty"]


def test_damage_never_gives_an_unexplained_error(tmp_path):
    pdf = Pdf(tmp_path, pageCompression=0).text(60, 100, TEXT, "货物当天入库。").table(200, [["a", "1"], ["b", "2"]])
    data = pdf.save().read_bytes()
    chance = random.Random(0)
    for _ in range(150):
        damaged = bytearray(data)
        for _ in range(6):
            damaged[chance.randrange(len(data))] = chance.choice(b"0123456789 -")
        assert not any("Error" in item.message for item in read_bytes(tmp_path, damaged) if isinstance(item, Refusal))


def test_with_ocr_off_text_pages_stay_and_the_others_are_named(tmp_path):
    document, refusal = partly_scanned(tmp_path).scan(picture_of("More")).read(ocr=False)
    assert [block.text for block in document.blocks] == [TEXT]
    assert (refusal.reason, refusal.retry) == ("needs_ocr", False)
    assert refusal.message.startswith("pages 2-3: ")


def test_without_the_extra_the_verdict_is_not_cached(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    ocr._engine.cache_clear()
    document, refusal = partly_scanned(tmp_path).read()
    assert isinstance(document, Raw)
    assert (refusal.reason, refusal.retry) == ("missing_tool", True)
    assert "[ocr]" in refusal.message


def test_scanned_pages_take_their_place_among_text_pages(tmp_path):
    pytest.importorskip("rapidocr")
    blocks = partly_scanned(tmp_path).blocks()
    assert [(block.page, block.text) for block in blocks] == [(1, TEXT), (2, "Keys stay at the desk.")]


def test_glyphs_with_no_character_are_never_given_as_text(tmp_path):
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    data = Pdf(tmp_path).text(60, 300, "ÀÉÎÕÜ àéîõü", font="Vera").save().read_bytes()
    assert read_bytes(tmp_path, data)[0].blocks[0].text == "ÀÉÎÕÜ àéîõü"
    assert [item.reason for item in read_bytes(tmp_path, data.replace(b"/ToUnicode", b"/NoUnicode"))] == ["needs_ocr"]


def test_a_font_whose_glyphs_have_private_names_is_not_read_as_latin(tmp_path):
    data = Pdf(tmp_path).text(60, 300, "!#$%&").save().read_bytes()
    private = b"/Encoding << /Differences [33 /G21 /G22 /G23 /G24 /G25 /G26] >>"
    assert [item.reason for item in read_bytes(tmp_path, data.replace(b"/Encoding /WinAnsiEncoding", private))] == [
        "needs_ocr"
    ]
