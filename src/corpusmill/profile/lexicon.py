"""What is known of words before the corpus is read: jieba's dictionary, function words, and the user's own."""

import re
from functools import cache
from typing import Any

_ENGLISH = """
a about above after again all also although always an and another any are as at be because been before being below
between both but by can cannot could did do does doing don done down during each either else etc even ever every
example few first following for from further get gets given had has have having he her here him his how however i if
in instead into is isn it its itself just less let like ll made make makes many may me might more most much must my
need needs new next no nor not now of off often on once one only or other others our out over own per rather re same
second see shall she should since so some something still such take than that the their them then there these they
this those though through thus to too two under until up upon us use used uses using ve very via want was way we well
were what when where whether which while who why will with within without would yes yet you your doesn didn won
"""
_CHINESE = (
    "您好 你好 谢谢 客气 再见 请问 有关 相关 依法 前款 本法 示例 范例 问题 情况 时候 方面 方式 时间 小时 工作日内"
)
STOP_WORDS = frozenset(re.findall(r"\w+", f"{_ENGLISH} {_CHINESE}"))


@cache
def segmenter(own_words: tuple[str, ...]) -> Any:
    """A dictionary apart from the shared one, so that the user's words change no other stage."""
    import rjieba

    dictionary = rjieba.Jieba() if own_words else rjieba
    for word in own_words:
        dictionary.add_word(word, None, "nz")
    return dictionary


def part_of_speech(word: str, own_words: tuple[str, ...]) -> str:
    """The dictionary's tag, such as `n` or `v`. What it lacks is taken for a noun."""
    dictionary = segmenter(own_words)
    return str(dictionary.tag(word, False)[0][1]) if dictionary.has_word(word) else "n"
