"""A short title for a question: its own words, without the asking."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from corpusmill.core.text import has_han
from corpusmill.generate.dialogue import clauses, is_request
from corpusmill.generate.wording import Wording
from corpusmill.generate.words import content_words, keywords

_EDGES = "，。！？；～~…,.!?; \n"
_ASKING = re.compile(r"^(?:请问|请|麻烦|那么?|另外|我们?(?=的|想|要)的?|想知道|[你您]知道|(?:能|可以)?告诉我)+")
_SOUGHT = re.compile(
    r"(?:[找订买选去]|推荐|物色|介绍|打听|哪里有|有没有)我?(?:一?[个家间款台处]|一下)"
    r"(?P<what>[^。？！]{1,60}?的(?![，,、])(?:[\w-]{1,3}[型式]|免费)?)(?P<rest>\w+)"
)
_LAST_CONDITION = re.compile(r"[^，,]*$")
_WISH = re.compile(r"打算|准备|[找去吃]")
# Each form of question, and the title that its words make.
_FORMS = [
    (re.compile(pattern, re.IGNORECASE), title)
    for pattern, title in (
        (r"(.+?)(?:之间)?(?:有什么|有啥|有何|有哪些)(区别|不同|差别|好处|作用|影响|限制|要求|条件)", r"\1的\2"),
        (r"(.+?)[，,]?(?:应?该|要)?(?:怎么办|(?:怎么|如何|怎样)(?:处理|解决))", r"\1：处理办法"),
        (r"(?:为什么|为啥)(.+)|(.+?)[，,]?(?:是什么原因|是怎么回事|是为什么)", r"\1\2的原因"),
        (r"(.+?)(?:为什么|为啥|怎么(?=还没|又|总是|老是|这么))(.+)", r"\1\2的原因"),
        (r"(?:什么是|啥是)(.+)|(.+?)(?:是什么|是多少|是啥|在哪里?|有哪些)", r"\1\2"),
        (r"([^，,]*?)(?:应?该|要)?(?:怎么样?|如何|怎样)(?:才能)?([^，,样]{2,})", r"\1\2的方法"),
        (r"([^，,]{2,}?)(?:怎么|如何|怎样)计?算", r"\1的计算方法"),
        (r"([^，,]*?)(?:能|可以|要|需要)?(\w\w)(?:多久|多长时间)", r"\1的\2时间"),
        (r"([^，,]+?)多少钱", r"\1的价格"),
        (r"([^，,]*?)(?:能不能|可不可以|是不是)([^，,]+?)吗?", r"\1能否\2"),
        (r"([^，,]*?)还?(?:(?<![功性智才不可])能|可以)([^，,]+)吗", r"\1能否\2"),
        (r"([^，,]+?)((?<![机开社])会|支持|需要)([^，,]+)吗", r"\1是否\2\3"),
        (r"how (?:do|can|should) (?:i|we|you|one) (.+)", r"How to \1"),
        (r"why (?:does|do|is|are) (?:my|our|the) (.+?) (?:show|give|return|report)(?:ing)? (.+)", r"\1: \2"),
        (r"what(?:'s| is| are) (.+)", r"\1"),
        (r"(?:why|how) (?:do|did) (?:i|we) (?:get|see) (.+)", r"Causes of \1"),
    )
]
_SPOKEN = re.compile(
    r"[你您吗呢吧呗啊呀？?。]|我(?!们自己)|这[个道家些]|什么|怎[么样]|多少|哪|(?i:\b(?:i|we|you|my|our|please)\b)"
)
_SEAM = re.compile(r"(?<=[A-Za-z])(?=的|能否|是否)|(?<=能否)(?=[A-Za-z])")
_WIDEST = 60  # columns
_MOST = 4  # questions that a page's title looks at


def width(text: str) -> int:
    """In columns: a Han character takes two."""
    return 2 * len(text) - len(text.encode("ascii", "ignore"))


@lru_cache(64)  # a question may name both its section and its page
def short_title(question: str) -> str:
    """What is sought, the question as a phrase, or the symptom: the first that fits. Empty if none does."""
    fitting = (title for title in _titles(question) if title and width(title) <= _WIDEST and not _SPOKEN.search(title))
    return next(fitting, "")


def _titles(question: str) -> Iterator[str]:
    yield from _sought(question)
    yield (whole := _reworded(question.strip(_EDGES)))
    parts = clauses(question)
    told = list(takewhile(lambda part: not is_request(part), parts))
    setting, asking = ("".join(some).strip(_EDGES) for some in (told, parts[len(told) :]))
    last = _reworded(asking) if told else whole
    # In "旧网关坏了，能退吗" the last clause says little without the first.
    if len(content_words(last)) > 3:
        yield last
    if last and has_han(setting):
        yield f"{setting}：{last}"
    if not _WISH.search(setting) and len(content_words(setting)) > 2:
        yield setting
    if not asking and told and len(content_words(told[0])) > 3:
        yield told[0].strip(_EDGES)


def page_title(questions: Sequence[str], words: Wording) -> str:
    """The titles of as many questions as fit; failing those, their topics; in English, which has no tagger, nothing."""
    kept: list[str] = []
    for title in dict.fromkeys(filter(None, map(short_title, questions[:_MOST]))):
        if not kept or width(words.semicolon.join([*kept, title])) <= _WIDEST:
            kept.append(title)
    if kept:
        title = words.semicolon.join(kept) + (words.and_more if len(kept) < len(questions) else "")
        return title[0].upper() + title[1:] if title.partition(" ")[0].islower() and not has_han(title) else title
    topics = dict.fromkeys(word for question in filter(has_han, questions[:_MOST]) for word in keywords(question)[:1])
    return words.questions_on.format(words.comma.join(topics)) if topics else ""


def _sought(question: str) -> list[str]:
    """评分4分以上的景点, for 帮我找一个评分4分以上的景点游玩; then with the last condition alone."""
    found = _SOUGHT.search(question)
    noun = next((word for word in keywords(question) if found["rest"].startswith(word)), "") if found else ""
    return (
        [what + noun for what in (found["what"], _LAST_CONDITION.findall(found["what"])[0])] if found and noun else []
    )


def _reworded(question: str) -> str:
    question = _ASKING.sub("", question)
    if len(question) <= _WIDEST * 2 and "。" not in question:
        for pattern, title in _FORMS:
            if found := pattern.fullmatch(question):
                return _SEAM.sub(" ", found.expand(title).strip())
    return ""
