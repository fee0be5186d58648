"""What `dvc repro dataset` costs after one document is added, edited or deleted, against the cold build.

python benchmarks/rebuild.py FOLDER [ROUNDS]
"""

import sys
from pathlib import Path

from projects import RUNS, cost, files_in, megabytes, new_project

from corpusmill.core.ids import digest_file

REPRO = ["dvc", "repro", "dataset"]
SHARDED = ("cleaned", "filtered", "deduped", "chunks", "scored", "samples", "ledger")
DOCUMENT = """# {room}号会议室使用须知

## 预约

{room}号会议室通过内部系统预约，每次最长{hours}个小时。超过十五分钟无人到场的，预约自动取消，其他同事可以直接使用。

## 结束之后

离开前请关闭投影仪和空调，擦净白板，并带走自己的资料。发现设备损坏的，应当在当天告知行政部。
"""


def shards(project: Path) -> dict[str, int]:
    """The size of each distinct file, by its content: what a remote would hold."""
    files = (path for name in SHARDED for path in files_in(project / "data" / name))
    return {digest_file(path): path.stat().st_size for path in files}


def side_cache_megabytes(project: Path) -> float:
    """A link to an output takes no room."""
    return megabytes([path for path in files_in(project / ".corpusmill/cache") if path.stat().st_nlink == 1])


def write_document(project: Path, room: int, hours: str = "四") -> Path:
    path = project / f"data/raw/{room}号会议室使用须知.md"
    path.write_text(DOCUMENT.format(room=room, hours=hours), "utf-8")
    return path


def change_a_document(project: Path, room: int, older: Path, cold_cpu: float) -> None:
    """Only the last change brings back an earlier state, which DVC restores from its run cache."""
    idle = cost(REPRO, project).cpu
    print(f"nothing to do: {idle:.1f} CPU-s")
    older_text = older.read_bytes()
    changes = {
        "added": lambda: write_document(project, room),
        "edited": lambda: write_document(project, room, hours="三"),
        "another deleted": older.unlink,
        "put back": lambda: older.write_bytes(older_text),
    }
    before = shards(project)
    for name, change in changes.items():
        change()
        cpu, after = cost(REPRO, project).cpu, shards(project)
        new_share = sum(size for content, size in after.items() if content not in before) / sum(after.values())
        ratios = f"{cpu / cold_cpu:.1%} of cold, {cpu / idle:.1f} times nothing to do"
        disk = f"{new_share:.2%} of the shards' bytes new; side cache: {side_cache_megabytes(project):.0f} MB"
        print(f"{name}: {cpu:.1f} CPU-s, {ratios}; {disk}", flush=True)
        before = after


def main(folder: Path, rounds: int) -> None:
    files = files_in(folder)
    with new_project(folder, files) as project:
        older = [write_document(project, room) for room in range(rounds + 1, 2 * rounds + 1)]
        cold = cost(REPRO, project)
        print(f"cold: {cold.cpu:.1f} CPU-s for {megabytes(files):.0f} MB; largest process {cold.peak_mb:.0f} MB")
        sharded = sum(shards(project).values()) / 1e6
        print(f"sharded outputs: {sharded:.0f} MB; side cache: {side_cache_megabytes(project):.0f} MB")
        for room, document in enumerate(older, 1):
            change_a_document(project, room, document, cold.cpu)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else RUNS)
