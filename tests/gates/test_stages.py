import json
from pathlib import Path

import pytest

from corpusmill.core import Stage
from corpusmill.gates import GateParams, enforce_verdicts, record_verdicts


def run_gates(**gates):
    """The recorded verdicts, for a corpus whose filter kept half."""
    Path("params.yaml").write_text(json.dumps({"gates": gates}))
    Path("metrics").mkdir(exist_ok=True)
    Path("metrics/filter.json").write_text('{"kept_share": 0.5}')
    with Stage("validate", GateParams) as stage:
        stage.counts["leaks"] = 0
        record_verdicts(stage, ["filter"])
    with Stage("gate", GateParams) as stage:
        enforce_verdicts(stage, "metrics/validate.json", "stamp")
    return {one["gate"]: one["status"] for one in json.loads(Path("metrics/validate.json").read_text())["verdicts"]}


def test_the_pipeline_judges_absolute_gates_and_leaves_the_rest_to_check(workspace, capsys):
    recorded = run_gates(
        own={"metric": "validate.leaks", "max": 0},
        low={"metric": "filter.kept_share", "min": 0.9, "level": "warn"},
        relative={"metric": "filter.kept_share", "max_drop": 0},
        drift={"metric": "drift.words", "max": 0},
        loss={"metric": "evaluate.small.validation.change", "max": 0},
    )
    assert recorded == {"own": "passed", "low": "warned"}
    assert "gate: warning: low: filter.kept_share is 0.5: past min 0.9" in capsys.readouterr().err
    assert Path("stamp").exists()


def test_a_misspelt_metric_stops_the_pipeline(workspace, capsys):
    with pytest.raises(SystemExit, match="1"):
        run_gates(typo={"metric": "filter.kept_shar", "min": 0})
    assert "did you mean filter.kept_share?" in capsys.readouterr().err
    assert not Path("stamp").exists()


def test_a_failed_gate_stops_training_but_not_the_report(project):
    project.set_param("train.runs", {"small": [{"stage": "pt", "max_steps": 1}]})
    project.set_param("gates.too_strict", {"metric": "filter.kept_share", "min": 0.999})
    done = project.run("dvc", "repro", "train@small", code=255)

    assert "nothing is trained: too_strict: filter.kept_share" in done.stderr
    assert "Running stage 'train" not in done.stdout
    assert not (project.path / ".corpusmill/stamps/gate").exists()
    assert "too_strict" in (project.path / "reports/index.html").read_text("utf-8")
