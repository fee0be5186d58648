"""How many faithful rewrites the grounding check passes, and how many planted inventions it catches.

    python benchmarks/grounding/measure.py benchmarks/grounding/held-out-*.jsonl [--no-model] [--pad 1500 | --join 5]

A row holds a `source`, a faithful `rewrite`, and one edit of it, from `true` to `planted`, with the edit's `kind`.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

from corpusmill.core.text import is_chinese
from corpusmill.generate.check import check_grounding
from corpusmill.generate.check.entailment.model import EntailmentModel


def read_rows(files):
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]


def padded(rows, place, size):
    """A row's source among those that follow it, since a long source offers more words to match by chance."""
    source = text = rows[place]["source"]
    for row in rows[place + 1 :] + rows[:place]:
        if len(text) < size and is_chinese(row["source"]) == is_chinese(source):
            text += "\n\n" + row["source"]
    return text


def joined(rows, place, count):
    """A longer record with a longer rewrite, which offers more clauses to refuse by mistake."""
    row = rows[place]
    others = [o for o in rows[place + 1 :] + rows[:place] if is_chinese(o["source"]) == is_chinese(row["source"])]
    return row | {key: "\n\n".join(o[key] for o in [row, *others[: count - 1]]) for key in ("source", "rewrite")}


def planted(row):
    return row["rewrite"].replace(row["true"], row["planted"], 1)


def inventions(row):
    """The row's own edit, then any `more` that a tuning row lists. One with nothing to replace is a last sentence."""
    yield row["kind"], planted(row)
    for kind, true, edit in row.get("more", ()):
        yield kind, row["rewrite"].replace(true, edit, 1) if true else f"{row['rewrite']} {edit}"


def rewordings(row):
    """The rewrite with each edit that a tuning row lists as meaning the `same`."""
    return (row["rewrite"].replace(true, edit, 1) for true, edit in row.get("same", ()))


def copied_share(row, length=5):
    runs = [row["rewrite"][start : start + length] for start in range(len(row["rewrite"]) - length)]
    return sum(run in row["source"] for run in runs) / len(runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--pad", type=int, default=0, help="lengthen each source to this many characters")
    parser.add_argument("--join", type=int, default=1, help="check this many rows as one, with one invention")
    parser.add_argument("--no-model", action="store_true", help="as with an empty llm.check_model")
    parser.add_argument("--show", action="store_true", help="print each mistake")
    arguments = parser.parse_args()
    rows = read_rows(arguments.files)
    model = None if arguments.no_model else EntailmentModel()
    check_grounding("加载 tables", "词表", model=model)
    passed, caught, kinds, started = 0, Counter(), Counter(), time.process_time()
    for place in range(len(rows)):
        row = joined(rows, place, arguments.join)
        source, whole = padded(rows, place, arguments.pad) if arguments.pad else row["source"], not arguments.pad
        faithful = check_grounding(row["rewrite"], source, whole=whole, model=model)
        invented = check_grounding(planted(row), source, whole=whole, model=model)
        # A catch counts only if the edit brings a kind of problem, or a number of them, that the rewrite had not.
        found = bool(Counter(reason for reason, _ in invented) - Counter(reason for reason, _ in faithful))
        passed += not faithful
        kinds[row["kind"]] += 1
        caught[row["kind"]] += found
        if arguments.show and faithful:
            print(f"row {place + 1}: rejected for", *(f"{reason} {detail!r}" for reason, detail in faithful))
        if arguments.show and not found:
            print(f"row {place + 1}: missed {row['kind']} {row['true']!r} -> {row['planted']!r}")
    assert not (model and model.was_missed)
    print(f"faithful rewrites passed: {passed} of {len(rows)} ({passed / len(rows):.1%})")
    print(f"inventions caught: {caught.total()} of {len(rows)} ({caught.total() / len(rows):.1%})")
    for kind, count in sorted(kinds.items()):
        print(f"  {kind}: {caught[kind]} of {count}")
    chinese = [row for row in rows if is_chinese(row["source"])]
    copied = sum(map(copied_share, chinese)) / max(1, len(chinese))
    print(f"5-character runs of the {len(chinese)} Chinese rewrites that are also in the source: {copied:.0%}")
    print(f"CPU time for one check: {500 * (time.process_time() - started) / len(rows):.1f} ms")


if __name__ == "__main__":
    main()
