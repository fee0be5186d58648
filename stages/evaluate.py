"""Compare a run's model with the one that it started from. The argument names an entry of `train.runs`."""

import sys
from pathlib import Path

from corpusmill.core import Stage
from corpusmill.evaluate import EvaluateParams, evaluate_run

if __name__ == "__main__":
    run = sys.argv[1]
    with Stage(f"evaluate/{run}", EvaluateParams, section="evaluate") as stage:
        evaluate_run(
            stage,
            run,
            tuned=Path("models/finetuned") / run,
            dataset=Path("data/dataset"),
            lists=Path("data/lists/evaluate"),
            target=Path(f"models/evaluation/{run}.json"),
        )
