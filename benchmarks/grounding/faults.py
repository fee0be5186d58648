"""Faults made by rule from a faithful rewrite, to give fit.py more examples than were written.

Each function gives the pairs of a text and a source that it can make of a row.
"""

import re
from itertools import combinations

_FLIPS = [
    (re.compile(pattern), words.split("/"))
    for pattern, words in (
        (
            r"(?:不能|不可以?|不得|无法|禁止|严禁|不允许|切勿|请勿|不宜|不应|不要|不予)(?!超过|[低高少多晚]于)",
            "可以/可/也可/仍可/能/允许",
        ),
        (r"无需|无须|不需要?|不必|不用", "需/需要/须/仍需/必须"),
        (r"不会", "会/也会/将"),
        (r"不(?=支持|影响|包[含括]|含|收|受|[计算退提适接参承属在]|再)", "/也/均"),
        (r"尚?未(?![来成经满])", "已/已经/"),
        (r"(?<!有)没有|无(?![需须法论线理条])", "有/存在"),
        (r"(?<![不即许认方])可以?(?![能靠见])", "不可/不能/无法/不得"),
        (r"(?<![不无所必])(?:需要?|须)(?![求知])|必须", "无需/无须/不需要/不必"),
        (r"(?<![不开例周晨机社])会(?![议员场计后上])", "不会"),
        (r"(?<![不未予])(?=支持|包含|允许|影响|收取|提供|计入|适用|属于)", "不"),
        (r"已经?", "未/尚未"),
        (r"\bcannot\b", "can"),
        (r"\b(?:do|does|did) not |(?<=[a-z]) not\b|\bnever |\bno longer ", ""),
        (r"\bwithout\b", "with"),
        (r"\bno\b(?! longer| more| later)", "a/some"),
        (r"\b(can|may|must|should|will|is|are|was|were)\b(?! no| never)", r"\1 not"),
    )
]


def flipped(row):
    text = row["rewrite"]
    for pattern, words in _FLIPS:
        for found in pattern.finditer(text, text.find("\n")):
            word = found.expand(words[found.start() % len(words)])
            yield text[: found.start()] + word + text[found.end() :], row["source"]


def _rival_figures(row, aligned):
    text = row["rewrite"]
    figures = [token.quantity for token in aligned.written.tokens if token.quantity and token.quantity.certain]
    once = [one for one in figures if text.count(one.text) == 1 and one.measure not in ("date month", "date year")]
    for one, other in combinations(once, 2):
        in_range = re.search(f"{re.escape(one.text)}.{{0,4}}(?:[-~–至到、或]|to|or).?{re.escape(other.text)}", text)
        comparable = one.measure or one.number / 25 < other.number < one.number * 25
        if one.measure == other.measure and one.value != other.value and comparable and not in_range:
            yield one.text, other.text


def swapped(row, aligned):
    for one, other in _rival_figures(row, aligned):
        yield row["rewrite"].replace(one, "\0").replace(other, one).replace("\0", other), row["source"]


def repeated(row, aligned):
    for pair in _rival_figures(row, aligned):
        yield from ((row["rewrite"].replace(*order), row["source"]) for order in (pair, pair[::-1]))


def unsourced(row, aligned):
    """The source loses the one clause that a written clause rests on, which leaves an addition on the topic."""
    written, source = aligned.written, aligned.source
    for number, clause in enumerate(written.clauses):
        best, span = aligned.clauses[number].argmax(), written.span(number)
        likeness, elsewhere = aligned.likeness[span], source.clause_of != best
        only_there = (likeness.max(1) > 0.6) & (likeness[:, elsewhere].max(1, initial=0) < 0.5)
        is_words = all(written.tokens[place].tag not in ("id", "=") for place in span)
        if (
            clause.place == "prose"
            and is_words
            and elsewhere.sum() > 5
            and only_there @ written.weights[span] >= max(2, 0.5 * len(span))
        ):
            yield row["rewrite"], row["source"].replace(source.clauses[best].text, "", 1), clause.text


def refilled(row, aligned, cells, draw):
    """A cell of words from another table."""
    for cell in wordy_cells(aligned):
        other = draw.choice([other for other in cells if other.isascii() == cell.isascii()])
        if other not in row["source"]:
            yield row["rewrite"].replace(f"| {cell} |", f"| {other} |", 1), row["source"]


def wordy_cells(aligned):
    clauses = aligned.written.clauses
    return [one.text for one in clauses if one.row and len(one.text) > 1 and not one.facts.quantities]
