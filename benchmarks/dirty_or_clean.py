"""Does a model learn more from a dirtied corpus after Corpusmill than from the same corpus as it is?

    python benchmarks/dirty_or_clean.py CORPUS WORK

CORPUS holds some hundreds of good Markdown files. They are parted by a hash into files to dirty, files for the
vocabulary, and files whose prose is the held-out text. WORK becomes a project. For each seed, one small Llama is
trained from random weights on each version, for the same number of tokens. A second call resumes.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from itertools import product
from pathlib import Path
from random import Random
from statistics import fmean, stdev

from junk import KINDS, JunkMaker

from corpusmill.clean import CleanParams, preview
from corpusmill.core import Markers, Record, Stage, make_id, read_folder
from corpusmill.core.shards import encode_rows
from corpusmill.core.text import is_chinese
from corpusmill.evaluate import EvaluateParams, evaluate_run
from corpusmill.scaffold import create_project
from corpusmill.train import TrainParams, train_run

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.projects import Project
from support.tiny_llama import byte_level_tokenizer, save_llama

DOCUMENTS, HELD_OUT_ROWS, BLOCK, BATCH = 160, 400, 128, 4
VERSIONS = {"dirty": "As it is", "dataset": "`data/dataset`", "deduped": "`data/deduped`"}
SPELLINGS = ("as published", "normalised")
FOOTERS = {
    "zh": "版权所有 © 2024 {0} 保留所有权利\n\n"
    "本站使用 Cookie 改善您的体验，继续浏览即表示您同意{0}的隐私政策与用户协议。",
    "en": "© 2024 {0}. All rights reserved.\n\n"
    "{0} uses cookies. By staying here you accept our terms and privacy policy.",
}


def prose(text: str) -> list[str]:
    paragraphs = re.sub(r"(?s)```.*?```|\A---.*?---", "", text).split("\n\n")
    return [one.strip() for one in paragraphs if len(one) >= 80 and one.strip()[:1].isalpha() and "<" not in one]


def dirtied(documents: list[str]) -> dict[str, list[str]]:
    """Half get a site's menu and footer, a fifth are copied 1 to 6 times, and each with prose spawns a junk page."""
    random, makers = Random(0), {language: JunkMaker("second", language) for language in FOOTERS}
    made: dict[str, list[str]] = {"originals": [], "copies": [], "junk": []}
    for number, text in enumerate(documents):
        language = "zh" if is_chinese(text) else "en"
        maker = makers[language]
        if len(maker.words(own := " ".join(prose(text))[:1200])) > 70:
            made["junk"].append(getattr(maker, KINDS[number % len(KINDS)])(own))
        if random.random() < 0.5:
            site = random.randrange(3)
            menu = " | ".join(Random(site).sample(maker.pool("menu"), 16))
            text = f"{menu}\n\n{re.sub(r'(?s)^---.*?---', '', text)}\n\n{FOOTERS[language].format(f'Site{site}')}\n"
        made["originals"].append(text)
        for copy in range(random.randint(1, 6) if random.random() < 0.2 else 0):
            made["copies"].append(text + (f"\n\n{random.randrange(9999)} views\n" if copy % 2 else ""))
    return made


def write_rows(path: Path, texts: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_rows([{"text": text} for text in texts]))


def write_held_out(paragraphs: list[str]) -> None:
    """Twice, since each spelling favours one side: `clean` unwraps lines, drops link targets and converts script."""
    (folder := Path("held-out/paragraphs")).mkdir(parents=True, exist_ok=True)
    for number, paragraph in enumerate(paragraphs):
        (folder / f"{number}.md").write_text(paragraph, "utf-8")
    cleaned = [row.text for row in preview([folder], CleanParams()) if isinstance(row, Record)]
    spellings = zip(SPELLINGS, (paragraphs, cleaned), strict=True)
    rows = [{"text": text, "metadata": {"scenario": name}} for name, texts in spellings for text in texts]
    Path("held-out/prose.jsonl").write_bytes(encode_rows(rows))


def prepare(corpus: Path) -> None:
    """The dirty corpus, the pipeline's two versions of it, the held-out text and the vocabulary."""
    files = sorted(corpus.rglob("*.md"), key=lambda path: make_id(path.relative_to(corpus)))
    chosen = [path for path in files[::2] if 2000 <= path.stat().st_size <= 10000][:DOCUMENTS]
    documents = [path.read_text("utf-8") for path in chosen]
    made = dirtied(documents)
    dirty = sorted((text for texts in made.values() for text in texts), key=make_id)
    for number, text in enumerate(dirty):
        Path(f"data/raw/{number}.md").write_text(text, "utf-8")
    Project(Path()).set_param("dataset.split.val_share", 0)
    subprocess.run(["dvc", "repro", "--quiet", "dataset"], check=True)

    deduped = [record.text for record in read_folder("data/deduped", Record)]
    exported = [row["text"] for row in Project(Path()).rows("data/dataset/pt_train.jsonl")]
    for version, texts in zip(VERSIONS, (dirty, exported, deduped), strict=True):
        write_rows(Path(f"versions/{version}/pt_train.jsonl"), texts)
        for unused in ("pt_val", "sft_train", "sft_val"):
            write_rows(Path(f"versions/{version}/{unused}.jsonl"), [])
    trained_on = "".join(documents)
    held_out = {one for path in files[1::4] for one in sorted(prose(path.read_text("utf-8")), key=make_id)[:2]}
    unseen = [one for one in sorted(held_out, key=make_id) if one[:40] not in trained_on]
    write_held_out(unseen[:HELD_OUT_ROWS])
    byte_level_tokenizer((path.read_text("utf-8") for path in files[3::4]), 4096).save("vocabulary.json")
    sizes = {"documents": documents, **made, "deduped": deduped, "dataset": exported}
    Path("sizes.json").write_text(json.dumps({name: [len(one), sum(map(len, one))] for name, one in sizes.items()}))


def held_out_loss(version: str, seed: int, tokens: int) -> dict[str, float]:
    from tokenizers import Tokenizer

    name, project = f"{version}-{tokens}-{seed}", Project(Path())
    if not Path(f"metrics/evaluate/{name}.json").is_file():
        model = save_llama(Path(f"start/{seed}"), Tokenizer.from_file("vocabulary.json"), width=128, seed=seed)
        step = {"stage": "pt", "model_name_or_path": str(model), "finetuning_type": "full", "seed": seed}
        step |= {"packing": True, "cutoff_len": BLOCK, "per_device_train_batch_size": BATCH, "logging_steps": 20}
        step |= {"max_steps": tokens // (BLOCK * BATCH), "learning_rate": 3e-3, "warmup_ratio": 0.05}
        project.set_param("train.runs", {name: [step]})
        project.set_param("evaluate", {"max_rows": 0, "max_tokens": BLOCK})
        dataset, tuned = Path("versions", version), Path("models/finetuned", name)
        with Stage(f"train/{name}", TrainParams, "train") as training:
            train_run(training, name, Markers(), dataset, tuned)
        with Stage(f"evaluate/{name}", EvaluateParams, "evaluate") as evaluation:
            evaluate_run(evaluation, name, tuned, dataset, Path("held-out"), Path(f"models/evaluation/{name}.json"))
    groups = project.metrics(f"evaluate/{name}")["pinned"]["by_scenario"]
    return {spelling: groups[spelling]["tuned_loss"] for spelling in SPELLINGS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--tokens", type=int, default=204_800, help="what each model is trained on")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    corpus = options.corpus.resolve()
    if not (options.work / "params.yaml").exists():
        create_project(options.work)
    os.chdir(options.work)
    if not Path("sizes.json").exists():
        prepare(corpus)
    print("| Text | Documents or rows | Characters |\n|---|--:|--:|")
    for name, (count, characters) in json.loads(Path("sizes.json").read_bytes()).items():
        print(f"| {name} | {count:,} | {characters:,} |")
    runs = {one: [held_out_loss(one, seed, options.tokens) for seed in range(options.seeds)] for one in VERSIONS}
    print("\n| Held-out text | Trained on | Loss for each seed | Mean ± SD | Less the dirty run, seed by seed |")
    print("|---|---|---|--:|--:|")
    for spelling, (version, label) in product(SPELLINGS, VERSIONS.items()):
        losses = [run[spelling] for run in runs[version]]
        gaps = [loss - dirty[spelling] for loss, dirty in zip(losses, runs["dirty"], strict=True)]
        each, gap = ", ".join(f"{loss:.3f}" for loss in losses), f"{fmean(gaps):+.3f} ± {stdev(gaps):.3f}"
        spread = f"{fmean(losses):.3f} ± {stdev(losses):.3f}"
        print(f"| {spelling} | {label} | {each} | {spread} | {gap if any(gaps) else ''} |")


if __name__ == "__main__":
    main()
