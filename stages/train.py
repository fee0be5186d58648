"""Fine-tune a model with LLaMA-Factory. The argument names an entry of `train.runs`."""

import signal
import sys
from pathlib import Path

from corpusmill.core import Markers, Stage, load_params
from corpusmill.train import TrainParams, train_run

if __name__ == "__main__":
    run = sys.argv[1]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a scheduler's stop ends the trainer too
    with Stage(f"train/{run}", TrainParams, section="train") as stage:
        markers = load_params("markers", Markers)
        train_run(stage, run, markers, dataset=Path("data/dataset"), target=Path("models/finetuned") / run)
