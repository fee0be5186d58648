"""Errors that a user should read as one line, without a traceback."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_SYSTEM_FAULTS = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM
_SQLITE_FAULTS = tuple(f"SQLITE_{name}" for name in ("FULL", "IOERR", "CANTOPEN", "READONLY", "BUSY", "PROTOCOL"))


class CorpusmillError(Exception):
    """A run or a gate failed."""

    exit_code = 1


class UsageError(CorpusmillError):
    """The call or the params are wrong."""

    exit_code = 2


class MachineError(CorpusmillError):
    """The disk or the system failed. That says nothing of the data, so no verdict on it may be drawn or cached."""


def is_machine_fault(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in _SYSTEM_FAULTS
    return getattr(error, "sqlite_errorname", "").startswith(_SQLITE_FAULTS)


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
    except MemoryError:
        print(f"{prefix}: out of memory: lower CORPUSMILL_WORKERS; finished work is kept", file=sys.stderr)
        raise SystemExit(1) from None
    except KeyboardInterrupt:
        print(f"{prefix}: interrupted; finished work is kept", file=sys.stderr)
        raise SystemExit(130) from None
