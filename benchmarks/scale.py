"""Whether time and memory hold up as a corpus grows: the data stages from cold, on one corpus in several shapes.

    python benchmarks/scale.py FOLDER [SHAPE ...]

FOLDER holds JSONL files whose rows have a `text`. A build takes about 20 times their size on disk.
"""

import json
import shutil
import sys
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from projects import files_in, megabytes, new_project, run_stages

SMALL_FILES = 100_000
SMALL_CHARS = 500


def many_files(files: list[Path], raw: Path) -> None:
    for number, file in enumerate(files):
        shutil.copyfile(file, raw / f"{number:06}.jsonl")


def a_tenth(files: list[Path], raw: Path) -> None:
    many_files(files[: max(1, len(files) // 10)], raw)


def one_file(files: list[Path], raw: Path) -> None:
    with (raw / "all.jsonl").open("wb") as whole:
        for file in files:
            with file.open("rb") as part:
                shutil.copyfileobj(part, whole)


def small_files(files: list[Path], raw: Path) -> None:
    for number, text in enumerate(islice(texts(files), SMALL_FILES)):
        (folder := raw / f"{number // 1000:03}").mkdir(exist_ok=True)
        (folder / f"{number:06}.md").write_text(text[:SMALL_CHARS], "utf-8")


def texts(files: list[Path]) -> Iterator[str]:
    for file in files:
        with file.open("rb") as lines:
            yield from (json.loads(line)["text"] for line in lines)


SHAPES: dict[str, Callable[[list[Path], Path], None]] = {
    shape.__name__: shape for shape in (a_tenth, many_files, one_file, small_files)
}


def main(folder: Path, shapes: list[str]) -> None:
    for name in shapes or SHAPES:
        with new_project(folder, []) as project:
            SHAPES[name](files_in(folder, "*.jsonl"), project / "data/raw")
            files = files_in(project / "data/raw")
            size, costs = megabytes(files), run_stages(project)
        print(f"{name}: {len(files):,} files, {size:,.0f} MB")
        for stage, each in costs.items():
            print(f"  {stage:10}{each.cpu:8.1f} CPU-s{each.wall:8.1f} s{each.peak_mb:7.0f} MB")
        cpu, peak = sum(each.cpu for each in costs.values()), max(each.peak_mb for each in costs.values())
        print(f"  {cpu:.0f} CPU-s, {cpu / size:.2f} for each MB; largest process {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
