"""Gates: limits on metrics, absolute or against a base revision."""

from corpusmill.gates.check import check_project
from corpusmill.gates.judge import Gate, Verdict
from corpusmill.gates.stages import GateParams, enforce_verdicts, record_verdicts

__all__ = ["Gate", "GateParams", "Verdict", "check_project", "enforce_verdicts", "record_verdicts"]
