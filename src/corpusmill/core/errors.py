"""Errors that a user should read as one line, without a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class CorpusmillError(Exception):
    """A run or a gate failed."""

    exit_code = 1


class UsageError(CorpusmillError):
    """The call or the params are wrong."""

    exit_code = 2


def missing_extra(what: str, extra: str) -> CorpusmillError:
    """The error for a feature whose optional dependencies are not installed."""
    return CorpusmillError(f"{what} needs the `{extra}` extra: {how_to_install(extra)}")


def how_to_install(extra: str) -> str:
    return f"run `pip install 'SOURCE[{extra}]'`, where SOURCE is Corpusmill's checkout or wheel"


@contextmanager
def one_line_errors(prefix: str) -> Iterator[None]:
    """End the process with a message in place of a traceback, for faults that are not bugs."""
    try:
        yield
    except (CorpusmillError, OSError) as error:
        print(f"{prefix}: {error}", file=sys.stderr)
        raise SystemExit(getattr(error, "exit_code", 1)) from None
    except KeyboardInterrupt:
        print(f"{prefix}: interrupted; finished work is kept", file=sys.stderr)
        raise SystemExit(130) from None
