"""Simulated play, and what a table's rules are worth."""

from pathlib import Path
from typing import Any

import click

from cli.options import (
    PATH,
    command,
    noting_output,
    open_ledger,
    report_options,
    required_output_option,
    summary_option,
)
from cli.output import counted, format_of, say, say_json, show_report
from cli.render import FORMATS, Format
from ledger import Column, Report
from ledger.frontend import Value

_RATE: dict[str, Any] = {"type": float, "default": 0, "metavar": "RATE"}
_SHEET: dict[str, Any] = {"type": PATH, "metavar": "FILE", "callback": noting_output}


@command("simulate", "--hands 500 --seed 1 --output simulated.csv")
@click.option(
    "--hands",
    type=int,
    metavar="N",
    help="How many, voids included, shared evenly among the days and any logged tables.",
)
@click.option(
    "--seed", type=int, default=0, metavar="S", help="The same seed deals the same log. Default: 0."
)
@required_output_option("The play log, as CSV.")
@click.option(
    "--start",
    metavar="DAY",
    help="Default, and earliest: the day after the ledger's last, or 2026-01-01.",
)
@click.option(
    "--days", type=int, metavar="N", help="Default: enough for at most 480 hands a table a day."
)
@click.option(
    "--style",
    type=click.Choice(["full", "cards", "money"]),
    default="full",
    help="Log cards and payouts (the default), no payouts, or no cards.",
)
@click.option("--counts", **_SHEET, help="Write the count sheet too, and the cages' as FILE-cage.")
@click.option("--mistakes", **_RATE, help="The chance that a hand has one mistake, such as 0.01.")
@click.option(
    "--variances", **_RATE, help="The chance that one place in a count is out. Needs --counts."
)
@click.option(
    "--collusion",
    **_RATE,
    help="The chance that one dealer overpays one player by an ante, in each hand that the"
    " player does not fold. Needs --style full.",
)
@click.option("--planted", **_SHEET, help="List the mistakes and variances here.")
@click.option(
    "--statement", **_SHEET, help="Write the bank statement that matches the cages' slips."
)
@summary_option
def simulate(output: Path, form: str, **options: Any) -> None:
    """Write a simulated play log for the ledger's tables.

    The log goes on from the ledger's present trays, jackpots and slip numbers, so import one before
    you simulate the next. Nothing is booked until you do. Retired tables are left out, and a table
    with no hand log gets only slips and counts.

    The style cards cannot show a wrong payout or jackpot payout, and money cannot show a wrong
    dealer's draw or impossible cards.
    """
    with open_ledger("Dealing") as ledger:
        result = ledger.simulate(output, **options)
    if form == "json":
        say_json(result)
        return
    days = " to ".join(dict.fromkeys((result.first_day, result.last_day)))
    say(f"Wrote {counted(result.hands, 'hand')} ({counted(result.rows, 'row')}), {days}: {output}")
    if result.cage_counts:
        say(f"Wrote the cage counts: {result.cage_counts}")
    if result.statement:
        say(f"Wrote the bank statement: {result.statement}")
    if result.mistakes or result.variances:
        mistakes = counted(result.mistakes, "mistake")
        say(f"Planted {mistakes} and {counted(result.variances, 'variance')}.")
    if result.colluding_dealer:
        say(f"Dealer {result.colluding_dealer} is set to overpay {result.colluding_player}.")


@command("odds", "DY1")
@click.argument("table")
@report_options
def odds(table: str, form: Format | None, output: Path | None) -> None:
    """Work out what a table's rules are worth to the house.

    For Dynamite: the exact edge against one player's best play, the chance of each result, and
    how often the jackpot is won. For China Dragon: the fees by number of players.

    The edge is what the tray wins on the ante and play bet, as a share of the ante. It leaves out
    the jackpots that the dealer wins. The player's total cost adds the jackpot bet and the cards
    bought. The table's latest rules are used.
    """
    with open_ledger() as ledger:
        report = ledger.odds(table)
    if len(report) == 1 and format_of(form, output, FORMATS) == "table":
        report = _upright(report)
    show_report(report, form, output)


def _upright(report: Report) -> Report:
    """One wide row as a line for each figure, which is easier on the eye."""
    [row] = report.rows
    lines: list[dict[str, Value]] = [
        {
            "figure": column.name.removesuffix("_percent").replace("_", " "),
            "value": f"{row[column.name]:,}{'%' if column.kind == 'percent' else ''}",
        }
        for column in report.columns
        if column.kind != "text"
    ]
    return Report(report.title, (Column("figure"), Column("value", "count")), lines, report.notes)
