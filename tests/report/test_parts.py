import random
import string

import pytest
from support.pages import MARKUP, parsed

from corpusmill.report import bins
from corpusmill.report.charts import line_chart
from corpusmill.report.figures import compact, percent
from corpusmill.report.layout import with_masks
from corpusmill.report.markup import tag
from corpusmill.report.pairs import compare_texts
from corpusmill.report.sampling import Samples, in_turn
from corpusmill.report.wording import phrases


def test_any_string_is_text_in_an_element_and_in_an_attribute():
    draw = random.Random(0)
    pieces = [MARKUP, *"<>&\"'=/ ", "<!--", "]]>", "&lt;", "网关", "[PHONE_MASKED]"]
    for _ in range(300):
        text = "".join(draw.choices(pieces, k=8))
        assert parsed(tag("p", text, title=text)) == ([("p", {"title": text})], text)
        tags, shown = parsed(with_masks(text))
        assert (shown, len(tags)) == (text, text.count("_MASKED]"))


def test_characters_that_html_lacks_or_that_turn_text_around_are_replaced():
    assert tag("p", "a\x00\ud800\u202eb\n").encode().decode() == "<p>a\ufffd\ufffd\ufffdb\n</p>"


@pytest.mark.parametrize("package", ["corpusmill.report", "corpusmill.comparison"])
def test_each_phrase_is_in_both_languages_with_the_same_fields(package):
    for key, pair in phrases(package).items():
        english, chinese = ({field for _, field, *_ in string.Formatter().parse(text) if field} for text in pair)
        assert english == chinese, key
        assert not pair[1].isascii() or key == "drops.matches", key


def test_a_sample_does_not_depend_on_the_shards():
    draw = random.Random(1)
    items = [(draw.choice("ab"), draw.random(), place) for place in range(200)]
    expected = [item for group, _, item in sorted(items, key=lambda one: one[1]) if group == "a"][:5]
    for size in (1, 7, 200):
        whole = Samples(5)
        for start in range(0, len(items), size):
            part = Samples(5)
            for item in items[start : start + size]:
                part.offer(*item)
            whole.merge(part)
        assert whole.of("a") == expected


def test_a_rare_group_is_not_crowded_out():
    assert in_turn([[1, 2, 3, 4], [9]], 3) == [1, 9, 2]


def test_a_pair_shows_the_difference_however_deep_it_lies():
    shared = "".join(f"第{number}条规定的内容保持不变。" for number in range(500))
    sides = compare_texts(shared + "住宿标准为每晚350元。", shared + "住宿标准为每晚420元。")
    assert [text for differs, text in sides.dropped if differs] == ["350"]
    assert [text for differs, text in sides.kept if differs] == ["420"]


def test_a_pair_passes_over_punctuation_but_not_over_a_decimal_point():
    sides = compare_texts("(一)治理混乱。利率为1.5。", "（一）治理 混乱。利率为15。")
    assert (sides.dropped, sides.kept) == tuple(
        [(False, "利率为"), (True, rate), (False, "。")] for rate in ("1.5", "15")
    )


def test_figures_never_round_to_none_or_all():
    assert [percent(part, 100_000) for part in (0, 1, 99_999, 100_000)] == ["0%", "<0.1%", ">99.9%", "100%"]
    assert [compact(value) for value in (999, 1200, 999_999)] == ["999", "1.2k", "1M"]


def test_merged_bins_keep_their_total():
    merged = bins.merged([(start, 1) for start in range(0, 5000, 200)], 12)
    assert merged == [*((start, 3) for start in range(0, 4800, 600)), (4800, 1)]


@pytest.mark.parametrize("points", [[(1, 2.5)], [(1, 0.0), (2, 0.0)], [(n, 1 / n) for n in range(1, 50_000)]])
def test_any_loss_curve_is_small_and_inside_its_frame(points):
    chart = line_chart({"main": points}, "loss")
    [line] = [attributes for name, attributes in parsed(chart)[0] if name == "polyline"]
    assert all(0 <= float(value) <= 100 for pair in line["points"].split() for value in pair.split(","))
    assert len(chart) < 10_000
