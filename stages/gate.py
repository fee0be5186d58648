"""Fail if a gate failed, so that nothing is trained on bad data."""

from corpusmill.core import Stage
from corpusmill.gates import GateParams, enforce_verdicts

if __name__ == "__main__":
    with Stage("gate", GateParams) as stage:
        enforce_verdicts(stage, verdicts="metrics/validate.json", stamp=".corpusmill/stamps/gate")
