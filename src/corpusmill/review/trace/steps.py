"""From a stream of rows and ledger rows to one step for each stage."""

from collections import Counter
from pathlib import PurePosixPath

from msgspec.structs import replace

from corpusmill.core import Drop
from corpusmill.review.examples import opening
from corpusmill.review.privacy import Screen
from corpusmill.review.tables import TABLES, Row
from corpusmill.review.trace.facts import counted
from corpusmill.review.trace.remedies import Limits, remedy
from corpusmill.review.trace.result import Step, Verdict
from corpusmill.review.trace.scan import STAGES, Found
from corpusmill.review.version import Version


class Funnel:
    """Counts all that it is given, and keeps `most` examples of each reason."""

    def __init__(self, version: Version, screen: Screen, most: int) -> None:
        self._version, self._screen, self._most = version, screen, most
        self._steps: dict[str, Step] = {}
        self._files: Counter[str] = Counter()

    def _step(self, stage: str) -> Step:
        return self._steps.setdefault(stage, Step(stage, "kept", TABLES[stage].unit if stage in TABLES else "pages"))

    def add(self, found: Found, text: str = "") -> None:
        """`text` is that of the record which a ledger row is about."""
        step, row = self._step(found.stage), found.row
        if isinstance(row, Row):
            step.kept += 1
            if found.stage == "dataset":
                self._files[PurePosixPath(found.file).stem] += 1
        else:
            step.reasons[row.reason] = step.reasons.get(row.reason, 0) + 1
            if step.reasons[row.reason] <= self._most:
                step.drops.append(self._verdict(found.stage, row, text))
        step.outcome = "partly" if step.kept and step.reasons else "kept" if step.kept else "dropped"

    def _verdict(self, stage: str, drop: Drop, text: str) -> Verdict:
        screen, detail = self._screen, dict(drop.detail)
        if "param" in detail:
            detail["param"] = Limits(self._version, stage, drop.source).name(detail["param"])
        shown = replace(drop, detail=screen.value(detail))
        return Verdict(
            drop.id, screen.name(drop.source), drop.reason, shown.detail, remedy(shown), opening(text, screen)
        )

    def steps(self) -> list[Step]:
        """Of the stages that were reached. One that has never run says so."""
        steps = dict(self._steps)
        for stage, table in TABLES.items():
            is_reached = any(name in self._steps and self._steps[name].kept for name in table.upstream)
            if is_reached and stage not in self._version.stages:
                steps[stage] = Step(stage, "not built", table.unit, facts=["run `dvc repro`"])
        return [steps[stage] for stage in STAGES if stage in steps]

    def result(self) -> str:
        if rows := self._files.total():
            return f"in the dataset: {rows:,} row{'s' * (rows > 1)} ({counted(self._files)})"
        steps = self.steps()
        if unbuilt := [step.stage for step in steps if step.outcome == "not built"]:
            return f"not in the dataset yet: {unbuilt[0]} has not run"
        dropping = [step for step in steps if step.reasons and step.stage != "wiki"]
        causes = "; ".join(f"{step.stage} dropped it as {', '.join(step.reasons)}" for step in dropping)
        return f"not in the dataset: {causes}" if causes else "not in the dataset"
