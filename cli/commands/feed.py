"""`import --follow`: a feed that runs until its pipe closes or it is told to stop."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from cli.options import open_ledger
from cli.render.problems import describe
from ledger import ImportResult, Problem, Refused
from ledger.frontend import refusal

_NOT_FOR_A_FEED = {
    "dry_run": ("--dry-run", "Check the file with --dry-run alone."),
    "expect_total": ("--expect-total", "A feed has no end to total. Import the finished file."),
    "rebook": ("--rebook", "Import the entries to bring back from a file of their own."),
    "sheet": ("--sheet", "Import the workbook without --follow."),
    "hidden_rows": ("--hidden-rows", "Import the workbook without --follow."),
    "struck_out_rows": ("--struck-out-rows", "Import the workbook without --follow."),
}


def follow_feed(files: Sequence[Path], **options: Any) -> ImportResult:
    if len(files) != 1:
        raise refusal("--follow reads one feed", "Run a pitledger for each feed.")
    for name, (option, remedy) in _NOT_FOR_A_FEED.items():
        if options.pop(name, None):
            raise refusal(f"--follow and {option} do not go together", remedy)
    with _stop_signals() as stop, open_ledger("Following") as ledger:
        return ledger.follow(files[0], stop=stop, set_aside=_tell_set_aside, **options)


def _tell_set_aside(problems: Sequence[Problem]) -> None:
    with suppress(OSError):  # a full or closed log must not stop the booking
        click.echo(describe(Refused(*problems)), err=True)


@contextmanager
def _stop_signals() -> Iterator[Callable[[], bool]]:
    """The first Ctrl-C or SIGTERM asks the feed to finish. A second stops it where it is."""
    asked: list[int] = []
    may_handle = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if may_handle else ()
    usual = {number: signal.getsignal(number) for number in numbers}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def ask(number: int, _: object) -> None:
        asked.append(number)
        restore()

    for number in usual:
        signal.signal(number, ask)
    try:
        yield lambda: bool(asked)
    finally:
        restore()
