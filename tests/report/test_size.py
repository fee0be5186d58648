"""Every list on the page is bounded. Here all are overfull at once, with the text that takes most room."""

import json
import shutil

from corpusmill.comparison import changes, drift
from corpusmill.comparison.documents import Document, Group, Split
from corpusmill.comparison.projection import project as project_documents
from corpusmill.core import Drop, Record, make_id
from corpusmill.core.shards import encode_rows
from corpusmill.report.build import full_report, outside_the_pipeline
from corpusmill.report.facts import LEDGERS, OUTPUTS
from corpusmill.report.markup import join
from corpusmill.report.wording import Words
from corpusmill.review.result import Counts, Diff, Example, Factor, RuleDrops, Segment, StageDiff, Story

LONG = "&" * 2500
NAMES = [f"{place}{LONG[:250]}" for place in range(120)]
COUNTS = dict.fromkeys(NAMES, 10**9)


def overfill_outputs(root):
    records = [
        Record(make_id(place), f"& {place % 7} " * 700, {"source": f"{NAMES[place % 120]}/{LONG[:250]}"})
        for place in range(500)
    ]
    quoted = [Record(make_id("long", one.id), LONG, one.metadata) for one in records]
    for folder in OUTPUTS.values():
        (root / folder / "more.jsonl").write_bytes(encode_rows(records + quoted))
    detail = dict.fromkeys(NAMES[:10], LONG[:200])
    for stage in LEDGERS:
        drops = [Drop(one.id, one.source, NAMES[place % 40], detail) for place, one in enumerate(quoted)]
        (root / "data/ledger" / stage / "more.jsonl").write_bytes(encode_rows(drops))
    twin = {"twin": records[0].id, "twin_source": LONG, "similarity": 0.9}
    pairs = [Drop(one.id, one.source, "near_duplicate", twin) for one in records[1:]]
    (root / "data/ledger/dedup/pairs.jsonl").write_bytes(encode_rows(pairs))
    shutil.rmtree(root / "data/wiki/generated")
    (root / "data/wiki/generated").mkdir()
    about = {"source": LONG, "title": LONG, "method": "model"}
    pages = [{"id": one.id, "input": LONG, "article": LONG, "metadata": about} for one in records[:50]]
    (root / "data/wiki/generated/more.jsonl").write_bytes(encode_rows(pages))
    failed = [{"id": one.id, "source": LONG, "problems": [{"reason": one.id[:1], "detail": LONG}]} for one in records]
    (root / "data/wiki/failed.jsonl").write_bytes(encode_rows(failed))
    profile = json.loads((root / "data/profile/profile.json").read_bytes())
    words = [{"word": name, "count": 10**9} for name in NAMES]
    profile["corpus"] |= {"keywords": words, "languages": COUNTS}
    profile |= {"new_words": words, "sources": dict.fromkeys(NAMES, profile["corpus"] | {"keywords": words[:9]})}
    (root / "data/profile/profile.json").write_text(json.dumps(profile))


def overfill_metrics(project):
    for stage, keys in {"clean": ("masks", "formats"), "dataset": ("coverage", "domains")}.items():
        project.write(f"metrics/{stage}.json", json.dumps(project.metrics(stage) | dict.fromkeys(keys, COUNTS)))
    losses = {"rows": 1, "base_loss": 3.0, "tuned_loss": 2.0, "change": -1.0}
    groups = {f"by_{kind}": {kind + name: losses for name in NAMES[:20]} for kind in ("stage", "source", "scenario")}
    answer = {"text": LONG, "problems": ["repetition"], "finished": False}
    files = {
        "metrics/train": {"model": LONG, "result": "model", "dataset_hash": "", "updates": 1}
        | {"steps": {name: {} for name in NAMES}},
        "metrics/plots/train": [{"update": place, "step": "pt", "loss": place % 3} for place in range(2000)],
        "metrics/evaluate": dict.fromkeys(("validation", "pinned"), losses | groups),
        "models/evaluation": {
            "answers": [{"question": LONG, "reference": LONG, "base": answer, "tuned": answer}] * 9,
            "worst": [{"id": "a", "source": LONG, "tuned_loss": 9, "tokens": [[LONG[:40], 9], [LONG[:40], 3]] * 200}]
            * 5,
        },
    }
    for run in range(8):
        for folder, content in files.items():
            project.write(f"{folder}/{run}.json", json.dumps(content))


def overfull_comparison():
    words, factors = Words("en", "corpusmill.comparison"), [Factor("param", LONG, LONG, 1)] * 99
    edits = [Segment("added", LONG), Segment("same", LONG)] * 50
    examples = [Example("clean", "changed", "a", LONG, LONG, LONG, edits, {LONG: (1, 2)}, LONG)] * 9
    counts = Counts(added=10**9, removed=10**9, changed=10**9, moved=10**9)
    rules = [RuleDrops("clean", LONG, 1, COUNTS, examples)] * 20
    story = Story("param", LONG, factors, dict.fromkeys(LEDGERS, counts), COUNTS, rules, examples)
    stages = dict.fromkeys(LEDGERS, StageDiff(unit="rows", sources=dict.fromkeys(NAMES, counts)))
    diff = Diff("old", "new", stages, [story] * 99, factors, [])
    group = Group(10**9, [Document(LONG, "word")] * 800)
    split = Split(group, group, group, [], [])
    picture = drift.picture_card(project_documents(split), split, "", words)
    return join(changes.changes(diff, words).body, changes.causes(diff, words).body, picture).encode()


def test_the_fullest_page_is_under_five_megabytes(project, monkeypatch):
    monkeypatch.chdir(project.path)
    monkeypatch.delenv("DVC_ROOT", raising=False)
    project.set_param("report.examples", 10**6)
    overfill_outputs(project.path)
    overfill_metrics(project)
    verdicts = [{"gate": LONG, "status": status, "message": LONG} for status in ("failed", "passed", "skipped")] * 99
    report, comparison = full_report(outside_the_pipeline(), verdicts, ""), overfull_comparison()
    assert 2_000_000 < len(report) + len(comparison) < 4_900_000  # drift's tables and the notes fit in the rest
