"""Each data stage's time and memory from cold, with one worker and with two, and with nothing to do.

python benchmarks/stages.py FOLDER
"""

import shutil
import sys
from pathlib import Path

from projects import Cost, cost, files_in, megabytes, new_project

from corpusmill.core.project import DATA_STAGES


def build(project: Path, workers: int) -> dict[str, Cost]:
    scripts = {stage: [sys.executable, "-P", f"stages/{stage}.py"] for stage in DATA_STAGES}
    return {stage: cost(words, project, CORPUSMILL_WORKERS=str(workers)) for stage, words in scripts.items()}


def main(folder: Path) -> None:
    files = files_in(folder)
    with new_project(folder, files) as project:
        one = build(project, 1)
        shutil.rmtree(project / ".corpusmill/cache")
        two = build(project, 2)
        cached = build(project, 1)
        help_seconds = cost(["corpusmill", "--help"], project).wall
    print(f"{'stage':10}{'CPU-s':>8}{'peak MB':>9}{'2 workers':>11}{'cached s':>10}")
    for stage, alone in one.items():
        speed_up = alone.wall / two[stage].wall
        print(f"{stage:10}{alone.cpu:8.1f}{alone.peak_mb:9.0f}{speed_up:10.2f}x{cached[stage].wall:10.2f}")
    size, cpu = megabytes(files), sum(each.cpu for each in one.values())
    speed_up = sum(each.wall for each in one.values()) / sum(each.wall for each in two.values())
    print(f"{size:.1f} MB: {size / cpu:.2f} MB per CPU-second; two workers give {speed_up:.2f} times one")
    print(f"corpusmill --help: {help_seconds:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
