"""Whether a question can be understood without the turns before it. In doubt, it can't."""

import re
from functools import lru_cache
from itertools import dropwhile

from corpusmill.core.text import split_sentences
from corpusmill.generate.cues import with_initials
from corpusmill.generate.dialogue.small_talk import clauses
from corpusmill.generate.words import content_words

_ASKING_MARKS = tuple(mark + closer for mark in "？?" for closer in ("", *'”"）)'))
_ASKING_ENDS = tuple(words + stop for words in ("吗", "怎么办", "是什么", "是多少") for stop in ("", *"。！"))
_ASKING_STARTS = ("如何", "怎么", "怎样", "为什么", "什么是")
_REQUEST = with_initials(
    "？?吗什怎如多哪啥几请帮告推想给pnw",
    r"[？?]|吗|什么|怎[么样]|如何|多[少久长]|哪|啥|(?<![十好了])几|(?<!申)请|帮|告诉|推荐|(?<!不)想|给我|(?i:\b(?:please|need|want)\b)",
)
_POINTER = with_initials(
    "它他她这那该此上前刚其后你您ita",
    r"(?<!其)[它他她]|[这那](?:[家个里儿边些样种款台两几位条项次俩]|$)|(?<![应活])该(?![怎如])|(?<![因如彼])此(?!外)"
    r"|上述|上面|前面|刚才|刚刚|其中|前者|后者|[你您]说的"
    r"|(?i:\bit\b(?! (?:takes?|costs?|means?|possible|safe|necessary|ok|okay|free|better) (?:to|for|when|if|that) ))"
    r"|(?i:\b(?:its|they|them|their|that one|this|these|those|above|the same|the former|the latter)\b|\bthat\W*$)",
)
_RELATIVE = with_initials(
    "周附旁其别另除换naoei",
    r"周边|周围|附近|旁边|其[他它]|别的|另一|除了|换一|(?i:\b(?:nearby|another|other|else|instead)\b)",
)
_POINTED_NOUN = with_initials("这那该此t", r"(?:[这那][家个款台种]|该|此)(\w\w)|(?i:\b(?:this|that) (\w+))")
_NEW_SEARCH = with_initials(
    "找推物订买有lfr",
    r"(?:找|推荐|物色|[订买])(?:一?[个家间款台]|一下)[^。？！]*?的\w\w|有没有[^。？！]*?的\w{2,5}推荐"
    r"|(?i:\b(?:looking for|find me|recommend) an? )",
)
_NEW_TOPIC = re.compile(
    r"(?:另外|此外|顺便问一?下|再问一?[下个]|我?还有一?个问题"
    r"|(?i:by the way|another question|one more (?:thing|question)))[，,：:.。 ]*"
)
_WISH = re.compile(r"[要找订买\d]|打算|(?i:looking|find|recommend)")
_AFTERWARDS = re.compile(
    r"^(?:\w{1,2}完\w{0,2}?|\w{1,5}?[之以]?后|接下来|然后|最后|那么?)，?(?=[我你您请帮想再在还能]|麻烦|可以)"
)
_AGAIN = re.compile(r"^((?:请|麻烦|能|可以|[我你您]们?)*)[再在还](?=请|帮|给|麻烦|想|需要|要|得|找|推荐)")
_ONE_CASE = with_initials(
    "订工单运快这已oti",
    r"(?:订单|工单|单号|运单|快递|(?i:order|ticket))[^，。,.\d]{0,8}\d{6}|这[笔张](?:订单|工单|款项)|已经?[为帮给][你您]"
    r"|(?i:\bI(?: have|'ve) (?:just |now )?(?:refunded|cancell?ed|reset|escalated|updated|issued) )",
)
_DEED = (
    "上门|到场|到达|赶到|过去|联系[你您]|[和与跟][你您]联系|回电|回访|答复|回复[你您]|发出|发货|寄出|送达|送到|到账"
    "|补发|补寄|重发|换货|退款|安排|处理|加急|催|登记|反馈|转接|转交|提交|申请|核实|修复|派"
)
_PROMISE = with_initials(
    "今明后本这下稍待一我马立现已iw'",
    rf"(?:[今明后]天|[今明][早晚日]|[本这下]周[一二三四五六日内]|稍后|[待一]会儿?)[^，。；请]{{0,12}}(?:{_DEED})"
    rf"|(?:我们?这边|我(?!们)|马上|立即|立刻|这就|现在)[^，。；]{{0,4}}[为帮给替][你您][^，。；]{{0,4}}(?:{_DEED})"
    rf"|(?:我(?:们?这边)?(?:马上|立即|立刻|这就|现在|已经?|会)|(?<!\w)已经?)(?:去|就)?(?:{_DEED})"
    r"|(?i:\bI(?:'ll| will|'m going to| am going to) (?:\w+ )?"
    r"(?:send|ship|refund|escalate|arrange|book|schedule|forward|cancel|call|get back|follow up|look into)\b"
    r"|(?:\bwill|'ll|\bis coming)\b[^.]{0,60}\b(?:today|tomorrow|tonight|this (?:morning|afternoon|evening))\b)",
)
# With one of these, a sentence states a rule, or tells the asker what to do.
_GENERAL = re.compile(
    r"如果|若|的话|一般|通常|凡是|下单|建议|可以|请[你您]?(?:在|于|稍后)|(?i:\b(?:if|when|once|usually|normally|orders)\b)"
)
_ASKS_BACK = re.compile(r"[？?]\s*$|请(?:[你您]|先)?(?:提供|告诉|告知)|(?i:please (?:provide|tell me|send))")
_HOW_TO = re.compile(r"如何|怎[么样]|什么是|(?i:how (?:do|can) (?:i|we) |how to )")
_SUBJECT = re.compile(r"(.{2,30}?)(?:的|周边|附近|可以|有|是|在|能)")
_MODEL_NUMBER = re.compile(r"[A-Za-z]-?\d")
_NAME_TAGS = frozenset(("ns", "nt", "nz", "nr", "nrt"))


def is_question(text: str) -> bool:
    return (
        text.rstrip().endswith(_ASKING_MARKS)
        or text.removesuffix("\n").endswith(_ASKING_ENDS)
        or text.startswith(_ASKING_STARTS)
    )


def is_request(text: str) -> bool:
    """Whether a turn asks for anything, as a question or not."""
    return _REQUEST.search(text) is not None


@lru_cache(64)  # an exchange is judged for its thread, its dialogue and its pair
def is_one_case(question: str, answer: str) -> bool:
    """Whether the answer rests on one customer's records, acts on them or promises to. A model would make those up."""
    return _ONE_CASE.search(f"{question}\n{answer}") is not None or any(map(_promises, split_sentences(answer)))


def _promises(sentence: str) -> bool:
    promise = _PROMISE.search(sentence)
    return promise is not None and not _GENERAL.search(sentence, 0, promise.end())


def without_asking_back(answer: str) -> str:
    """An answer without the closing sentences that ask for details. Empty if it does nothing else."""
    sentences = split_sentences(answer)
    while sentences and _ASKS_BACK.search(sentences[-1]):
        sentences.pop()
    return "".join(sentences).rstrip()


def own_question(turn: str) -> str:
    """The turn's last sentence, if that is a whole question with a subject of its own."""
    last = split_sentences(turn)[-1]
    return last if is_question(last) and not _POINTER.search(last) and len(content_words(last)) > 3 else ""


def leans(question: str) -> bool:
    """Whether it points at something before naming anything: "这家店在哪", but not "网关离线了，它还缓存吗"."""
    pointer = _POINTER.search(question)
    return pointer is not None and len(content_words(question[: pointer.start()])) < 2


def pointed_nouns(question: str) -> list[str]:
    """The 餐馆 of 这家餐馆."""
    return [chinese or english for chinese, english in _POINTED_NOUN.findall(question)]


def new_matter(question: str) -> str:
    """A later question as it would open a conversation, or nothing if it carries on the matter in hand."""
    announced = _NEW_TOPIC.match(question)
    question = question[announced.end() :] if announced else question
    fresh = _NEW_SEARCH.search(question) or (
        (announced or _HOW_TO.match(question)) and len(content_words(question)) > 2
    )
    if not fresh or _POINTER.search(question) or _RELATIVE.search(question):
        return ""
    # Its first clauses may still be a reaction to the last answer, or say that this comes after it.
    wanted = dropwhile(lambda clause: not _WISH.search(clause) and not is_request(clause), clauses(question))
    question = _AFTERWARDS.sub("", "".join(wanted) if _NEW_SEARCH.search(question) else question) or question
    question = _AGAIN.sub(r"\1", question)
    return question[0].upper() + question[1:]


def names_its_subject(question: str, earlier: str) -> bool:
    """Whether it is one clause that opens with a name from an `earlier` answer: "颐和园的门票多少钱"."""
    import rjieba

    subject = _SUBJECT.match(question)
    if not subject or subject[1] not in earlier or len(clauses(question)) > 1 or _POINTER.search(question):
        return False
    return bool(_MODEL_NUMBER.search(subject[1])) or (
        len(subject[1]) > 2 and any(tag in _NAME_TAGS for _, tag in rjieba.tag(subject[1]))
    )
