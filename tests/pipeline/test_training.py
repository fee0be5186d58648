"""The default pipeline to its end: the sample, the default model from the hub, and LLaMA-Factory."""

import json

from support.training import tracked

from corpusmill.train import TrainParams


def test_dvc_repro_ends_with_a_checkpoint_and_its_evaluation(project):
    from peft import AutoPeftModelForCausalLM

    project.set_param("train.runs.small", [step | {"max_steps": 2} for step in TrainParams().runs["small"]])
    for name, value in {"max_rows": 4, "max_tokens": 128, "sampled_questions": 1, "answer_tokens": 8}.items():
        project.set_param(f"evaluate.{name}", value)
    assert project.repro()[-2:] == ["train@small", "evaluate@small"]
    assert project.repro() == []

    model = AutoPeftModelForCausalLM.from_pretrained(project.path / "models/finetuned/small")
    assert all(weights.any() for name, weights in model.named_parameters() if "lora_B" in name)
    assert any("lora_B" in name for name, _ in model.named_parameters())
    steps = project.metrics("train/small")["steps"]
    assert {name: (step["updates"], step["cut"]) for name, step in steps.items()} == {"1-pt": (2, 0), "2-sft": (2, 0)}
    validation = project.metrics("evaluate/small")["validation"]
    assert validation["tuned_loss"] < validation["base_loss"] < 5

    client, [run] = tracked("train", project.path)
    assert run.info.status == "FINISHED"
    assert run.data.tags["dataset_hash"] == project.metrics("track")["dataset_hash"]
    assert sorted(point.step for point in client.get_metric_history(run.info.run_id, "loss")) == [1, 2, 3, 4]
    plots = json.loads(project.run("dvc", "plots", "show", "--json").stdout)
    assert not plots.get("errors")
    assert {f"metrics/plots/{kind}/small.json" for kind in ("train", "evaluate", "worst")} <= set(plots["data"])
