"""The quick checks in front of patterns must let through all that the patterns match."""

import random
import re

from corpusmill.clean.mask import number_labels, numbers
from corpusmill.clean.mask.scanning import any_of, joined, located

NUMBERS = [
    *("110101199003077777", "A123456(7)", "GB82 WEST 1234 5698 7654 32", "6222 0212 3456 7890", "(+86) 139 1234 5678"),
    *(
        "+1 (415) 555-0123",
        "(010) 6355 3377",
        "400-555-0100",
        "1.39e+10",
        "EA1234567",
        "ab12345678",
        "0086 10 63553377",
    ),
]


def test_every_shape_opens_where_one_is_looked_for():
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices([*NUMBERS, *" -(+x号7"], k=4))
        starts = {place.start() for place in numbers._SHAPE_START.finditer(text)}
        for shape in numbers._SHAPES:
            assert {start for start in range(len(text)) if shape.pattern.match(text, start)} <= starts


def test_every_label_opens_with_a_character_that_is_tried():
    for words in number_labels._LABELS.values():
        for word in re.sub(r"\(\?<![^)]*\)|\(\?:|\[", "", words).split("|"):
            assert re.match(number_labels._OPENER, word)


def test_matches_are_told_by_their_text():
    chance = random.Random(0)
    for _ in range(300):
        texts = ["".join(chance.choices(["泵", "a", "\n", "\udcff", "ÿ"], k=chance.randrange(4))) for _ in range(6)]
        data = joined(texts)
        found = located(any_of(["泵", "aa"]).find_matches_as_indexes(data), data)
        assert list(found) == [position for position, text in enumerate(texts) if "泵" in text or "aa" in text]
