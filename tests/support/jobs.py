"""Functions for the executor to run. Workers must be able to import them."""

import os
import sys
import tempfile
import time
from pathlib import Path

from corpusmill.core import CorpusmillError, Output


def shout(file: Path, log: str) -> str:
    with open(log, "a") as calls:
        calls.write(f"{file.name}\n")
    return file.read_text().upper()


def misbehave(how: str) -> str:
    if how == "crash":
        os._exit(3)
    if how == "hang":
        time.sleep(60)
    if how == "swell":
        bytearray(sys.maxsize)
    if how == "refuse":
        raise CorpusmillError("refused")
    return how


def litter(how: str) -> None:
    with tempfile.TemporaryDirectory():
        misbehave(how)


def process_id(_: Path) -> int:
    return os.getpid()


def was_loaded(name: str) -> bool:
    return name in sys.modules


def crash_once(flag: str) -> str:
    if not os.path.exists(flag):
        Path(flag).touch()
        os._exit(3)
    return "done"


def drop_short(records, limit) -> Output:
    output = Output()
    for record in records:
        if len(record.text) < limit:
            output.drop(record, "too_short", value=len(record.text))
        else:
            output.rows.append(record)
    return output


def note_process(folder: Path, name: object, seconds: float = 0) -> None:
    (folder / f"{name}.partial").write_text(str(os.getpid()))
    (folder / f"{name}.partial").replace(folder / str(name))
    time.sleep(seconds)
