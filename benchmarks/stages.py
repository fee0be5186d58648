"""Each data stage's time and memory from cold, with one worker and with two, and with nothing to do.

python benchmarks/stages.py FOLDER

FOLDER holds text files, such as Markdown and JSONL.
"""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from projects import RUNS, Cost, cost, files_in, megabytes, new_project, run_stage, run_stages
from ruamel.yaml import YAML

BUSY_WORK = "for number in range(30_000_000): str(number)"
NO_COST = Cost(0, 0, 0)
FEW_BYTES = 20_000  # a run on this much of the corpus stands for start-up


def tokenize_rate(project: Path) -> float:
    """MB of pre-training text for each CPU-second, with a vocabulary that was trained beforehand."""
    yaml = YAML()
    params = yaml.load(project / "params.yaml")
    params["tokenize"] |= {"enabled": True, "sample_chars": 3_000_000}
    yaml.dump(params, project / "params.yaml")
    run_stage(project, "tokenize")
    params["tokenize"]["model"] = str(shutil.move(project / "models/tokenizer", project / "vocabulary"))
    yaml.dump(params, project / "params.yaml")
    shutil.rmtree(project / ".corpusmill/cache")
    return megabytes(files_in(project / "data/dataset", "pt_*.jsonl")) / run_stage(project, "tokenize").cpu


def speed_up_of_the_machine(project: Path) -> float:
    """What two plain loops gain side by side. Two virtual cores are often halves of a real one."""
    words = [sys.executable, "-c", BUSY_WORK]
    with ThreadPoolExecutor(2) as pool:
        together = max(each.wall for each in pool.map(cost, [words] * 2, [project] * 2))
    return 2 * cost(words, project).wall / together


def three_ways(project: Path) -> list[dict[str, Cost]]:
    """From cold with one worker, from cold with two, and cached."""
    costs = []
    for workers in "12":
        shutil.rmtree(project / ".corpusmill/cache", ignore_errors=True)
        costs.append(run_stages(project, CORPUSMILL_WORKERS=workers))
    return [*costs, run_stages(project, CORPUSMILL_WORKERS="1")]


def best(runs: tuple[dict[str, Cost], ...]) -> dict[str, Cost]:
    return {stage: min((run[stage] for run in runs), key=lambda each: each.wall) for stage in runs[0]}


def total(costs: dict[str, Cost]) -> Cost:
    cpu, wall, peak_mb = zip(*costs.values(), strict=True)
    return Cost(sum(cpu), sum(wall), max(peak_mb))


def together(size: float, one: dict[str, Cost], two: dict[str, Cost], less: Cost = NO_COST) -> str:
    rate = size / (total(one).cpu - less.cpu)
    speed_up = (total(one).wall - less.wall) / (total(two).wall - less.wall)
    return f"{rate:.2f} MB per CPU-second; two workers give {speed_up:.2f} times one"


def start_up(files: list[Path]) -> Cost:
    """What no corpus escapes: imports, dictionaries and training the checker."""
    with new_project(Path(), []) as project, files[0].open("rb") as first:
        (project / "data/raw" / files[0].name).write_bytes(b"".join(first.readlines(FEW_BYTES)))
        return total(run_stages(project, CORPUSMILL_WORKERS="1"))


def main(folder: Path) -> None:
    files = files_in(folder)
    fixed = min(start_up(files) for _ in range(RUNS))
    with new_project(folder, files) as project:
        runs = [three_ways(project) for _ in range(RUNS)]
        one, two, cached = map(best, zip(*runs, strict=True))
        help_seconds = cost(["corpusmill", "--help"], project).wall
        ceiling = speed_up_of_the_machine(project)
        tokenized = tokenize_rate(project)
    print(f"{'stage':10}{'CPU-s':>8}{'peak MB':>9}{'2 workers':>11}{'cached s':>10}")
    for stage, alone in one.items():
        speed_up = alone.wall / two[stage].wall
        print(f"{stage:10}{alone.cpu:8.1f}{alone.peak_mb:9.0f}{speed_up:10.2f}x{cached[stage].wall:10.2f}")
    size = megabytes(files)
    print(f"{size:.1f} MB, each stage's best of {RUNS}: {together(size, one, two)}")
    for number, run in enumerate(runs, 1):
        print(f"  run {number}: {together(size, *run[:2])}")
    print(f"less {fixed.cpu:.1f} CPU-s of start-up: {together(size, one, two, fixed)}")
    print(f"two plain loops on this machine give {ceiling:.2f} times one")
    print(f"tokenize: {tokenized:.1f} MB per CPU-second")
    print(f"corpusmill --help: {help_seconds:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
