"""Readers and a parser that fail as a native library can. Workers must be able to import them."""

import os
import time

from corpusmill.core import Block
from corpusmill.readers import Parsed, Raw


def _obey(text, stage):
    if text == f"crash in {stage}":
        os._exit(3)
    if text == f"hang in {stage}":
        time.sleep(600)


def read(path, params):
    _obey(path.read_text(), "reader")
    yield Raw(markup=path.read_text(), syntax="text")


def parse(text):
    _obey(text, "parser")
    return Parsed([Block("paragraph", text)])
