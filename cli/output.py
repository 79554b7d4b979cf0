"""Results go to stdout, and notices to stderr."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from cli.render import Format, write_report
from cli.render.screen import screen_of
from ledger import Report
from ledger.frontend import Blank, as_typed, format_named_by, step, words
from ledger.frontend import counted as counted

if TYPE_CHECKING:  # a report starts faster without them
    from ledger import ImportResult, Outcome

NEEDS_PERSON = 1
STDOUT_IS_TAKEN = "pitledger.stdout"  # set while a file goes there, so that nothing is said into it
_Form = TypeVar("_Form", bound=str)


def say(text: str = "", *, err: bool = False) -> None:
    """One line, in which users' text can do nothing to the terminal."""
    err = err or _stdout_is_taken()
    click.echo(screen_of(sys.stderr if err else sys.stdout).showable(as_typed(text)), err=err)


def notice(text: str) -> None:
    say(words("note: ", text), err=True)


def say_json(value: object) -> None:
    from ledger.frontend import json_text

    click.echo(json_text(value), err=_stdout_is_taken())


def _stdout_is_taken() -> bool:
    context = click.get_current_context(silent=True)
    return bool(context and context.meta.get(STDOUT_IS_TAKEN))


def what_was_booked(result: "ImportResult") -> str:
    """Such as "10 hands, 7 slips"; empty if nothing was."""
    kinds = ((result.hands, "hand"), (result.slips, "slip"), (result.counts, "count"))
    return ", ".join(counted(number, kind) for number, kind in kinds if number)


def format_of(form: _Form | None, output: Path | None, known: Sequence[_Form]) -> _Form | Format:
    """The format asked for, or else the one that the file's name ends in, or else a table."""
    named = (name for name in known if output and output.suffix.lower() == f".{name}")
    return form or next(named, None) or "table"


def show_report(report: Report, form: Format | None, output: Path | None) -> None:
    write_report(report, form or format_named_by(output), output)


def show_outcome(outcome: "Outcome", form: str) -> None:
    for warning in outcome.warnings:
        say(words("warning: ", warning), err=True)
    if form == "json":
        say_json(outcome)
    else:
        _tell_outcome(outcome)
    if outcome.request:
        click.get_current_context().exit(NEEDS_PERSON)


def _tell_outcome(outcome: "Outcome") -> None:
    for line in as_typed(outcome.summary).split("\n"):
        say(line)
    if outcome.restated:
        say(f"Restated {counted(outcome.restated, 'later jackpot award')}.")
    if outcome.request:
        say("Once it is approved:")
        for line in outcome.effects:
            say(words("  ", line))
        say(how_to_approve(outcome.request))


def how_to_approve(request: str) -> str:
    return words("An approver runs: ", step("approve", request, sign_with=Blank("NAME.key")))
