import json

import pytest

from corpusmill.core import CorpusmillError
from corpusmill.train.curve import Curve
from corpusmill.train.launcher import failure

UNKNOWN = "ValueError: Some keys are not used by the HfArgumentParser: ['flash_attn2']"
RELAYED = [
    "[rank1]: torch.OutOfMemoryError: CUDA out of memory.",
    "subprocess.CalledProcessError: Command 'torchrun' returned non-zero exit status 1.",
]


@pytest.mark.parametrize(
    ("code", "lines", "cause", "exit_code"),
    [
        (1, ["Traceback", UNKNOWN, ""], "does not know: 'flash_attn2'", 2),
        (1, RELAYED, "CUDA out of memory", 1),
        (-9, ["loading"], "SIGKILL, as happens when memory runs out", 1),
        (3, [], "exit code 3", 1),
    ],
)
def test_a_failure_is_one_line_with_its_cause(code, lines, cause, exit_code):
    error = failure("train.runs.x[0]", code, lines, "train.log")
    assert cause in str(error)
    assert "\n" not in str(error)
    assert error.exit_code == exit_code


def test_the_curve_waits_for_whole_lines_and_stops_a_diverged_run(tmp_path):
    log, seen = tmp_path / "trainer_log.jsonl", []
    lines = "".join(
        json.dumps({"current_steps": update, "total_steps": 2, "remaining_time": "0:00:00", "loss": loss}) + "\n"
        for update, loss in ((1, 2.5), (2, float("nan")))
    )
    curve = Curve(tmp_path, "2-sft", 10, seen.append)
    log.write_text(lines[:-5])
    curve.catch_up()
    assert [(point["update"], point["loss"]) for point in seen] == [(11, 2.5)]
    log.write_text(lines)
    with pytest.raises(CorpusmillError, match="diverged at update 2"):
        curve.catch_up()
