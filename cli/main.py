"""The entry point: runs a command, and turns however it ends into a message and an exit code.

The rest of the program is imported inside `run`, so that an early Ctrl-C ends as cleanly as any.
"""

import gc
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from ledger import LedgerError

_INTERNAL_ERROR = 70
_SIGNAL_BASE = 128  # a shell's convention: 130 for Ctrl-C, 141 for a closed pipe, 143 for SIGTERM
_SIGPIPE = 13
_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_PASSWORD = r"(postgres\w*:/+[^\s:/@]*:)\S+(?=@)|(\bpassword=)\S+"


class _Signalled(KeyboardInterrupt):
    """A signal, as an exception, so that the transaction and any half-written file are undone."""

    is_told = False

    def __del__(self) -> None:
        if not self.is_told:  # a library has swallowed this exception, as msgspec can
            os._exit(_stopped(self))


def main() -> NoReturn:
    gc.set_threshold(200_000)  # imports and replays make millions of objects, and no cycles
    _prepare_streams()
    sys.unraisablehook = _unraisable
    try:
        _on_stop_signals(_stop)
        code = run(sys.argv[1:])
        _on_stop_signals(signal.SIG_DFL)
    except KeyboardInterrupt as stop:
        code = _stopped(stop)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would flush again at exit, and print a traceback
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # or Python would search every module for cycles on its way out
    sys.exit(code)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        code = _invoke(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        return _SIGNAL_BASE + _SIGPIPE
    except KeyboardInterrupt as stop:
        return _stopped(stop)
    except Exception as error:  # noqa: BLE001 (no traceback reaches a user)
        from cli.render.problems import describe

        if behind := _stop_behind(error):
            return _stopped(behind)
        explained = _explained(error)
        _tell(describe(explained))
        return explained.exit_code
    return code


def _invoke(arguments: Sequence[str]) -> int:
    import click

    from cli.root import pitledger
    from ledger.frontend import STOP_PARSING

    if arguments and arguments[0] == STOP_PARSING:  # meant for PowerShell, and typed in cmd
        arguments = arguments[1:]
    try:
        with pitledger.make_context("pitledger", list(arguments)) as context:
            pitledger.invoke(context)
    except click.exceptions.Exit as leaving:
        return leaving.exit_code
    return 0


def _explained(error: Exception) -> "LedgerError":
    import click

    from ledger import LedgerError, Problem
    from ledger.frontend import not_text, refusal

    if isinstance(error, LedgerError):
        return error
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "pitledger"
        cause = " ".join(error.format_message().split())
        return refusal(cause[:1].lower() + cause[1:], f"See: {command} --help")
    if isinstance(error, click.Abort):  # the input ended at a prompt
        return refusal("the question was not answered", "Nothing was stored. Run it again.")
    if isinstance(error, OSError):
        from ledger.frontend import file_error

        return file_error(error)
    if isinstance(error, UnicodeEncodeError):
        return not_text()
    if os.environ.get("PITLEDGER_DEBUG"):
        raise error
    remedy = "Nothing is half stored. Run verify, and report this; PITLEDGER_DEBUG=1 shows more."
    unexpected = LedgerError(Problem(f"unexpected {type(error).__name__}: {error}", remedy))
    unexpected.exit_code = _INTERNAL_ERROR
    return unexpected


def _tell(text: str) -> None:
    # A URL typed in the wrong place is quoted back as an unknown command or a missing file.
    text = re.sub(_PASSWORD, r"\1\2***", text)
    with suppress(OSError):
        sys.stderr.write(f"{text}\n")
        sys.stderr.flush()


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115 (for the whole run)
    out = sys.stdout
    if isinstance(out.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED, what a full disk cuts from a write is dropped without an error.
        buffer = io.BufferedWriter(io.FileIO(out.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffer, out.encoding, out.errors, line_buffering=True)


def _on_stop_signals(handler: "signal._HANDLER") -> None:
    for number in _STOPS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, handler)


def _stop(number: int, _: object) -> NoReturn:
    _on_stop_signals(signal.SIG_DFL)  # a second signal ends the program at once
    raise _Signalled(number)


def _unraisable(lost: "sys.UnraisableHookArgs") -> None:
    """A signal that lands in a finaliser cannot unwind. The database rolls back by itself."""
    if isinstance(lost.exc_value, KeyboardInterrupt):
        os._exit(_stopped(lost.exc_value))
    sys.__unraisablehook__(lost)


def _stop_behind(error: BaseException | None) -> KeyboardInterrupt | None:
    """Find a signal behind an error. A library that is interrupted may raise its own error."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error


def _stopped(stop: KeyboardInterrupt) -> int:
    _tell("stopped: nothing is half stored, and the command is safe to run again")
    if not isinstance(stop, _Signalled):
        return _SIGNAL_BASE + signal.SIGINT
    stop.is_told = True
    return _SIGNAL_BASE + int(stop.args[0])
