"""Both back ends on a real model. It is too small to write an article, so this tests plumbing and rejections."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.generating import ROOT, document, pages, read_lines, run_stage, set_params, write_rows

from corpusmill.core import Block

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
NOTE = "The office printer takes A4 paper only. Its toner is replaced every 90 days by the front desk."


def note(text):
    return document(text, [Block("paragraph", text)], "notes/printer.txt", "article", "en")


@pytest.fixture
def notes(workspace):
    set_params()
    Path("prompts/wiki.en.md").write_text("Rewrite the source as a Markdown article with a title.")
    write_rows("data/deduped", [note(NOTE)])


@pytest.fixture
def server_url(tmp_path):
    command = shutil.which("llamafactory-cli", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if not command:
        pytest.skip("needs the train extra")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    arguments = [command, "api", f"--model_name_or_path={MODEL}", "--template=smollm2", "--infer_dtype=float32"]
    settings = {"API_HOST": "127.0.0.1", "API_PORT": str(port), "API_KEY": "k-test", "OMP_NUM_THREADS": "1"}
    log = tmp_path / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(arguments, env=os.environ | settings, stdout=output, stderr=output)
    try:
        for _ in range(3000):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


def assert_rejected_twice_and_kept(metrics):
    replies = [row["reply"] for row in read_lines(*Path("data/replies/wiki").glob("*.jsonl"))]
    replies = [reply for reply in replies if reply["finish"] != "too_long"]
    assert len(replies) == 2
    assert all(reply["text"].strip() and reply["prompt_tokens"] > 30 for reply in replies)
    assert (metrics["accepted"], metrics["retried"]) == (0, 1)
    assert 0 < metrics["tokens"]["reply"] <= 2 * 12
    assert NOTE in pages()[0]["article"]
    assert pages()[0]["metadata"]["method"] == "fallback"


def test_openai_back_end_on_a_real_server(notes, server_url, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "k-test")
    set_params(llm={"backend": "openai", "base_url": server_url, "model": MODEL, "max_new_tokens": 12})
    assert_rejected_twice_and_kept(run_stage("wiki"))


@pytest.mark.skipif("CORPUSMILL_TEST_VLLM" not in os.environ, reason="set CORPUSMILL_TEST_VLLM to a Python with vLLM")
def test_vllm_back_end_on_the_real_engine(notes):
    write_rows("data/deduped", [note(NOTE), note("Toner is stored in room 7. " * 50)])
    limits = {"context_length": 320, "max_new_tokens": 12, "engine_args": {"enforce_eager": True}}
    set_params(llm={"backend": "vllm", "model": MODEL} | limits)
    settings = {"PYTHONPATH": str(ROOT / "src"), "VLLM_HOST_IP": "127.0.0.1", "VLLM_CPU_KVCACHE_SPACE": "1"}
    command = [os.environ["CORPUSMILL_TEST_VLLM"], "-P", str(ROOT / "stages/wiki.py")]
    subprocess.run(command, env=os.environ | settings, check=True)
    assert_rejected_twice_and_kept(json.loads(Path("metrics/wiki.json").read_text()))
    assert read_lines("data/wiki/failed.jsonl")[1]["reasons"] == ["prompt_too_long"]

    run_stage("wiki")  # nothing is left to ask, so this Python needs no vLLM
    assert len(pages()) == 2
