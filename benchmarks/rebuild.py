"""What `dvc repro dataset` costs after one document is added, edited or deleted, against the cold build.

python benchmarks/rebuild.py FOLDER [ROUNDS]
"""

import sys
from pathlib import Path

from projects import RUNS, cost, files_in, megabytes, new_project

from corpusmill.core.ids import digest_file

REPRO = ["dvc", "repro", "dataset"]
SHARDED = ("cleaned", "filtered", "deduped", "chunks", "scored", "samples", "ledger")
DOCUMENT = """# 会议室使用须知

## 预约

会议室通过内部系统预约，每次最长四个小时。超过十五分钟无人到场的，预约自动取消，其他同事可以直接使用。

## 结束之后

离开前请关闭投影仪和空调，擦净白板，并带走自己的资料。发现设备损坏的，应当在当天告知行政部。
"""


def shards(project: Path) -> dict[str, int]:
    """The size of each distinct file, by its content: what a remote would hold."""
    files = (path for name in SHARDED for path in files_in(project / "data" / name))
    return {digest_file(path): path.stat().st_size for path in files}


def change_a_document(project: Path, room: int, cold_cpu: float) -> None:
    """Each round has its own `room` in the text, or DVC would restore an earlier round's outputs."""
    idle = cost(REPRO, project).cpu
    print(f"nothing to do: {idle:.1f} CPU-s")
    document, text = project / "data/raw/会议室使用须知.md", DOCUMENT.replace("会议室", f"{room}号会议室")
    changes = {
        "added": lambda: document.write_text(text, "utf-8"),
        "edited": lambda: document.write_text(text.replace("四个小时", "三个小时"), "utf-8"),
        "deleted": document.unlink,
    }
    before = shards(project)
    for name, change in changes.items():
        change()
        cpu, after = cost(REPRO, project).cpu, shards(project)
        new_share = sum(size for content, size in after.items() if content not in before) / sum(after.values())
        ratios = f"{cpu / cold_cpu:.1%} of cold, {cpu / idle:.1f} times nothing to do"
        print(f"{name}: {cpu:.1f} CPU-s, {ratios}; {new_share:.2%} of the shards' bytes new", flush=True)
        before = after


def main(folder: Path, rounds: int) -> None:
    files = files_in(folder)
    with new_project(folder, files) as project:
        cold = cost(REPRO, project)
        print(f"cold: {cold.cpu:.1f} CPU-s for {megabytes(files):.0f} MB; largest process {cold.peak_mb:.0f} MB")
        unshared = [path for path in files_in(project / ".corpusmill/cache") if path.stat().st_nlink == 1]
        print(
            f"sharded outputs: {sum(shards(project).values()) / 1e6:.0f} MB; side cache: {megabytes(unshared):.0f} MB"
        )
        for room in range(1, rounds + 1):
            change_a_document(project, room, cold.cpu)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else RUNS)
