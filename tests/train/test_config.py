from pathlib import Path

import pytest
from support.projects import REPOSITORY

from corpusmill.core import Markers, UsageError, load_params
from corpusmill.evaluate import EvaluateParams
from corpusmill.scaffold import create_project
from corpusmill.train import TrainParams
from corpusmill.train.config import Weights, continues_adapter, marker_tokens, step_options, train_config
from corpusmill.train.params import Settings, steps_of


def steps(*written, **defaults):
    return steps_of(TrainParams(defaults, {"x": list(written)}), "x")


def test_params_yaml_has_the_defaults():
    assert load_params("train", TrainParams, REPOSITORY / "params.yaml") == TrainParams()


def test_other_keys_pass_through_and_ours_do_not():
    [step] = steps({"stage": "sft", "neftune_noise_alpha": 5, "packing": True, "merge": True}, weight_decay=0.1)
    options = step_options(step, [])
    assert options.items() >= {"neftune_noise_alpha": 5, "weight_decay": 0.1, "packing": True, "do_train": True}.items()
    assert not options.keys() & {"merge", "overlong", "register_markers", "add_special_tokens"}


@pytest.mark.parametrize(
    ("written", "named"),
    [
        ([], "must be a list of steps"),
        (["pt"], "must be a list of steps"),
        ([{}], "stage"),
        ([{"stage": "dpo"}], "choose one of pt, sft"),
        ([{"stage": "pt", "cutof_len": 99}], "did you mean cutoff_len"),
        ([{"stage": "pt", "learning_rate": -1}], "learning_rate is -1"),
        ([{"stage": "pt", "max_steps": 0}], "max_steps must be 1 or more"),
        ([{"stage": "pt", "output_dir": "elsewhere"}], "output_dir cannot be set"),
        ([{"stage": "pt"}, {"stage": "sft", "model_name_or_path": "other"}], r"\[1\].model_name_or_path holds for"),
    ],
)
def test_a_wrong_step_is_named(written, named):
    with pytest.raises(UsageError, match=named):
        steps(*written)


def test_a_marker_that_llamafactory_would_split_is_refused():
    with pytest.raises(UsageError, match="comma"):
        marker_tokens(steps({"stage": "pt", "register_markers": True})[0], Markers(list_item="[a,b]"))


@pytest.mark.parametrize(
    ("change", "continues"),
    [({"learning_rate": 1e-5}, True), ({"lora_rank": 32}, False), ({"finetuning_type": "full"}, False)],
)
def test_an_adapter_goes_on_only_in_the_same_shape(change, continues):
    first, second = (step_options(step, []) for step in steps({"stage": "pt"}, {"stage": "sft"} | change))
    assert continues_adapter(first, second) == continues


def test_llamafactory_takes_the_gpu_profile(workspace):
    from llamafactory.hparams import get_train_args, parser

    create_project(project := workspace / "gpu", profile="gpu")
    assert load_params("llm", dict, project / "params.yaml").items() >= {"backend": "vllm"}.items()
    assert load_params("evaluate", EvaluateParams, project / "params.yaml").max_tokens == 2048
    params = load_params("train", TrainParams, project / "params.yaml")
    full = steps_of(params, "full")
    assert list(params.runs) == ["full"]
    assert [step.settings.stage for step in full] == ["pt", "sft"]
    for step in full:
        options = step_options(step, marker_tokens(step, Markers()))
        config = train_config(options, Weights("", Path(step.settings.model_name_or_path)), workspace)
        model, data, training, tuning, _ = get_train_args(config | {"use_cpu": True})  # or it asks the GPU about bf16
        assert (model.flash_attn, model.resize_vocab, model.add_special_tokens) == ("fa2", True, Markers().tokens())
        assert (training.lr_scheduler_type, training.learning_rate, training.num_train_epochs) == ("cosine", 2e-5, 2)
        assert (training.per_device_train_batch_size, training.gradient_accumulation_steps) == (2, 8)
        assert (training.bf16, data.cutoff_len, tuning.finetuning_type) == (True, 2048, "full")

    # None of its own keys may be taken for a misspelling of ours.
    keys = {name for arguments in parser._TRAIN_ARGS for name in arguments.__dataclass_fields__}
    for key in keys - set(Settings.__struct_fields__):
        try:
            steps({"stage": "pt", key: None})
        except UsageError as error:
            assert "cannot be set" in str(error)  # noqa: PT017
