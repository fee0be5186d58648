"""Replies cost too much to lose to a full disk, and a damaged one must never be used."""

import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import msgspec
import pytest
from support.generating import (
    ROOT,
    pages,
    run_stage,
    warranty_chat,
    write_rows,
)

from corpusmill.generate.llm.backend import Reply
from corpusmill.generate.llm.replies import ReplyStore, Stored, store_path

WIKI = sys.executable, "-P", ROOT / "stages/wiki.py"


@pytest.mark.skipif(not shutil.which("prlimit"), reason="needs prlimit")
@pytest.mark.parametrize("room", [0, 5000, 33_000])
def test_a_write_that_fails_gets_one_line_and_costs_no_reply(server, room):
    run_stage("wiki")
    shutil.rmtree("data/replies")
    write_rows("data/deduped", [warranty_chat(months) for months in range(11, 41)])
    words = "prlimit", f"--fsize={room}", "env", "PYTHONDONTWRITEBYTECODE=1", *WIKI
    stopped = subprocess.run(words, capture_output=True, text=True, check=False)
    assert stopped.returncode == 1
    assert "Traceback" not in stopped.stderr
    assert run_stage("wiki")["accepted"] == 30
    assert len([request for request in server.requests if "P12 " in request["prompt"]]) == 1


def test_ctrl_c_does_not_wait_for_the_server(server):
    reached, release = threading.Event(), threading.Event()
    server.script = lambda _: reached.set() or (release.wait() and "")

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(WIKI, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal) as process:
        try:
            assert reached.wait(120)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[1].endswith("\nwiki: interrupted; finished work is kept\n")
        finally:
            release.set()


def test_a_reply_whose_text_was_damaged_is_asked_for_again(server):
    run_stage("wiki")
    right = pages()
    shutil.rmtree("data/replies")
    store_path("wiki").write_bytes(store_path("wiki").read_bytes().replace("期限为24".encode(), "期间为24".encode()))
    run_stage("wiki")
    assert (pages(), len(server.requests)) == (right, 4)


def test_a_damaged_byte_anywhere_gives_the_right_value_or_none(workspace):
    replies = {f"key {number}": Reply(f"回答 {number}。" * 9, "stop") for number in range(40)}
    with closing(ReplyStore("wiki")) as store:
        store.save(Stored(*pair) for pair in replies.items())
        store.note_documents(["one"])
        for key in replies:
            store.remembered(key, key.encode)
    whole, rng = store_path("wiki").read_bytes(), random.Random(0)
    for place in rng.sample([place for place, byte in enumerate(whole) if byte and place >= 100], 300):
        store_path("wiki").write_bytes(
            whole[:place] + bytes([whole[place] ^ 1 << rng.randrange(8)]) + whole[place + 1 :]
        )
        with closing(ReplyStore("wiki")) as store:
            assert all(store.load(key) in (reply, None) for key, reply in replies.items()), place
            assert all(store.remembered(key, key.encode) == key.encode() for key in replies), place
            store.save(Stored(*pair) for pair in replies.items())
            store.forget_removed(set(), set())


def test_a_reply_that_was_stored_without_a_checksum_is_still_used(workspace):
    ReplyStore("wiki").close()
    with closing(sqlite3.connect(store_path("wiki"))) as database, database:
        database.execute("INSERT INTO replies VALUES ('key', ?)", (msgspec.json.encode(Reply("回答", "stop")),))
    with closing(ReplyStore("wiki")) as store:
        assert store.load("key") == Reply("回答", "stop")
