"""What is known of each negation, on either side, and of the words that stand for its words on the other side."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpusmill.generate.check.alignment import Alignment
from corpusmill.generate.check.meaning import Floats
from corpusmill.generate.check.passage import Passage
from corpusmill.generate.check.suspects import Suspects, gather
from corpusmill.generate.check.tokens import NEGATION, negations

_CONDITION = re.compile(
    r"是否|如果|若|如(?![下何])|要是|未\w{1,3}不|未经|否则|不然|除非|只要|只有|才|方[可能]|前提|的话|[时后的者]$|就|则"
    r"|\b(?:if|whether|unless|until|when|otherwise)\b"
)
_CONSEQUENCE = re.compile(r"会|将|导致|造成|易|可能|\b(?:would|will|causes?|risks?|might)\b")
_MODAL = re.compile(
    r"(?:可以?|能够?|会|需要?|必?须|应当?|要|得|均|都|也|仍|已经?|支持|允许|予以|包?含|有)\w{0,2}$"
    r"|\b(?:can|may|must|will|should|also|still|is|are|was|were) (?:\w+ )?$"
)
_NEGATIVE_SENSE = re.compile(
    r"失[败效去灵]|丧失|错|异常|故障|免|远离|避|缺|停|拒|忽略|[绕跳]过|[排滤消]除|除外|防|闲置|[逾过]期|超[时过出]"
    r"|难|[看找读连收]不[到上]|不[足到同良适]|禁|忌|无|非|丢|漏|忘|断|坏|取消|作废|关闭|待|尚|空|售罄|暂缓|省[略去]"
    r"|自[愿理备费付行]|用[完尽光]|耗尽|怕|异议|差异|另[购行]|欠|少|保[持留]|正常|合格|达标|相符|一致"
    r"|fail|free|lack|stop|refus|ignor|avoid|prevent|exclud|except|block|away|off\b|less\b|clos|extra|separate"
    r"|omit|drop|eliminat|rule[ds] out|outstanding|pending|withdr|permanent|waive|forbid|prohibit|\bban|disabl"
    r"|silent|out of|preserv|ke(?:pt|ep)|\bmis|\bun(?!it|der|til)|\bnon|\blos[est]"
)
_LIMITS = re.compile(
    r"仅|只(?!读)|限|至[少多]|最[多少高低迟晚]|以[内上下]|之?内|[之以]?前|\b(?:only|within|least|most|before)\b"
)
_INSISTS = re.compile(r"也|仍|亦|同样|照[常旧]|一并|\b(?:also|still|too|even)\b")
_ALLOWS = re.compile(r"可(?!能)|允许|支持|需|须|已|\b(?:can|may|must|should|allowed)\b")
_FORBIDS = re.compile(r"别|勿|禁|不[要得许准应宜]|never|do(?: not|n.t)")
_HAS_NOT = re.compile(r"没|未|无$|no$|without")
_ANSWER = re.compile(
    r"(?:\w{1,9}[：:] ?)?(?:[那这]个?|暂时|目前)?(?:(?:不\w{1,2}|没有)[的了哦呢啊]{0,2}|no|afraid not|not .*)\W*"
)
_APOLOGY = re.compile(r"(?:\w{1,9}[：:] ?)?(?:不好意思|很?抱歉|亲|您好|sorry)\W*")
_OUTCOME = re.compile(r"[了上到动开出下来去住起掉着通清完进]")  # 查不到 denies the 查
_BOUND = re.compile(r"\s*(?:超|[低高少多大小长短晚早迟]于|满|到|够|exceed|(?:be )?(?:more|less|later|longer|fewer))")
_TROUBLE = re.compile(r"\w?(?:问题|异常|毛病|事|误|错)")
_REACH = 4  # tokens after a negation


class Denial(NamedTuple):
    clause: int
    words: str
    scope: range  # the tokens that it denies
    lead: range  # the tokens of its clause before it
    rest: str  # the text after it


def denials(aligned: Alignment) -> Suspects:
    written, source = _Side(aligned.written), _Side(aligned.source)
    if not written.denials + source.denials:
        return gather([], [])
    matrices = aligned.likeness, aligned.company, aligned.clauses, aligned.around
    forth, back = _Echoes(written, source, *matrices), _Echoes(source, written, *(one.T for one in matrices))
    # One negation answers only one: the one whose words it fits best.
    ours, theirs = ([denial.clause for denial in side.denials] for side in (written, source))
    pairs = forth.fits[:, theirs] + back.fits[:, ours].T
    clauses, features = [], []
    for echoes, fit in ((forth, pairs), (back, pairs.T)):
        answers = fit * (fit / (0.01 + fit.max(0, initial=0))) ** 3
        for number, denial in enumerate(echoes.own.denials):
            for rank, clause in enumerate(echoes.candidates(number)):
                clauses.append(denial.clause if echoes is forth else clause)
                features.append([echoes is forth, rank, *echoes.compare(number, clause, answers[number])])
    return gather(clauses, features)


class _Side:
    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.denials = list(_denials(passage))
        self.denied = np.zeros(len(passage.tokens), np.float32)
        self.denying = np.zeros(len(passage.clauses), np.float32)
        for denial in self.denials:
            self.denied[denial.scope] = 1
            self.denying[denial.clause] = 1
        # "Not allowed:" denies the cells or items under it, and a cell denies its row's and column's names.
        for number, clause in enumerate(passage.clauses):
            for label in (clause.row, clause.column, clause.heading):
                if (places := passage.places(label)) and self.denying[passage.clause_of[places[0]]]:
                    self.denying[number] = max(0.5, self.denying[number])
        texts = [clause.facts.rest for clause in passage.clauses]
        self.negative, self.limits, self.conditional, self.consequent = (
            np.array([bool(pattern.search(text)) for text in texts], np.float32)
            for pattern in (_NEGATIVE_SENSE, _LIMITS, _CONDITION, _CONSEQUENCE)
        )
        self.negative_words = [_NEGATIVE_SENSE.findall(text) for text in texts]
        self.asks = np.array([clause.asks for clause in passage.clauses], np.float32)
        self.denying_sentence = passage.over_sentences(self.denying).clip(0, 1)


def _denials(passage: Passage) -> Iterator[Denial]:
    for number, clause in enumerate(passage.clauses):
        span = passage.span(number)
        for found in negations(clause)[:_REACH]:
            first = next((place for place in span if passage.tokens[place].start >= found.end()), span.stop)
            scope, lead = range(first, min(span.stop, first + _REACH)), range(max(span.start, first - _REACH), first)
            rest, column = found.string[found.end() :], passage.places(clause.column)
            if found[0] == "不" and _OUTCOME.match(rest) and lead:
                scope, lead = range(first - 1, scope.stop), lead[:-1]
            if question := _question_answered(passage, number):
                yield Denial(passage.clause_of[question[0]], found[0], question[-3:], question[:-3][-_REACH:], "")
            # With nothing after it, as in 改期不可以, a negation denies what came before it.
            yield Denial(number, found[0], scope or column or lead, lead, rest)


def _question_answered(passage: Passage, number: int) -> range | None:
    """A bare "no" denies what was asked."""
    clauses = passage.clauses
    before = number - 1 - bool(number and _APOLOGY.fullmatch(clauses[number - 1].text.lower()))
    is_answer = before >= 0 and clauses[before].asks and _ANSWER.fullmatch(clauses[number].text.lower())
    return passage.span(before) if is_answer else None


class _Echoes:
    """The clauses of the other side that say the words of each negation of one side."""

    def __init__(
        self, own: _Side, other: _Side, likeness: Floats, company: Floats, clauses: Floats, around: Floats
    ) -> None:
        self.own, self.other, self.likeness, self.clauses = own, other, likeness, clauses
        self.echo = np.zeros((len(own.denials), len(other.passage.clauses)), np.float32)
        self.denied_echo = []
        for number, denial in enumerate(own.denials):
            scope, weights = list(denial.scope), self._weights(denial)
            local = company[scope] / (0.2 + company[scope].max(1, keepdims=True))
            links = likeness[scope] * (0.2 + 0.8 * local) + 0.1 * local
            self.echo[number] = weights @ np.maximum.reduceat(links, other.passage.starts, 1) / weights.sum()
            self.denied_echo.append((links * other.denied).max())
        near = around[[denial.clause for denial in own.denials]]
        self.fits = self.echo + 0.6 * near / (0.3 + near.max(1, keepdims=True))

    def _weights(self, denial: Denial) -> Floats:
        return self.own.passage.weights[denial.scope] * np.float32(0.6) ** np.arange(
            len(denial.scope), dtype=np.float32
        )

    def candidates(self, number: int) -> list[int]:
        fits = self.fits[number] * (1 - 0.4 * self.other.asks)
        best = np.argsort(-fits, kind="stable")[:2]
        return [int(clause) for clause in best if fits[clause] >= 0.7 * fits[best[0]]]

    def compare(self, number: int, best: int, answers: Floats) -> list[float]:
        """How a negation's clause differs from the other side's. `answers` rates each negation of that side."""
        own, other, likeness, clauses = self.own, self.other, self.likeness, self.clauses
        denial, fits, theirs = own.denials[number], self.fits[number], other.passage
        scope, span, ours = list(denial.scope), theirs.span(best), own.passage.span(denial.clause)
        within = likeness[scope][:, span]
        place = span[int((within * self._weights(denial)[:, None]).max(0).argmax())]
        text, start = theirs.clauses[best].facts.rest, theirs.tokens[place].start
        pair = likeness[ours.start : ours.stop, span.start : span.stop]
        # The clause may rewrite another one, which denies nothing.
        others = clauses[:, best] * (1 - own.denying) * (1 - own.asks)
        nearby = slice(max(0, best - 1), best + 2)
        # 停 in 停车费 denies nothing if both sides have it.
        own_text = own.passage.clauses[denial.clause].facts.rest
        negative = np.array([any(word not in own_text for word in words) for words in other.negative_words])
        return [
            self.echo[number, best],
            fits[best] / (0.01 + fits.max()),
            answers.max(initial=0),
            max((answer for answer, one in zip(answers, other.denials, strict=True) if one.clause == best), default=0),
            negative[best],
            (fits * negative).max() / (0.1 + fits[best]),
            (fits * other.limits).max() / (0.1 + fits[best]),
            within[0].max(),
            within.max(),
            likeness[denial.lead][:, span].max(initial=0),
            np.log1p(clauses[denial.clause, best]),
            np.average(pair.max(1), weights=own.passage.weights[ours]),
            np.average(pair.max(0), weights=theirs.weights[span]),
            others.max() / (0.3 + clauses[:, best].max()),
            other.denied[place],
            other.denying[best],
            other.denying_sentence[best],
            (fits * other.denying).max() / (0.1 + fits[best]),
            self.denied_echo[number],
            other.denying[nearby].sum() - own.denying[max(0, denial.clause - 1) : denial.clause + 2].sum(),
            np.clip(len(other.denials) - len(own.denials), -3, 3),
            other.negative[best],
            bool(_NEGATIVE_SENSE.search(text[max(0, start - 4) : start + 4])),
            bool(_MODAL.search(text[max(0, start - 20) : start + 1 - text[start : start + 1].isascii()])),
            bool(_INSISTS.search(text)) - bool(_INSISTS.search(own_text)),
            bool(_ALLOWS.search(text)),
            other.limits[best],
            other.conditional[best],
            other.consequent[best],
            other.consequent[nearby].max(),
            other.asks[best],
            theirs.clauses[best].place == "heading",
            theirs.clauses[best].place == "cell",
            own.negative[denial.clause],
            own.limits[denial.clause],
            own.conditional[denial.clause],
            own.asks[denial.clause],
            own.passage.clauses[denial.clause].from_asker or theirs.clauses[best].from_asker,
            own.passage.clauses[denial.clause].place != "prose",
            bool(_FORBIDS.search(denial.words)),
            bool(_HAS_NOT.search(denial.words)),
            len(denial.words) > 1,
            denial.words.isascii(),
            "的" in denial.rest[:5],
            bool(_OUTCOME.match(denial.rest)),
            bool(_BOUND.match(denial.rest)),
            bool(_TROUBLE.match(denial.rest)),
            _stands_bare(denial, own.passage, text),
            len(scope),
            likeness[scope[0]].max(),
            np.log1p(
                clauses[denial.clause, best] / (0.3 + clauses[denial.clause].sum() - clauses[denial.clause, best])
            ),
            scope[0] in denial.lead,
            own.passage.tokens[scope[0]].tag == "=",
        ]


def _stands_bare(denial: Denial, passage: Passage, text: str) -> bool:
    """Whether `text` has the first denied word itself, with nothing negative before it."""
    before, found, _ = text.partition(passage.words[denial.scope[0]])
    return bool(found) and not NEGATION.search(before) and not _NEGATIVE_SENSE.search(before[-12:])
