"""Clauses that use the source's words to say the opposite: a negation gained or lost, or left for right."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from corpusmill.core.text import HAN
from corpusmill.generate.check.evidence import Evidence, editorial_words, is_akin, same_word
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.statements import Clause
from corpusmill.generate.words import content_words

_NEGATION = re.compile(
    r"不(?!相同|[同过少足到断仅但论管错久然止如])[会能得可再要应必予用需是]?|无(?![论线]|理由|条件)[法需须]?|(?<!有)没有?|未(?!来)|[而并]非|禁止|严禁|切?勿"
    r"|(?<![分区特级类性识个告差派辨鉴判])别(?![的人处名墅])[用再]?"
    r"|\b(?:not|no|never|cannot|without|neither|nor)\b|n['’]t\b|rather than|instead of"
)
_CONDITION = re.compile(
    r"是否|如果|若|^则|未\w{1,3}不|未经|否则|除非|只要|只有|才|前提|的话|[时后]$|\b(?:if|whether|unless|until|only|when|otherwise)\b"
)
_PHRASE = re.compile(rf"[{HAN}]{{2,5}}|(?:be |to )?[a-z]{{4,}}")
_DESCRIBES = re.compile(rf"[{HAN}]{{0,4}}的")
_CONSEQUENCE = re.compile(r"会|将|导致|造成|[须需应]|\b(?:would|will|causes?|risks?|needs?|requires?)\b")
_ALLOWS = re.compile(r"(?:可以?|能够?|会|需要?|必须|应当?|均|都|\b(?:can|may|must|will|should) )$")
_LOSS = re.compile(r"丢|\blos[est]")
_NEAR = 5  # characters
_LINK = re.compile(r"^(?:受|属于|计入|算作?|在|作为)(?=..)")
_NEGATIVE_SENSE = re.compile(
    r"失[败效去]|丧失|错误|异常|故障|免|远离|避开|缺|停[止用机电]|暂停|拒|忽略|[绕跳]过|[排滤]除|防止?|闲置|逾期|超[时过出]|仅|只(?!读)|难以|[看找读连收]不[到上]"
    r"|fail|free|lack|stop|refus|ignor|avoid|prevent|exclud|block"
    r"|forbid|prohibit|disabl|silent|out of|preserv|kept|\bmis|\bun(?!it|der)|\blos[est]"
)


def contradicted(clauses: list[Clause], written: Evidence, evidence: Evidence) -> Iterator[Problem]:
    denials = [(phrase, other) for other in evidence.clauses if _is_plain(other) for phrase in _denied_phrases(other)]
    asserted = [(other, other.subject | _asserted(other)) for other in evidence.clauses]
    swaps = list(_swaps(written, evidence))
    for clause in (clause for clause in clauses if clause.place in ("prose", "cell") and not clause.asks):
        if (
            _is_reversed(clause, asserted)
            or any(_stands_for(clause, ours, other) for ours, other in swaps)
            or (_is_plain(clause) and (_drops_a_denial(clause, denials, evidence) or _adds_a_denial(clause, evidence)))
        ):
            yield Problem("contradicted", clause.text)


def _is_plain(clause: Clause) -> bool:
    return clause.place == "prose" and not clause.asks and not _CONDITION.search(clause.text.lower())


def _denied_phrases(clause: Clause) -> list[str]:
    return [found[0] for part in _after_negations(clause.text.lower()) if (found := _PHRASE.match(part.lstrip()))]


def _after_negations(text: str) -> list[str]:
    """What follows each negation, but for one that only picks out a case, as in 未使用的账号."""
    return [part for part in _NEGATION.split(text)[1:] if not _DESCRIBES.match(part)]


def _drops_a_denial(clause: Clause, denials: list[tuple[str, Clause]], evidence: Evidence) -> bool:
    """Whether it affirms the very words that the source only denies: 可以结转, where that has 不结转."""
    text = clause.text.lower()
    for phrase, denier in denials:
        shared = _longest_opening(phrase, text)
        if (
            shared
            and _affirms(text, shared)
            and not _CONSEQUENCE.search(text.partition(shared)[2])
            and _same_matter(clause, denier, shared, evidence)
            and not any(_affirms(other.text.lower(), shared) for other in evidence.clauses if not other.asks)
        ):
            return True
    return False


def _adds_a_denial(clause: Clause, evidence: Evidence) -> bool:
    """Whether it denies the very words that the source only allows or demands."""
    for phrase in _denied_phrases(clause):
        shared = _longest_opening(phrase, evidence.text)
        uses = [other for other in evidence.clauses if shared and shared in other.text.lower() and not other.asks]
        if any(_same_matter(clause, other, shared, evidence) for other in uses) and all(
            _allows(use, shared) for use in uses
        ):
            return True
    return False


def _allows(clause: Clause, phrase: str) -> bool:
    text = clause.text.lower()
    return _is_plain(clause) and bool(_ALLOWS.search(text.partition(phrase)[0])) and _affirms(text, phrase)


def _same_matter(clause: Clause, other: Clause, shared: str, evidence: Evidence) -> bool:
    """A long source uses any one word of other things too, so more than that must be in common."""
    rest = {word for word in clause.words if word not in shared} - editorial_words()
    around = {word for near in evidence.by_sentence[other.sentence] for word in near.subject if word not in shared}
    # One new word beside it, as in 设有健身房, makes no other matter.
    rest = {word for word in rest if len(rest) > 1 or evidence.has_word(word)}
    return not rest or len(content_words(shared)) > 1 or any(is_akin(word, around) for word in rest)


def _longest_opening(phrase: str, text: str) -> str:
    sizes = [len(phrase)] if phrase.isascii() else range(len(phrase), 1, -1)
    return next((phrase[:size] for size in sizes if phrase[:size] in text and content_words(phrase[:size])), "")


def _affirms(text: str, phrase: str) -> bool:
    before, found, after = text.partition(phrase)
    return bool(found) and not (
        _NEGATION.search(before + found)
        or _NEGATION.search(after.partition("、")[0])
        or _NEGATIVE_SENSE.search(before + after)
    )


@cache
def _contrasts() -> list[list[re.Pattern[str]]]:
    lines = Path(__file__).with_name("contrasts.txt").read_text("utf-8").splitlines()[1:]
    return [
        [re.compile((r"\b(?:{})\b" if line.isascii() else "{}").format(one.replace("/", "|"))) for one in line.split()]
        for line in lines
    ]


def _swaps(written: Evidence, evidence: Evidence) -> Iterator[tuple[re.Pattern[str], Clause]]:
    """Each opposite that only the text has, with each clause of the source that has one that the text lacks."""
    for members in _contrasts():
        for ours in (member for member in members if member.search(written.text) and not member.search(evidence.text)):
            lost = [member for member in members if not member.search(written.text)]
            yield from ((ours, other) for other in evidence.clauses if any(_upholds(other, one) for one in lost))


def _upholds(clause: Clause, member: re.Pattern[str]) -> bool:
    found = member.search(clause.text.lower())
    return found is not None and not _NEGATION.search(found.string[max(0, found.start() - _NEAR) : found.start()])


def _stands_for(clause: Clause, ours: re.Pattern[str], other: Clause) -> bool:
    if not _upholds(clause, ours):
        return False
    words = {word for word in clause.subject - editorial_words() if not ours.search(word)}
    return 3 * sum(same_word(word, other.subject) for word in words) >= len(words)


def _is_reversed(clause: Clause, asserted: list[tuple[Clause, set[str]]]) -> bool:
    """Whether the source's closest clauses say the same words, and only one side denies them."""
    words = _asserted(clause)
    names_its_row = clause.place == "cell" and not clause.context[0]
    under_a_denial = any(map(_NEGATION.search, clause.context))
    if len(words) < 2 or names_its_row or under_a_denial or _CONDITION.search(clause.facts.rest):
        return False
    shared = [(sum(_is_echoed(word, theirs) for word in words), other) for other, theirs in asserted]
    best = max((count for count, _ in shared), default=0)
    closest = [other for count, other in shared if count == best]
    return best >= max(2, 0.6 * len(words)) and all(_opposes(clause, other) for other in closest)


def _asserted(clause: Clause) -> set[str]:
    return set(content_words(_NEGATION.sub(" ", " ".join([*clause.context, clause.facts.rest])))) | {
        *clause.facts.identifiers
    }


def _denied(clause: Clause) -> set[str]:
    """The first word after each negation, passing over one that only links: 影响 in 不受影响."""
    parts = _after_negations(clause.facts.rest)
    return {word for part in parts for word in content_words(_LINK.sub("", part))[:1]}


def _opposes(clause: Clause, other: Clause) -> bool:
    ours, theirs = _denied(clause), _denied(other)
    if other.asks or bool(ours) == bool(theirs) or _CONDITION.search(other.facts.rest):
        return False
    plain = other if ours else clause
    if _NEGATION.search(plain.facts.rest):
        return False
    # 解析失败 says the same as 无法解析, and "kept" as "not lost".
    hidden = _NEGATIVE_SENSE.search(plain.facts.rest) or _LOSS.search(clause.facts.rest + other.facts.rest)
    return not hidden and any(_is_echoed(word, _asserted(plain)) for word in ours or theirs)


def _is_echoed(word: str, words: set[str]) -> bool:
    """Speech has 退 and 扣掉 where writing has 退货 and 扣除."""
    return same_word(word, words) or (not word.isascii() and any(other[0] == word[0] for other in words))
