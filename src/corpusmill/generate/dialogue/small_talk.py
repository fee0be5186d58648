"""Greetings, thanks, apologies and farewells, found clause by clause at the two ends of a turn."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

_CLAUSE = re.compile(  # the first repeat only hurries to the next mark
    r".[^，。！？；～~…,.!?;\n]*+.*?(?:[，。！？；～~…]+|[,.!?;]+(?=\s|$|[^\x00-\x7f])|\n|$)\s*", re.DOTALL
)
_FULL_STOPS = {"，": "。", "；": "。", ",": ".", ";": "."}
_EDGES = "，。！？；～~…,.!?; \n"
_LONGEST = 60  # characters; no pleasantry is longer, and the patterns never see more

_COURTESY = (
    r"(?:.{0,3}[你您]们?好|(?:早上|上午|中午|下午|晚上)好|哈[喽啰]|嗨|喂|在[吗么嘛]|在不在|有人在?吗|在的|亲亲?|请问|打扰一?下|打扰了"
    r"|(?:好的?|那就?|真是|真的|非常|十分|万分|太|再次|先)*(?:谢谢|多谢|感谢|谢)(?:[你您].{0,10}|配合|理解|支持|亲)?"
    r"|辛苦[你您]?|麻烦[你您]?了|(?:那|[你您])?(?:不用?|[别甭太]|不必)?客气的?|不用?谢|没事|没关系|应该的|再见|拜拜|回见"
    r"|(?:那就?|也)?[祝愿][你您].{0,14}|祝.{0,6}(?:顺利|愉快|开心|快乐)|.{0,4}(?:高兴|乐意|荣幸|竭诚|开心)能?够?(?:可以)?(?:为|帮).{0,8}"
    r"|(?:这是)?我?应该做的|.{0,8}我的荣幸"
    r"|欢迎.{0,10}|这里是.{0,12}客服.{0,4}|我是.{0,10}客服.{0,6}|请?[你您]?稍[等候].{0,4}"
    r"|(?:请问)?[你您]?还?有(?:什么|其[他它]).{0,8}(?:帮|问题|需要).{0,6}|(?:如果?|若)?还?有.{0,4}(?:问题|需要|疑问)(?:请|可以?|欢迎)?(?:随时|再).{0,8}"
    r"|我?(?:暂时)?没有?(?:什么|其[他它]|别的)的?(?:问题|事情?|需要)?|我?没有问题|我?问完)[了啦啊呀哦哈呢吗哟喽咯]*"
    r"|(?:hi|hello|hey|dear)(?: there| team| all| support)?|good (?:morning|afternoon|evening)|is any(?:one|body) there"
    r"|(?:many )?thanks?(?: you)?(?: so much| very much| a lot| again| for .{1,40})?|cheers|(?:good)?bye"
    r"|you(?:'re| are) (?:very )?welcome|my pleasure|(?:glad|happy) (?:to|i could) help|have a \w+ (?:day|one|weekend)"
    r"|this is .{0,30}support|(?:how|what) (?:can|may) i (?:help|assist|do).{0,20}|(?:is there )?anything else.{0,30}"
    r"|that(?:'s| is) all|one moment(?: please)?"
    r"|(?:真的?|实在|非常|十分|很)*(?:抱歉|对不起|不好意思)(?:[亲哈啊呀哦呢]|(?:给|让|影响了?)[你您].{0,12})?"
    r"|(?:i'm |i am |we're |we are )?(?:so |very )?sorry(?: (?:about|for|to hear) .{1,40})?"
)
# From the one who asks, these only acknowledge. From the one who answers, 可以 and "sure" may be the answer.
_FILLER = r"(?:[嗯恩哦噢啊哈额]+|好的?|好[嘞滴]|收到)[了啦啊呀哦哈呢]*|ok(?:ay)?|all right|alright|well|oh"
_ACKNOWLEDGEMENT = (
    r"(?:[嗯恩哦好那]*(?:我都?)?(?:好|行|可以|知道|明白|了解|清楚|懂|记下|记住|记好|没问题|是的?|是吗|对|对了|当然可以|这样)"
    r"|(?:那|这|真是?|真的|听起来|还|都|很|挺|非常|太)*(?:不错|好|棒|可惜|遗憾|不幸|划算)的?|勉强可以|不是吧|我很?(?:满意|喜欢)|也只能这样|好吧)[了啦啊呀哦哈呢吧]*"
    r"|good|great|perfect|cool|got it|i see|understood|sounds good|that (?:helps|works|worked)|sure|right"
)
_SOUNDING_OUT = (
    r"[你您](?:看|觉得|认为)?(?:可以|行|好|怎么样|如何|满意)[吗么嘛呢不]?(?<!您可以)(?<!你可以)|希望.{0,8}(?:帮|方便|满意|喜欢).{0,4}"
    r"|(?:i )?hope (?:this|that) helps|does that (?:help|work for you)"
)
_FROM_EITHER = re.compile(f"{_COURTESY}|{_FILLER}", re.IGNORECASE)
_FROM_ASKER = re.compile(_ACKNOWLEDGEMENT, re.IGNORECASE)
_FROM_ANSWERER = re.compile(_SOUNDING_OUT, re.IGNORECASE)
# Those three are slow. A Chinese form with a wildcard needs one of these cues; any other, only their own characters.
_WILDCARD_CUE = re.compile(
    "你好|您好|们好|谢|祝|愿|高兴|乐意|荣幸|竭诚|开心|欢迎|客服|稍|帮|问题|需要|疑问|抱歉|对不起|不好意思|希望"
)
_OWN_CHARACTERS = frozenset(_COURTESY + _FILLER + _ACKNOWLEDGEMENT + _SOUNDING_OUT)
_FIRST_CJK = "\u2e80"
_THANKS = re.compile(r"(?:非常|十分|太)?(?:谢谢|多谢|感谢)[你您亲]?[了啦啊]*|thanks|thank you", re.IGNORECASE)
_POLITE_OPENING = re.compile(
    r"(?:(?:[你您]好)?我?想?(?:请问|咨询|请教)(?:一?下)?[，,：:]?|[你您]好 ?(?=[我请帮麻能])|那么(?=.{4}))"
)


def clauses(text: str) -> list[str]:
    """Clauses with their punctuation, so that they join back into `text`."""
    return _CLAUSE.findall(text)


def without_small_talk(text: str, *, asking: bool) -> str:
    parts = clauses(text.strip())
    start, stop = 0, len(parts)
    while start < stop and _is_small_talk(parts[start], asking):
        start += 1
    if start == stop:
        return ""
    while stop - 1 > start and _is_small_talk(parts[stop - 1], asking):
        stop -= 1
    text = "".join(parts[start:stop])
    may_thank = "谢" in text or "than" in text.lower()
    text = without_clauses(parts[start:stop], _is_thanks) if may_thank else closed(text)
    if start and (opening := text.partition(" ")[0]).isalpha() and opening.islower():
        text = text[0].upper() + text[1:]
    return text[polite.end() :] if asking and (polite := _POLITE_OPENING.match(text)) else text


def _is_small_talk(clause: str, asking: bool) -> bool:
    words = clause.strip(_EDGES)
    if not words or len(words) > _LONGEST:
        return not words
    may_be = words[0] < _FIRST_CJK or _OWN_CHARACTERS.issuperset(words) or _WILDCARD_CUE.search(words)
    return _has_set_form(words, asking) if may_be else False


@lru_cache(1024)  # everyone greets and thanks in the same few ways
def _has_set_form(words: str, asking: bool) -> bool:
    return bool(_FROM_EITHER.fullmatch(words) or (_FROM_ASKER if asking else _FROM_ANSWERER).fullmatch(words))


def _is_thanks(clause: str) -> bool:
    return _THANKS.fullmatch(clause.strip(_EDGES)) is not None


def without_clauses(parts: Iterable[str], unwanted: Callable[[str], bool]) -> str:
    """The other clauses as one text. Where an unwanted one ended a sentence, the sentence still ends."""
    kept: list[str] = []
    for part in parts:
        if not unwanted(part):
            kept.append(part)
        elif kept and part.rstrip().endswith(("。", ".", "！", "!")):
            kept[-1] = _with_full_stop(kept[-1].rstrip()) + (" " if kept[-1].isascii() else "")
    return closed("".join(kept))


def closed(text: str) -> str:
    """What `without_clauses` makes of a text with no unwanted clause."""
    return _with_full_stop(text.strip())


def _with_full_stop(text: str) -> str:
    """In place of the comma that a removed clause left behind."""
    return text[:-1] + _FULL_STOPS[text[-1]] if text[-1:] in _FULL_STOPS else text
