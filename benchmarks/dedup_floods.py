"""Whether `dedup` stays linear when a corpus is one thing over and over.

    python benchmarks/dedup_floods.py COUNT [COUNT ...] [--only FLOOD ...]

Prints the stage's CPU seconds, in one process and with nothing cached.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from corpusmill.core import Block, Record, ShardWriter, Stage, make_id
from corpusmill.core.stage import fresh_folder
from corpusmill.dedup import DedupParams, deduplicate

NOTICE = "本手册的内容仅供参考，公司保留随时修改的权利，修改以后恕不另行通知，请以官方网站上发布的最新文本为准。"


def own_words(number: int, length: int) -> str:
    return "".join(map(chr, Random(number).choices(range(0x6000, 0x7000), k=length)))


# The paragraphs of each record.
FLOODS: dict[str, Callable[[int], Iterator[list[str]]]] = {
    "one record": lambda count: ([NOTICE] for _ in range(count)),
    "one record with typos": lambda count: ([NOTICE + own_words(n, 2)] for n in range(count)),
    "one record with a serial number": lambda count: ([f"{NOTICE}编号{n}"] for n in range(count)),
    "one paragraph in every record": lambda count: ([own_words(n, 160), NOTICE] for n in range(count)),
    "one paragraph in two books": lambda count: (
        [own_words(book, 9) + NOTICE, *(NOTICE + own_words(n, 2 * book) for n in range(count // 2))] for book in (0, 1)
    ),
}


def seconds(records: Iterator[list[str]]) -> tuple[float, int]:
    with TemporaryDirectory() as folder, chdir(folder):
        Path("params.yaml").write_text("{}")
        with ShardWriter(fresh_folder("in")) as writer:
            writer.write(
                Record.from_blocks(make_id(number), (Block("paragraph", text) for text in texts), {"source": "a.jsonl"})
                for number, texts in enumerate(records)
            )
        start = time.process_time()
        with Stage("dedup", DedupParams) as stage:
            deduplicate(stage, "in", "out", "reference", "evaluation")
        return time.process_time() - start, stage.counts["kept"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("counts", type=int, nargs="+")
    parser.add_argument("--only", choices=FLOODS, nargs="+", default=list(FLOODS))
    options = parser.parse_args()
    os.environ["CORPUSMILL_WORKERS"] = "1"
    print("| Flood | Copies | Records kept | CPU seconds |\n|---|--:|--:|--:|")
    for name in options.only:
        for count in options.counts:
            spent, kept = seconds(FLOODS[name](count))
            print(f"| {name} | {count:,} | {kept:,} | {spent:.1f} |", flush=True)


if __name__ == "__main__":
    main()
