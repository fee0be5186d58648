"""The `evaluate` stage: one run's result against the model that it started from."""

import json
from pathlib import Path
from typing import Any

import msgspec

from corpusmill.clean import CleanParams
from corpusmill.core import CorpusmillError, Markers, Stage, load_params
from corpusmill.core.ids import digest_model
from corpusmill.core.journal import Journal
from corpusmill.core.progress import say
from corpusmill.evaluate.answers import Examiner, count_problems, end_ids
from corpusmill.evaluate.losses import Comparison, worst_of
from corpusmill.evaluate.model import loaded
from corpusmill.evaluate.params import EvaluateParams
from corpusmill.evaluate.passages import Encoder
from corpusmill.evaluate.sets import HeldOut, read_questions, sample_questions
from corpusmill.tracking import open_run
from corpusmill.train.build import RUN_FILE, write_json, write_plot
from corpusmill.train.model_files import find_model
from corpusmill.train.tokenizer import ModelTokenizer

_STAGES = ("pt", "sft")


def evaluate_run(
    stage: Stage[EvaluateParams], name: str, tuned: Path, dataset: Path, lists: Path, target: Path
) -> None:
    origin = json.loads((tuned / RUN_FILE).read_bytes())
    with open_run(
        f"evaluate-{name}", {"stage": "evaluate", "run": name, "dataset_hash": origin["dataset_hash"]}
    ) as run:
        run.log_params({"model": origin["model"], **msgspec.to_builtins(stage.params)})
        comparisons, answers = _compare(stage, origin, tuned, dataset, lists)
        stage.metrics |= {comparison.name: comparison.metrics() for comparison in comparisons}
        pinned = comparisons[-1].rows
        stage.metrics["pinned"]["in_training"] = pinned.count_in(dataset / f"{one}_train.jsonl" for one in _STAGES)
        problems = {which: count_problems([answer[which] for answer in answers]) for which in ("base", "tuned")}
        stage.metrics["answers"] = {"questions": len(answers), **problems}

        worst = worst_of([entry for one in comparisons for entry in one.worst], stage.params.worst_rows)
        write_json(target, details := {"answers": answers, "worst": worst})
        write_plot(f"evaluate/{name}", [bar for comparison in comparisons for bar in comparison.bars()])
        write_plot(f"worst/{name}", [_bar(entry) for entry in worst])
        run.log_metrics(stage.metrics)
        run.log_file("evaluation.json", details)
    if seen := stage.metrics["pinned"]["in_training"]:
        say(f"evaluate: warning: {seen:,} pinned rows, or their documents, are in the training files")
    stage.summary = _summary(stage.metrics)


def _compare(
    stage: Stage[EvaluateParams], origin: dict[str, Any], tuned: Path, dataset: Path, lists: Path
) -> tuple[list[Comparison], list[dict[str, Any]]]:
    params, markers, mask = stage.params, load_params("markers", Markers), load_params("clean", CleanParams).mask
    sets = {
        "validation": HeldOut([dataset / f"{one}_val.jsonl" for one in _STAGES], params.max_rows),
        "pinned": HeldOut(sorted(lists.glob("*.jsonl")), params.max_rows, mask),
    }
    questions = read_questions(lists / "questions.txt", mask) or sample_questions(
        dataset / "sft_val.jsonl", params.sampled_questions, params.max_tokens
    )
    base, revision = find_model(origin["model"], origin["revision"])
    if revision != origin["revision"]:
        raise CorpusmillError(f"{origin['model']} has changed since the training: run `dvc repro -f -s train`")
    tokenizer = ModelTokenizer(tuned)
    encoder = Encoder(tokenizer, ModelTokenizer(base), markers, params.max_tokens)
    examiner = Examiner(tokenizer, end_ids(tokenizer, base), markers, mask)
    comparisons = [Comparison(name, rows, encoder, params.worst_rows) for name, rows in sets.items()]
    trusted = bool(origin["steps"][0].get("trust_remote_code"))

    with loaded(base, None, trusted, encoder.spellings) as model:
        model.journal = Journal(stage.executor.cache, __name__, revision)
        for comparison in comparisons:
            comparison.score_base(model)
        before = examiner.ask(model, questions, params.answer_tokens)
    is_adapter = origin["result"] == "adapter"
    with loaded(base if is_adapter else tuned, tuned if is_adapter else None, trusted, {}) as model:
        model.journal = Journal(stage.executor.cache, __name__, revision, digest_model(tuned))
        for comparison in comparisons:
            comparison.score_tuned(model)
        after = examiner.ask(model, questions, params.answer_tokens)
    return comparisons, [
        {"question": question.text, "reference": question.reference, "base": first, "tuned": second}
        for question, first, second in zip(questions, before, after, strict=True)
    ]


def _bar(entry: dict[str, Any]) -> dict[str, Any]:
    return {"row": f"{entry['source']} {entry['id']}".strip()} | {
        key: entry[key] for key in ("base_loss", "tuned_loss")
    }


def _summary(metrics: dict[str, Any]) -> str:
    parts = [
        f"{name} loss {losses['base_loss']:.3f} before, {losses['tuned_loss']:.3f} after ({losses['rows']:,} rows)"
        for name in ("validation", "pinned")
        if (losses := metrics[name])["rows"]
    ] or ["no held-out rows, so no loss: see dataset.split.val_share"]
    problems = ", ".join(f"{problem} {count}" for problem, count in metrics["answers"]["tuned"].items() if count)
    return "; ".join([*parts, f"{metrics['answers']['questions']:,} answers" + (f" ({problems})" if problems else "")])
