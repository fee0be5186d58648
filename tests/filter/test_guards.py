"""A quick look that spares a costly one must never hide what that would have found."""

import random
import re

import pytest

from corpusmill.filter import adverts, kind, mash, meetings, repetition, stuffing


def phrases_from(pattern, count=20_000):
    """Random joins of the pattern's own words, each with a few of those that follow it there."""
    draw, words = random.Random(0), re.findall(r"[a-z]+|[^\x00-\x7f]+", re.sub(r"\\u?\w", " ", pattern.pattern))
    glue = ["", "", "", "", " ", " ", "_", ".", ":", "123", "25%", " $5", "12345", "法"]
    for _ in range(count):
        place, parts = draw.randrange(len(words)), []
        for _ in range(draw.randint(1, 3)):
            word = words[place % len(words)]
            parts += draw.choice([word, word, draw.choice(word)]), draw.choice(glue)
            place += draw.randint(0, 14)
        yield "".join(parts)


@pytest.mark.parametrize(
    ("guard", "pattern"),
    [
        (adverts._PITCH_WORD, adverts._PITCH_PATTERN),
        (kind._LOG_WORD, kind._LOG_NAME),
        (kind._REGULATION_WORD, kind._REGULATION_NAME),
        (meetings._MEETING_WORD, meetings._MEETING_NAME),
        (re.compile(f"{mash._HELD_KEY.pattern}|{mash._FILLER_WORDS.pattern}"), mash._FILLER),
    ],
    ids=["pitch", "log", "regulation", "meeting", "filler"],
)
def test_a_guard_passes_all_that_its_pattern_matches(guard, pattern):
    matches = set(filter(pattern.search, phrases_from(pattern)))
    assert len(matches) > 10
    assert [match for match in matches if not guard.search(match)] == []


@pytest.mark.parametrize("seed", range(30))
def test_a_first_look_at_repeats_errs_only_upwards(seed):
    draw = random.Random(seed)
    words = ["".join(draw.choices("温室育苗床土的，a ", k=draw.randint(1, 20))) for _ in range(draw.randint(1, 40))]
    text = "".join(draw.choices(words, k=draw.choice([40, 100, 2000])))
    assert repetition._repeated_share(text.encode(), draw.random()) >= repetition._repeated_share(text.encode(), 1)
    worst, usage = (count(text[:900], 3) for count in (stuffing._worst_chinese_usage, stuffing._chinese_usage))
    assert worst.words <= usage.words
    assert worst.keywords >= usage.keywords
    assert worst.top_keyword >= usage.top_keyword
