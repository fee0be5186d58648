"""How much junk `filter` and the checker drop, and how they agree with people's labels.

    python benchmarks/quality.py PROJECT [--junk SET] [--labelled FILE.jsonl ...] [--keep FOLDER]

PROJECT has been built as far as `checker` and `chunk`. Junk is made from its chunks, or written: see junk.py and
junk_fresh.py, whose sets come with good texts too. A labelled file has rows {"text", "label"}.
Each text goes through the real stages, less `dedup`, and counts as kept if any part of it is.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from junk import KINDS, JunkMaker
from junk_fresh import SETS, fresh_junk, half, written

from corpusmill.core import Record, read_folder

PER_KIND = 100
Case = tuple[str, str]  # group, text


def junk_cases(project: Path, which: str) -> Iterator[Case]:
    prose = defaultdict(list)
    for chunk in read_folder(project / "data/chunks", Record):
        text = " ".join(block.text for block in chunk.blocks() if block.kind == "paragraph" and "`" not in block.text)
        if len(text) > (300 if chunk.metadata["language"] == "zh" else 600):
            prose[chunk.metadata["language"]].append(text[:900])
    for language in ("zh", "en"):
        if which in SETS:
            yield from ((f"{language} {kind}", text) for kind, text in fresh_junk(which, language, prose[language]))
            continue
        maker = JunkMaker(which, language)
        for kind in KINDS:
            for text in maker.random.choices(prose[language], k=PER_KIND):
                yield f"{language} {kind}", getattr(maker, kind)(text)


def labelled_cases(path: Path) -> Iterator[Case]:
    with path.open(encoding="utf-8") as lines:
        yield from ((f"{path.stem} {row['label']}", row["text"]) for row in map(json.loads, lines))


def survivors(project: Path, cases: list[Case], folder: Path) -> tuple[set[int], ...]:
    """The cases that `filter` keeps, that `score` would keep with no filter before it, and that both keep."""
    shutil.copy(project / "params.yaml", folder)
    for part in ("data/lists", "models/checker"):
        shutil.copytree(project / part, folder / part)
    for part in ("data/raw", "data/ledger/dedup"):
        (folder / part).mkdir(parents=True)
    for number, (_, text) in enumerate(cases):
        (folder / f"data/raw/{number}.md").write_text(text, "utf-8-sig", "replace")

    def run(stage: str, output: str) -> set[int]:
        subprocess.run([sys.executable, "-P", project / f"stages/{stage}.py"], cwd=folder, check=True)
        return {int(Path(record.source).stem) for record in read_folder(folder / "data" / output, Record)}

    def scored(documents: str) -> set[int]:
        shutil.rmtree(folder / "data/deduped", ignore_errors=True)
        shutil.copytree(folder / "data" / documents, folder / "data/deduped")
        run("chunk", "chunks")
        return run("score", "scored")

    run("clean", "cleaned")
    return run("filter", "filtered"), scored("cleaned"), scored("filtered")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--junk", choices=("first", "second", *SETS))
    parser.add_argument("--labelled", type=Path, nargs="+", default=[])
    parser.add_argument("--keep", type=Path, help="a new folder to leave the run in, for reading")
    options = parser.parse_args()
    project = options.project.resolve()
    cases = list(junk_cases(project, options.junk)) if options.junk else []
    groups = {"all junk": set(range(len(cases)))} if cases else {}
    if options.junk in SETS:
        cases += ((f"{name} good", text) for name, own in written("good").items() for text in half(own, options.junk))
    cases += (case for path in options.labelled for case in labelled_cases(path))
    if not cases:
        parser.error("give --junk or --labelled")
    for number, (group, _) in enumerate(cases):
        groups.setdefault(group, set()).add(number)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        outcomes = survivors(project, cases, folder)
    print("| Texts | Count | Dropped by `filter` | By `score` alone | By both in turn |\n|---|--:|--:|--:|--:|")
    for group, members in groups.items():
        shares = (f"{len(members - kept) / len(members):.1%}" for kept in outcomes)
        print(f"| {group} | {len(members)} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
