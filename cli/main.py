"""The entry point: runs a command, and turns however it ends into a message and an exit code."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from cli.root import pitledger
from domain.problems import LedgerError, Problem, refusal

_INTERNAL_ERROR = 70
_SIGNAL_BASE = 128  # a shell's convention: 130 for Ctrl-C, 141 for a closed pipe, 143 for SIGTERM
_SIGPIPE = 13


class _Terminated(BaseException):
    """SIGTERM, as an exception, so that the transaction and any half-written file are undone."""


def main() -> NoReturn:
    gc.set_threshold(200_000)  # imports and replays make millions of objects, and no cycles
    signal.signal(signal.SIGTERM, _terminate)
    code = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again at exit, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(code)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        with pitledger.make_context("pitledger", list(arguments)) as context:
            pitledger.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as leaving:
        return leaving.exit_code
    except BrokenPipeError:
        return _SIGNAL_BASE + _SIGPIPE
    except (KeyboardInterrupt, _Terminated) as stop:
        _tell("stopped: nothing is half stored, and the command is safe to run again")
        return _SIGNAL_BASE + (signal.SIGTERM if isinstance(stop, _Terminated) else signal.SIGINT)
    except Exception as error:  # noqa: BLE001 (no traceback reaches a user)
        from cli.render.problems import describe

        explained = _explained(error)
        _tell(describe(explained))
        return explained.exit_code
    return 0


def _explained(error: Exception) -> LedgerError:
    if isinstance(error, LedgerError):
        return error
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "pitledger"
        cause = " ".join(error.format_message().split())
        return refusal(cause[:1].lower() + cause[1:], f"See: {command} --help")
    if isinstance(error, OSError):
        from ledger.files import file_error

        return file_error(error)
    if isinstance(error, UnicodeEncodeError):
        return refusal("an argument holds a character that is not text", "Type it again.")
    if os.environ.get("PITLEDGER_DEBUG"):
        raise error
    remedy = "Nothing is half stored. Run verify, and report this; PITLEDGER_DEBUG=1 shows more."
    unexpected = LedgerError(Problem(f"unexpected {type(error).__name__}: {error}", remedy))
    unexpected.exit_code = _INTERNAL_ERROR
    return unexpected


def _tell(text: str) -> None:
    with suppress(OSError):
        click.echo(text, err=True)


def _terminate(*_: object) -> NoReturn:
    raise _Terminated
