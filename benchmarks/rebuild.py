"""What `dvc repro dataset` costs after one document is added, edited or deleted, against the cold build.

python benchmarks/rebuild.py FOLDER
"""

import sys
from pathlib import Path

from projects import cost, files_in, megabytes, new_project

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


def main(folder: Path) -> None:
    files = files_in(folder)
    with new_project(folder, files) as project:
        cold = cost(REPRO, project)
        print(f"cold: {cold.cpu:.1f} CPU-s for {megabytes(files):.0f} MB; largest process {cold.peak_mb:.0f} MB")
        print(f"nothing to do: {cost(REPRO, project).cpu:.1f} CPU-s")
        before = shards(project)
        unshared = [path for path in files_in(project / ".corpusmill/cache") if path.stat().st_nlink == 1]
        cache = megabytes(unshared)
        print(f"sharded outputs: {sum(before.values()) / 1e6:.0f} MB; side cache: {cache:.0f} MB")

        document = project / "data/raw/会议室使用须知.md"
        changes = {
            "added": lambda: document.write_text(DOCUMENT, "utf-8"),
            "edited": lambda: document.write_text(DOCUMENT.replace("四个小时", "三个小时"), "utf-8"),
            "deleted": document.unlink,
        }
        for name, change in changes.items():
            change()
            cpu, after = cost(REPRO, project).cpu, shards(project)
            new_share = sum(size for content, size in after.items() if content not in before) / sum(after.values())
            print(f"{name}: {cpu:.1f} CPU-s, {cpu / cold.cpu:.1%} of cold; {new_share:.2%} of the shards' bytes new")
            before = after


if __name__ == "__main__":
    main(Path(sys.argv[1]))
