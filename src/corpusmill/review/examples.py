"""One changed row, made fit to show."""

from corpusmill.core import Drop
from corpusmill.review.compare import Changes, Delta, Side, field_changes, read_row
from corpusmill.review.privacy import HIDDEN, Screen
from corpusmill.review.result import Change, Example
from corpusmill.review.version import Version
from corpusmill.review.words import shorten, word_difference

_OPENING_CHARS = 120
_MASKED_CHARS = 20_000  # masking needs the text around the opening, but not a whole book
_FREE_TEXT = ("title", "headings", "fields", "key", "member")


def opening(text: str, screen: Screen) -> str:
    return shorten(" ".join(screen.text(text[:_MASKED_CHARS]).split()), _OPENING_CHARS)


class Examples:
    def __init__(self, old: Version, new: Version, changes: dict[str, Changes], screen: Screen) -> None:
        self._old, self._new, self._changes, self._screen = old, new, changes, screen
        # A name that a model or a label gave away can't be found again in an excerpt. So where two versions mask
        # a document differently, only its own word difference is shown, in which the two sides can be lined up.
        self._remasked = {
            delta.side.id
            for delta in changes["clean"].deltas
            if "masks" in delta.fields or delta.change == "moved"
            if any(factor.kind in ("param", "code") for factor in delta.cause.factors)
        }

    def of_row(self, stage: str, delta: Delta) -> Example:
        screen, side = self._screen, delta.side
        example = Example(stage, delta.change, side.id, screen.name(side.source))
        if delta.old and delta.new and delta.change == "changed":
            self._compare(example, delta.old, delta.new)
        elif delta.old and delta.new:
            example.old_source = screen.name(delta.old.source)
            if stage == "clean" and delta.old.body != side.body:
                old, new = read_row(self._old, delta.old.place), read_row(self._new, side.place)
                example.words = word_difference(screen.text(old.content), screen.text(new.content))
        else:
            example.text = self._opening(delta)
            own = self._changes[stage]
            if drop := (own.old_drops if delta.new else own.new_drops).get(side.id):
                example.rule, example.detail = drop.reason, screen.value(drop.detail)
        return example

    def of_drop(self, stage: str, change: Change, drop: Drop) -> Example:
        example = Example(stage, change, drop.id, self._screen.name(drop.source))
        example.rule, example.detail = drop.reason, self._screen.value(drop.detail)
        order = list(self._changes)
        for earlier in reversed(order[: order.index(stage) + 1] if stage in order else ()):
            if delta := self._changes[earlier].rows.get(drop.id):
                example.text = self._opening(delta)
                break
        return example

    def _opening(self, delta: Delta) -> str:
        if delta.side.document in self._remasked:
            return ""
        return opening(read_row(self._new if delta.new else self._old, delta.side.place).content, self._screen)

    def _compare(self, example: Example, before: Side, after: Side) -> None:
        screen, is_remasked = self._screen, after.document in self._remasked
        old, new = read_row(self._old, before.place), read_row(self._new, after.place)
        for key, (first, second) in field_changes(old, new, before.place, after.place).items():
            is_hidden = is_remasked and key in _FREE_TEXT
            shown = [{key: HIDDEN if is_hidden else value} for value in (first, second)]
            example.fields[key] = screen.value(shown[0])[key], screen.value(shown[1])[key]
        if old.content != new.content and (example.stage == "clean" or not is_remasked):
            example.words = word_difference(screen.text(old.content), screen.text(new.content))
