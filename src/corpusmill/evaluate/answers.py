"""Both models' answers to the same questions, and what is wrong with them."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from corpusmill.clean import MaskParams, mask_text
from corpusmill.core import Markers, Message
from corpusmill.core.markers import MASK
from corpusmill.core.text import HAN
from corpusmill.evaluate.model import Model
from corpusmill.evaluate.sets import Question
from corpusmill.train.tokenizer import ModelTokenizer

PROBLEMS = ("repetition", "leaked_markers", "empty")

_UNIT = re.compile(f"[{HAN}]|[^\\W\\d{HAN}]+")  # without digits, so that a numbered loop is a loop
_STUTTER = re.compile(r"([^\s\d=*#|:_~.-]{1,3}?)\1{11}")  # but not a number, a rule or a table's border
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]+`", re.DOTALL)
_RUN, _LEAST_UNITS, _REPEATED_SHARE = 5, 10, 0.45


def repeats_itself(text: str) -> bool:
    """Whether about half of it is runs of words or Han characters that it has said before."""
    units = _UNIT.findall(text.lower())
    seen: set[tuple[str, ...]] = set()
    repeated: set[int] = set()
    for start in range(len(units) - _RUN + 1):
        if (run := tuple(units[start : start + _RUN])) in seen:
            repeated.update(range(start, start + _RUN))
        seen.add(run)
    return bool(_STUTTER.search(text)) or len(repeated) >= max(_LEAST_UNITS, _REPEATED_SHARE * len(units))


class Examiner:
    def __init__(self, tokenizer: ModelTokenizer, ends: set[int], markers: Markers, mask: MaskParams) -> None:
        self._tokenizer, self._ends, self._mask = tokenizer, ends, mask
        added = tokenizer.added_tokens()
        special = [added[number] for number in tokenizer.special_ids()]
        # An answer can be cut off inside a marker, so its opening is enough.
        openings = [form.partition("{}")[0] for form in (markers.section, markers.subsection, markers.id, markers.ref)]
        literals = [*special, *(opening for opening in openings if any(map(str.isalpha, opening)))]
        self._leak = re.compile("|".join([*map(re.escape, literals), markers.pattern().pattern, MASK.pattern]))

    def problems(self, question: str, answer: str) -> list[str]:
        """A marker in code, or one that the question holds, is no leak."""
        leaks = (found[0] for found in self._leak.finditer(_CODE.sub("", answer)) if found[0] not in question)
        found = repeats_itself(answer), any(leaks), not answer.strip()
        return [problem for problem, present in zip(PROBLEMS, found, strict=True) if present]

    def ask(self, model: Model, questions: Sequence[Question], limit: int) -> list[dict[str, Any]]:
        tokenizer = self._tokenizer
        prompts = (tokenizer.chat_parts(one.system, [Message("user", one.text)])[0] for one in questions)
        replies = model.replies([tokenizer.encode(prompt).ids for prompt in prompts], self._ends, limit)
        answers = []
        for question, reply in zip(questions, replies, strict=True):
            text = tokenizer.decode(reply).rstrip("\ufffd").strip()  # the limit can fall inside a character
            problems = self.problems(question.text, text)
            masked = mask_text(text, self._mask, Counter())
            answers.append({"text": masked, "problems": problems, "finished": len(reply) < limit})
        return answers


def end_ids(tokenizer: ModelTokenizer, model: Path) -> set[int]:
    """The tokenizer's end token, and those that the model names."""
    file = model / "generation_config.json"
    named = json.loads(file.read_bytes()).get("eos_token_id") if file.is_file() else None
    ids = [*(named if isinstance(named, list) else [named]), *tokenizer.encode(tokenizer.end_token).ids[:1]]
    return {number for number in ids if number is not None}


def count_problems(answers: Sequence[dict[str, Any]]) -> dict[str, int]:
    return {problem: sum(problem in answer["problems"] for answer in answers) for problem in PROBLEMS}
