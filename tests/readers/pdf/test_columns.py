import textwrap

from support.pdfs import Pdf

LEFT = "Drivers check the brakes, the lights and the load before each trip, and note every fault in the yard log."
RIGHT = "Clerks match each delivery note with its order, and pass the ones that differ to the manager by noon."


def two_columns(pdf, top, left=LEFT, right=RIGHT):
    """Drawn row by row, so that the file's own order is the wrong one."""
    for row, pair in enumerate(zip(textwrap.wrap(left, 34), textwrap.wrap(right, 34), strict=True)):
        pdf.text(60, top + 14 * row, pair[0]).text(260, top + 14 * row, pair[1])
    return pdf


def test_columns_are_read_in_turn_whatever_the_order_of_drawing(tmp_path):
    pdf = two_columns(Pdf(tmp_path), 200).text(140, 170, "Duties at the depot and the office", size=16)
    assert pdf.texts() == ["Duties at the depot and the office", LEFT, RIGHT]


def test_a_title_parts_two_sets_of_columns(tmp_path):
    pdf = two_columns(Pdf(tmp_path), 200).text(60, 290, "At night", size=14)
    assert two_columns(pdf, 315, RIGHT, LEFT).texts() == [LEFT, RIGHT, "At night", RIGHT, LEFT]


def test_a_column_may_start_higher_than_the_one_before_it(tmp_path):
    pdf = Pdf(tmp_path).text(260, 200, *textwrap.wrap(RIGHT, 34))
    assert " ".join(two_columns(pdf, 400, right=LEFT).texts()) == f"{LEFT} {RIGHT} {LEFT}"


def test_bullets_do_not_make_a_column(tmp_path):
    pdf = Pdf(tmp_path)
    for row, duty in enumerate(["Lock the gate", "Count the keys", "Sign the log"]):
        pdf.text(60, 200 + 14 * row, f"{row + 1}.").text(90, 200 + 14 * row, duty)
    assert [(block.kind, block.label, block.text) for block in pdf.blocks()] == [
        ("item", "1.", "Lock the gate"),
        ("item", "2.", "Count the keys"),
        ("item", "3.", "Sign the log"),
    ]
