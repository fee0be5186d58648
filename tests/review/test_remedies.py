"""Advice must work when it is followed."""

import random
import re

import msgspec
from support.documents import document, sentence

from corpusmill.filter import FilterParams, filter_documents
from corpusmill.filter.lists import Lists
from corpusmill.review.trace.passage import locate
from corpusmill.review.trace.remedies import remedy


def junk(rng):
    prose = "".join(sentence(rng) for _ in range(rng.randint(1, 6)))
    noise = rng.choice(["★☆！", "锟斤拷", "限时特价，立即抢购！", sentence(rng)])
    return rng.choice([prose[: rng.randint(3, 29)], prose + noise * rng.randint(10, 60)])


def test_the_advised_limit_gets_a_document_past_its_rule():
    rng, seen = random.Random(2), set()
    for _ in range(60):
        text, values = junk(rng), {"language": {"enabled": False}}
        past = set()
        while drops := filter_documents(
            [document("a.txt", text)], msgspec.convert(values, FilterParams), Lists()
        ).drops:
            assert drops[0].reason not in past
            past.add(drops[0].reason)
            param, limit = re.fullmatch(r"set filter\.(\S+) to (\S+) or (?:more|less)", remedy(drops[0])).groups()
            rule, _, key = param.partition(".")
            values[rule] = {key: float(limit)} if key else int(limit)
        seen |= past
    assert seen >= {"too_short", "garbled", "symbols", "advert", "repetition"}


def test_a_passage_is_located_among_lines_that_repeat():
    rng = random.Random(4)
    for _ in range(100):
        lines = [rng.choice(["## 示例", "", "```"]) if number % 2 else sentence(rng) for number in range(60)]
        first, last = sorted(rng.sample(range(0, 60, 2), 2))
        passage = lines[first : last + 1]
        passage[-1] = "[NAME_MASKED]" + passage[-1][3:]
        assert locate("\n".join(passage), lines) == (first, last)
    assert locate("不在其中", ["别的文字"]) is None
