"""The log itself, one entry's story, and what changed between two moments."""

import sys
from pathlib import Path
from typing import Any

import click

from cli.options import (
    as_of_option,
    command,
    open_ledger,
    output_option,
    period_options,
    replay_option,
    report_options,
    scope_options,
)
from cli.output import format_of, show_report
from cli.render import FORMATS, Format, refuse_workbook_on_terminal, write_bytes
from cli.render.screen import Screen, screen_of
from ledger import HandStory

_EVENT_FORMATS = (*FORMATS, "jsonl")


@command("hand", "DY1 3 --day 2026-03-01")
@click.argument("table")
@click.argument("label", metavar="HAND")
@click.option("--day", metavar="DAY", required=True, help="The gaming day, such as 2026-03-01.")
@as_of_option
@report_options
def hand(
    table: str, label: str, day: str, as_of: str | None, form: Format | None, output: Path | None
) -> None:
    """Tell one hand, step by step.

    Shows who recorded it and from where, each action, the ruling and why, the postings, and any
    finding, restatement or reversal.

    In a file or JSON it is flat rows, whose part is booking, step, ruling, verdict, remark, posting
    or finding.
    """
    with open_ledger() as ledger:
        story = ledger.hand(table, label, day, as_of=as_of)
    _tell(story, form, output)


@command("show", "count/dy1/2026-03-01")
@click.argument("entry")
@as_of_option
@report_options
def show(entry: str, as_of: str | None, form: Format | None, output: Path | None) -> None:
    """Tell the story of any entry, such as a slip or a count.

    ENTRY is the entry's id. The commands entries, trace and events list the ids.
    """
    with open_ledger() as ledger:
        story = ledger.show(entry, as_of=as_of)
    _tell(story, form, output)


def _tell(story: HandStory, form: Format | None, output: Path | None) -> None:
    from cli.render.story import story_text

    if format_of(form, output, FORMATS) == "table":
        screen = _screen_for(output)
        write_bytes([story_text(story, screen).encode(screen.encoding)], output)
    else:
        show_report(story.report, form, output)


@command("events", "--table DY1 --hand 4 --day 2026-03-01")
@scope_options
@click.option("--table", metavar="TABLE", help="Only this table's.")
@click.option("--hand", metavar="HAND", help="Only those of hands with this id.")
@click.option("--entry", metavar="ID", help="Only this entry's.")
@click.option("--after", type=int, metavar="N", default=0, help="Only those after this position.")
@click.option("--player", metavar="ID", help="Only those that name this player.")
@click.option(
    "--type",
    "types",
    metavar="TYPE",
    multiple=True,
    help="An event type or an action, such as BetPlaced.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(_EVENT_FORMATS),
    help="Default: as the name of --output ends, else table.",
)
@output_option
def events(form: str | None, output: Path | None, **filters: Any) -> None:
    """List the events in the log.

    A late entry shows under its gaming day, and under the day on which it was posted. Amounts
    are in dollars, and a field with no column is in detail. For the bytes as hashed, read an
    archive.
    """
    from cli.render.events import event_chunks

    form = format_of(form, output, _EVENT_FORMATS)
    refuse_workbook_on_terminal(form, output)
    with open_ledger() as ledger:
        write_bytes(event_chunks(ledger.events(**filters), form, _screen_for(output)), output)


@command("changes", "--since 187 --day 2026-03-02")
@click.option(
    "--since",
    metavar="N|TIME|FILE",
    required=True,
    help="A log position, a recording time or a checkpoint file.",
)
@click.option("--until", metavar="N|TIME|FILE", help="Likewise. Default: now.")
@replay_option
@period_options
@report_options
def changes(form: Format | None, output: Path | None, **scope: Any) -> None:
    """Show which figures changed between two moments, and why.

    Compares the player, table and jackpot balances, the counts and the findings of a period, and
    names the first 20 bookings behind each difference. It also lists entries that are dated in the
    period but came after it had closed, and every change of settings.

    Given a checkpoint, it exits 3 unless the stored hashes extend it. Only verify checks the
    checkpoint's signature, and the events against those hashes.
    """
    with open_ledger() as ledger:
        report = ledger.changes(**scope)
    show_report(report, form, output)


def _screen_for(output: Path | None) -> Screen:
    return Screen() if output else screen_of(sys.stdout)
