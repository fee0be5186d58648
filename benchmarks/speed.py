"""`dvc repro dedup` from cold against Data-Juicer on the same work, each less its own start-up.

python benchmarks/speed.py FOLDER DJ_PROCESS

FOLDER holds Markdown files. DJ_PROCESS is the path of `dj-process`, in an environment of its own:
pip install torch py-data-juicer==1.6.1 aiohttp ray ftfy
"""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from projects import RUNS, cost, files_in, megabytes, new_project, write_records

FEW = 3  # a run on this many files stands for start-up
PEER_STEPS = [
    *({f"{name}_mapper": None} for name in ("fix_unicode", "whitespace_normalization")),
    *({f"{name}_filter": None} for name in ("text_length", "alphanumeric", "character_repetition", "word_repetition")),
    {"pii_redaction_mapper": None},
    {
        "document_minhash_deduplicator": {
            "tokenization": "character",
            "window_size": 5,
            "num_permutations": 128,
            "num_bands": 16,
            "num_rows_per_band": 8,
        }
    },
]
OFFLINE = {"PIP_NO_INDEX": "1", "UV_OFFLINE": "1", "HF_HUB_OFFLINE": "1"}  # it installs packages as it runs otherwise


def main(folder: Path, peer: Path) -> None:
    def ours(files: list[Path]) -> float:
        with new_project(folder, files) as project:
            return cost(["dvc", "repro", "dedup"], project).cpu

    def theirs(files: list[Path]) -> float:
        with tempfile.TemporaryDirectory() as scratch:
            write_records(Path(scratch, "in.jsonl"), (file.read_text("utf-8") for file in files))
            config = {"dataset_path": "in.jsonl", "export_path": "out/final.jsonl", "np": 1, "process": PEER_STEPS}
            # By default it drops each document that a step fails on, which would pass for speed.
            Path(scratch, "config.yaml").write_text(json.dumps(config | {"skip_op_error": False}))
            return cost([str(peer), "--config", "config.yaml"], Path(scratch), HOME=scratch, **OFFLINE).cpu

    files = files_in(folder, "*.md")
    size = megabytes(files) - megabytes(files[:FEW])
    tools: dict[str, Callable[[list[Path]], float]] = {"Corpusmill": ours, "Data-Juicer": theirs}
    runs = [{name: (run(files), run(files[:FEW])) for name, run in tools.items()} for _ in range(RUNS)]
    rates = []
    for name in tools:
        whole, start_up = (min(seconds) for seconds in zip(*(run[name] for run in runs), strict=True))
        rates.append(size / (whole - start_up))
        print(f"{name}: {whole:.1f} CPU-s, {start_up:.1f} of them start-up: {rates[-1]:.2f} MB per CPU-second")
    print(f"{len(files):,} files, {size:.1f} MB, best of {RUNS}: {rates[0] / rates[1]:.1f} times Data-Juicer's rate")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]).absolute())
