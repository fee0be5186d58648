import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
from support.exports import DATASET, export, talk, texts

from corpusmill.cli import main
from corpusmill.dataset.stream import stream_lines

TRAIN = DATASET / "pt_train.jsonl"


@pytest.fixture
def stream(capsysbinary):
    export([*texts(a=300), talk("a/0.md")], split={"val_share": 0})
    Path("stages").mkdir()
    Path("stages/clean.py").touch()

    def run(*flags):
        assert main(["stream", *map(str, flags)]) == 0
        return capsysbinary.readouterr().out.splitlines()

    return run


def test_one_epoch_is_the_file(stream):
    assert stream() == TRAIN.read_bytes().splitlines()
    assert stream("--stage", "sft") == (DATASET / "sft_train.jsonl").read_bytes().splitlines()


def test_each_epoch_has_every_row_in_an_order_of_its_own(stream):
    lines = stream("--epochs", 3)
    epochs = [tuple(lines[start : start + 300]) for start in range(0, len(lines), 300)]
    assert len(set(epochs)) == 3
    assert all(sorted(epoch) == sorted(epochs[0]) for epoch in epochs)
    assert stream("--epochs", 3) == lines != stream("--epochs", 3, "--seed", 1)


def test_readers_share_the_stream_and_resume(stream):
    whole = stream("--epochs", 2)
    for rank in range(3):
        assert stream("--epochs", 2, "--world-size", 3, "--rank", rank, "--skip", 120) == whole[rank::3][120:]


def test_a_rebuild_does_not_disturb_a_running_stream(stream):
    wanted, lines = stream("--epochs", 2), stream_lines(TRAIN, 2, 0)
    opening = list(islice(lines, 5))
    export(texts(b=7))
    assert b"".join([*opening, *lines]).splitlines() == wanted


@pytest.mark.usefixtures("stream")
def test_a_closed_pipe_ends_it_quietly():
    command = [Path(sys.executable).with_name("corpusmill"), "stream", "--epochs", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert len(list(islice(process.stdout, 1000))) == 1000
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [(["--split", "val"], 1, b"has no rows"), (["--rank", 1], 2, b"--rank must"), (["--epochs", -1], 2, b"counts")],
)
def test_a_wrong_call_gets_one_line(stream, flags, code, message, capsysbinary):
    with pytest.raises(SystemExit, match=str(code)):
        stream(*flags)
    assert message in capsysbinary.readouterr().err.splitlines()[-1]
