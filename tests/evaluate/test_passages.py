from random import Random

import pytest
from support.training import SENTENCES, tokenizer_in

from corpusmill.core import Markers, Message
from corpusmill.evaluate.passages import Encoder
from corpusmill.train.examples import Example

CHUNK = "[SECTION: 发票][ID: 3fa2]\n<h2>开票</h2>\n- [LIST]三天"


def passage(folder, row, added=(), max_tokens=256):
    return Encoder(tokenizer_in(folder, added), tokenizer_in(folder), Markers(), max_tokens).passage(row)


def scored_text(found):
    pieces = found.pieces([1.0] * sum(token.scored for token in found.tokens))
    return "".join(text for text, loss in pieces if loss is not None)


@pytest.mark.parametrize("added", [(), Markers().tokens()])
def test_markers_are_not_scored(tmp_path, added):
    assert scored_text(passage(tmp_path, Example("a", {}, CHUNK), added)) == "\n开票\n- 三天"


def test_only_the_answers_of_a_conversation_are_scored(tmp_path):
    turns = [Message("user", "问"), Message("assistant", "答"), Message("user", "q"), Message("assistant", "a")]
    assert scored_text(passage(tmp_path, Example("a", {}, system="规则", turns=turns))) == "答a"


def test_a_long_question_leaves_room_for_its_answer(tmp_path):
    turns = [Message("user", "问" * 500), Message("assistant", "z" * 500)]
    found = passage(tmp_path, Example("a", {}, turns=turns), max_tokens=32)
    assert (len(found.tokens), scored_text(found), found.cut) == (32, "z" * 16, True)


@pytest.mark.parametrize("seed", range(10))
def test_pieces_join_into_the_text(tmp_path, seed):
    text = "".join(Random(seed).choices([*SENTENCES, "😀", "𠀀", "  ", "\n", "[LIST]", "<h2>"], k=12))
    found = passage(tmp_path, Example("a", {}, text), max_tokens=2000)
    pieces = found.pieces([2.0] * sum(token.scored for token in found.tokens))
    assert "".join(piece for piece, _ in pieces) == text
    assert all(piece for piece, _ in pieces)
    assert {loss for _, loss in pieces} <= {2.0, None}
