import pytest
from PIL import Image, ImageDraw
from support.pdfs import encoded, picture_of, write

from corpusmill.core import table_rows
from corpusmill.readers import ReadParams, image, read_file

LINES = ("Visitors sign the book at the gate, and wear", "a badge until they leave the building.")
TEXT = " ".join(LINES)


@pytest.fixture
def read(tmp_path):
    def run(data, name="a.png", **params):
        (tmp_path / name).write_bytes(data)
        (item,) = read_file(tmp_path / name, ReadParams(**params))
        return item

    return run


@pytest.fixture
def blocks(read):
    pytest.importorskip("rapidocr")
    return lambda *arguments: read(*arguments).blocks


@pytest.mark.parametrize("angle", [3, 90, 180, 270])
def test_a_picture_is_read_whichever_way_it_lies(blocks, angle, capfd):
    picture = picture_of(*LINES).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert [block.text for block in blocks(encoded(picture))] == [TEXT]
    assert capfd.readouterr() == ("", "")


def test_a_clear_background_is_white(blocks):
    assert blocks(encoded(picture_of(*LINES, mode="RGBA", background=(0, 0, 0, 0))))[0].text == TEXT


def test_each_page_of_a_tiff_is_read(blocks):
    data = encoded(picture_of("The gate is shut."), "TIFF", save_all=True, append_images=[picture_of("Ring twice.")])
    assert [(block.page, block.text) for block in blocks(data, "a.tif")] == [
        (1, "The gate is shut."),
        (2, "Ring twice."),
    ]


def test_a_long_screenshot_gives_each_line_once(blocks):
    picture = Image.new("RGB", (740, 2300), "white")
    lines = {600: "First comes the gate.", 1790: "Then the yard.", 1885: "Then the dock.", 1985: "Last is the office."}
    for y, line in lines.items():
        write(picture, 40, y, line)
    assert " ".join(block.text for block in blocks(encoded(picture))) == " ".join(lines.values())


def test_a_scanned_table_keeps_its_cells(blocks):
    picture, rows = picture_of(), [["Item", "Count"], ["Boxes", "120"]]
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            x, y = 100 + 250 * column, 200 + 70 * row
            ImageDraw.Draw(picture).rectangle((x, y, x + 250, y + 70), outline="black", width=2)
            write(picture, x + 30, y + 18, cell)
    assert [table_rows(block) for block in blocks(encoded(picture))] == [rows]


def test_bad_pictures_are_named(read, monkeypatch):
    data = encoded(picture_of(*LINES))
    assert read(data[: len(data) // 2]).reason == "truncated"
    assert read(b"Plain words.").reason == "mislabelled"
    assert read(data, ocr=False).reason == "needs_ocr"
    monkeypatch.setattr(image, "MAX_MEGAPIXELS", 0.1)
    assert read(data).reason == "too_large"
