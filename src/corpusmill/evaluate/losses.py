"""One held-out set's losses: overall, by group, and the worst rows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from corpusmill.core import make_id
from corpusmill.core.progress import progress
from corpusmill.evaluate.model import Model
from corpusmill.evaluate.passages import Encoder, Passage
from corpusmill.evaluate.sets import HeldOut, groups_of
from corpusmill.train.examples import Example


@dataclass
class _Total:
    rows: int = 0
    tokens: int = 0
    base: float = 0.0
    tuned: float = 0.0

    def add(self, tokens: int, base: float, tuned: float) -> None:
        self.rows += 1
        self.tokens += tokens
        self.base += base
        self.tuned += tuned

    def metrics(self) -> dict[str, Any]:
        if not self.rows:
            return {"rows": 0}
        base, tuned = self.base / self.tokens, self.tuned / self.tokens
        return {
            "rows": self.rows,
            "tokens": self.tokens,
            "base_loss": base,
            "tuned_loss": tuned,
            "change": tuned - base,
        }


class Comparison:
    """Give it the base model first and then the tuned one. Only a number for each row is kept in between."""

    def __init__(self, name: str, rows: HeldOut, encoder: Encoder, worst_rows: int) -> None:
        self.name, self.rows, self._encoder, self._worst_rows = name, rows, encoder, worst_rows
        self.worst: list[dict[str, Any]] = []
        self._base: list[float] = []
        self._all = _Total()
        self._groups: defaultdict[tuple[str, str], _Total] = defaultdict(_Total)
        self._cut, self._digest = 0, ""

    def _scored(self, model: Model, which: str) -> Iterator[tuple[Example, Passage, list[float]]]:
        for row in progress(self.rows, f"evaluate: {which} model, {self.name} rows", self.rows.size):
            passage = self._encoder.passage(row)
            if losses := model.losses(passage.tokens):
                yield row, passage, losses

    def score_base(self, model: Model) -> None:
        self._base = [sum(losses) for _, _, losses in self._scored(model, "base")]

    def score_tuned(self, model: Model) -> None:
        for (row, passage, losses), base in zip(self._scored(model, "tuned"), self._base, strict=True):
            for total in (self._all, *(self._groups[group] for group in groups_of(row).items())):
                total.add(len(losses), base, sum(losses))
            self._cut += passage.cut
            self._digest = make_id(self._digest, *(token.id for token in passage.tokens if token.scored))
            entry = {"id": row.id, "set": self.name, "stage": row.stage, "source": row.source}
            entry |= {"chunk": str(row.metadata.get("chunk", ""))}
            scores = {"base_loss": round(base / len(losses), 4), "tuned_loss": round(fmean(losses), 4)}
            self.worst = worst_of([*self.worst, entry | scores | {"tokens": passage.pieces(losses)}], self._worst_rows)

    def metrics(self) -> dict[str, Any]:
        """Two losses compare only if their `digest` is the same, which names the tokens that were scored."""
        metrics = self._all.metrics()
        for (kind, name), total in sorted(self._groups.items()):
            metrics.setdefault(f"by_{kind}", {})[name] = total.metrics()
        return metrics | ({"cut_rows": self._cut, "digest": self._digest} if self._all.rows else {})

    def bars(self) -> Iterator[dict[str, Any]]:
        named = [(f"{self.name}/{kind}/{name}", total) for (kind, name), total in sorted(self._groups.items())]
        for group, total in [(self.name, self._all), *named] if named else []:
            metrics = total.metrics()
            yield {"group": group} | {key: round(metrics[key], 4) for key in ("base_loss", "tuned_loss", "change")}


def worst_of(entries: list[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    """Chunks come before conversations, whose answers mostly repeat a chunk. A row in both sets is shown once."""
    distinct = {(entry["id"], entry["tuned_loss"]): entry for entry in reversed(entries)}
    return sorted(distinct.values(), key=lambda entry: (entry["stage"], -entry["tuned_loss"], entry["id"]))[:count]
