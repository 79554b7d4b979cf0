"""Results go to stdout, and notices to stderr."""

import sys
from pathlib import Path

import click

from cli.render import FORMATS, Format, write_report
from ledger import Outcome, Report

NEEDS_PERSON = 1


def say(text: str = "", *, err: bool = False) -> None:
    """One line, in which users' text can do nothing to the terminal."""
    from cli.render.screen import screen_of

    click.echo(screen_of(sys.stderr if err else sys.stdout).showable(text), err=err)


def notice(text: str) -> None:
    say(f"note: {text}", err=True)


def say_json(value: object) -> None:
    from cli.render.json import json_text

    click.echo(json_text(value))


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def show_report(report: Report, form: Format | None, output: Path | None) -> None:
    named = (it for it in FORMATS if output and output.suffix.lower() == f".{it}")
    write_report(report, form or next(named, "table"), output)


def show_outcome(outcome: Outcome, form: str) -> None:
    for warning in outcome.warnings:
        say(f"warning: {warning}", err=True)
    if form == "json":
        say_json(outcome)
        return
    for line in outcome.summary.split("\n"):
        say(line)
    if outcome.restated:
        say(f"Restated {counted(outcome.restated, 'later jackpot award')}.")
