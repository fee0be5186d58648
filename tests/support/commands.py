"""Commands called in this process, which spares each test an interpreter's start."""

import io
from contextlib import chdir, redirect_stderr, redirect_stdout

from corpusmill.cli.main import main


def call(folder, *words, code=0):
    """All that `corpusmill WORDS` prints in `folder`. It must end with `code`."""
    printed = io.StringIO()
    with chdir(folder), redirect_stdout(printed), redirect_stderr(printed):
        try:
            ended = main([str(word) for word in words])
        except SystemExit as stop:
            ended = stop.code
    assert ended == code, printed.getvalue()
    return printed.getvalue()
