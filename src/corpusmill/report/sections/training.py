"""Each run's loss curve, its held-out loss against the base model's, and what the two models say."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from corpusmill.report.charts import legend, line_chart
from corpusmill.report.figures import compact, number
from corpusmill.report.layout import Section, badge, card, cards, fold, note, side_by_side, table, tiles, with_masks
from corpusmill.report.markup import Content, Html, clip, code, name, tag
from corpusmill.report.runs import Run
from corpusmill.report.wording import Words

_RUNS = 4  # in full
_LISTED = 40
_STEPS = 12
_STEP_CHARS = 60
_GROUPS = 10  # of one kind
_ANSWERS = 6
_ANSWER_CHARS = 500
_WORST = 3
_WORST_TOKENS = 250
_TOKEN_CHARS = 24
_TONES = ("main", "lost", "passed", "before", "failed")
_HEAT = (2, 4, 7)  # nats at which a token's shade deepens
_SETS = ("validation", "pinned")


def training(runs: Sequence[Run], dataset_hash: str, words: Words) -> Section:
    """`dataset_hash` is that of the dataset which the rest of the page describes."""
    if not runs:
        return Section("training", note(words("training.none")))
    shown = (_run(run, dataset_hash, words) for run in runs[:_RUNS])
    return Section("training", (_all_runs(runs, words) if len(runs) > 1 else None, shown))


def _loss(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"


def _change(losses: Mapping[str, Any]) -> Content:
    change = losses.get("change")
    return None if change is None else badge(f"{change:+.3f}", "passed" if change < 0 else "warned")


def _loss_row(label: Content, losses: Mapping[str, Any]) -> list[Content]:
    both = (_loss(losses.get(key)) for key in ("base_loss", "tuned_loss"))
    return [label, number(losses.get("rows", 0)), *both, _change(losses)]


def _loss_table(first: str, rows: Sequence[list[Content]], words: Words) -> Html:
    return table([first, *(words(f"training.{key}") for key in ("rows", "base", "tuned", "change"))], rows, "tnnnn")


def _all_runs(runs: Sequence[Run], words: Words) -> Html:
    rows = [_loss_row(code(run.name), run.evaluation.get("validation", {})) for run in runs[:_LISTED]]
    rest = note(words("training.first_runs", count=_RUNS, total=number(len(runs)))) if len(runs) > _RUNS else None
    return cards(card(words("training.validation"), _loss_table(words("training.run"), rows, words), rest))


def _run(run: Run, dataset_hash: str, words: Words) -> Content:
    is_older = run.training["dataset_hash"] != dataset_hash
    heading = tag(
        "h3.run",
        name(run.name),
        " ",
        badge(words("training.older"), "warned") if is_older else None,
        tag("small", name(run.training["model"]), " · ", words.label("training.result", run.training["result"])),
    )
    steps = run.training["steps"]
    figures: list[tuple[str, str, Content]] = [
        (
            words(f"training.{key}"),
            _loss(run.evaluation[key]["tuned_loss"]),
            (words("training.was", loss=_loss(run.evaluation[key]["base_loss"])), " ", _change(run.evaluation[key])),
        )
        for key in _SETS
        if "tuned_loss" in run.evaluation.get(key, {})
    ]
    figures.append((words("training.updates"), number(run.training["updates"]), clip(" → ".join(steps), _STEP_CHARS)))
    groups = list(_groups(run.evaluation, words))
    held_out = _loss_table(words("training.group"), groups, words) if groups else note(words("training.unevaluated"))
    left = _curve(run.curve, words), _steps(steps, words)
    charts = cards(
        card(words("training.curve"), left, note=words("training.curve_note")),
        card(words("training.held_out"), held_out, note=words("training.held_out_note")),
    )
    return heading, tiles(figures), charts, _answers(run.samples, words), _worst(run.samples, words)


def _curve(curve: Sequence[Mapping[str, Any]], words: Words) -> Content:
    points = (point for point in curve if point.get("loss") is not None)
    lines = [(step, [(p["update"], p["loss"]) for p in own]) for step, own in groupby(points, lambda p: p["step"])]
    if len(lines) > len(_TONES):
        lines = [(words("training.all_steps"), [point for _, own in lines for point in own])]
    toned = list(zip(_TONES, lines, strict=False))
    if not toned:
        return None
    chart = line_chart({tone: own for tone, (_, own) in toned}, words("training.curve"))
    return chart, legend({tone: step for tone, (step, _) in toned})


def _steps(steps: Mapping[str, Any], words: Words) -> Html:
    keys = ("samples", "tokens", "updates")
    rows = (
        [
            code(step),
            *(compact(own.get(key, 0)) for key in keys),
            " → ".join(_loss(own[key]) for key in ("first_loss", "last_loss") if key in own),
        ]
        for step, own in list(steps.items())[:_STEPS]
    )
    return table([words(f"training.{key}") for key in ("step", *keys, "loss")], rows, "tnnnn")


def _groups(evaluation: Mapping[str, Any], words: Words) -> Iterator[list[Content]]:
    """Within each kind of group, those that gained the least come first."""
    for key in _SETS:
        whole = evaluation.get(key, {})
        if whole.get("rows"):
            yield _loss_row(tag("b", words(f"training.{key}")), whole)
        listed: list[Mapping[str, Any]] = []
        for kind in ("stage", "source", "scenario"):
            groups = whole.get(f"by_{kind}", {})
            if groups not in listed:  # scenarios default to the top folders
                listed.append(groups)
                for group in sorted(groups, key=lambda one: -groups[one]["change"])[:_GROUPS]:
                    yield _loss_row((tag("span.soft", words(f"training.by.{kind}")), " ", name(group)), groups[group])


def _answers(samples: Mapping[str, Any], words: Words) -> Content:
    def side(model: str, answer: Mapping[str, Any]) -> tuple[Content, Content]:
        problems = ((" ", badge(words.label("training.problem", one), "warned")) for one in answer["problems"])
        text = answer["text"] + "…" * (not answer["finished"])
        return (words(f"training.{model}"), problems), with_masks(clip(text, _ANSWER_CHARS))

    answers = samples.get("answers", [])[:_ANSWERS]
    shown = [
        (
            tag("p.question", clip(one["question"], _ANSWER_CHARS)),
            side_by_side(
                *(side(model, one[model]) for model in ("base", "tuned")),
                *([(words("training.reference"), clip(one["reference"], _ANSWER_CHARS))] if one["reference"] else []),
            ),
        )
        for one in answers
    ]
    return fold(words("training.answers", count=len(shown)), shown) if shown else None


def _worst(samples: Mapping[str, Any], words: Words) -> Content:
    def shaded(tokens: Sequence[tuple[str, float | None]]) -> Iterator[Content]:
        for heat, own in groupby(tokens[:_WORST_TOKENS], lambda token: sum((token[1] or 0) >= at for at in _HEAT)):
            text = "".join(clip(piece, _TOKEN_CHARS) for piece, _ in own)
            yield tag(f"span.heat{heat}", text) if heat else text
        yield "…" * (len(tokens) > _WORST_TOKENS)

    shown = [
        (
            tag(
                "p.question", name(one["source"]), " ", tag("span.soft", _loss(one["tuned_loss"])), " ", code(one["id"])
            ),
            tag("div.text", shaded(one["tokens"])),
        )
        for one in samples.get("worst", [])[:_WORST]
    ]
    return fold(words("training.worst", count=len(shown)), note(words("training.worst_note")), shown) if shown else None
