"""The turns of a conversation that was saved as text."""

import re
from collections import Counter
from itertools import pairwise

from corpusmill.core import Block
from corpusmill.readers.text_lines import TIMESTAMP, Line, is_finished
from corpusmill.readers.turns import role_of, split_speaker

# Chat programs put the speaker and the time on a line of their own, or the time before the colon.
_TIMED_SPEAKER = re.compile(rf"([^\W\d_][^：:\n]{{0,30}}?) ?(?:{TIMESTAMP}| \d\d?:\d\d:\d\d)(?:$|[：:]\s*(.*))")
_PERSONAL = re.compile(r"[?？我你您咱吧呢啊]|\b(?:I|[Ww]e|[Yy]ou)\b")
_MAX_SPEAKERS = 12


def find_turns(lines: list[Line]) -> dict[int, Block]:
    """The turn that starts at each line, with that line's words, if the lines are a conversation."""
    if len(lines) < 2:
        return {}
    starts = {position: start for position in range(len(lines)) if (start := _start(lines, position))[0]}
    speakers = _speakers(list(starts.values()), sum(bool(line.text) for line in lines))
    return {
        position: Block(
            "turn", said, label=speaker, role="" if speaker == "A" and "B" in speakers else role_of(speaker)
        )
        for position, (speaker, said) in starts.items()
        if speaker in speakers
    }


def _start(lines: list[Line], position: int) -> tuple[str, str]:
    text = lines[position].text
    if ":" in text[:60] and (timed := _TIMED_SPEAKER.match(text)):
        return timed[1].strip(), timed[2] or ""
    speaker, said = split_speaker(text)
    is_header = lines[position].is_entry and not speaker and len(text) <= 12 and not is_finished(text)
    return (text, "") if is_header and role_of(text) else (speaker, said)


def _speakers(starts: list[tuple[str, str]], line_count: int) -> set[str]:
    """Labels such as `电话：` look the same, so it takes a customer and an agent, or people who keep answering."""
    counts = Counter(speaker for speaker, _ in starts)
    sides = {speaker for speaker in counts if role_of(speaker)}
    regulars = {speaker for speaker, count in counts.items() if count > 1}
    spoken = [(speaker, said) for speaker, said in starts if speaker in sides | regulars]
    # `客户：某某公司` on a form is not speech, and a short example does not make a manual a conversation.
    sentences = sum(not said or is_finished(said) or "，" in said or len(said) > 20 for _, said in spoken)
    if sentences * 3 < len(spoken) or len(spoken) * 8 < line_count:
        return set()
    if {"user", "assistant"} <= set(map(role_of, sides)):
        return sides | {speaker for speaker in regulars if counts[speaker] * 4 >= len(spoken) > 8}
    changes = sum(first != second for (first, _), (second, _) in pairwise(spoken))
    personal = sum(not said or _PERSONAL.search(said) is not None for _, said in spoken)
    talks = 2 <= len(regulars) <= _MAX_SPEAKERS and changes >= 3 and personal * 5 >= 2 * len(spoken)
    return regulars | sides if talks and len(spoken) * 3 >= line_count else set()
