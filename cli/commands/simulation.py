"""Simulated play, and what a table's rules are worth."""

from pathlib import Path
from typing import Any

import click

from cli.options import PATH, command, open_ledger, summary_option
from cli.output import counted, say, say_json

_RATE: dict[str, Any] = {"type": float, "default": 0, "metavar": "RATE"}


@command("simulate")
@click.option("--hands", type=int, required=True, metavar="N", help="How many, over all tables.")
@click.option("--seed", type=int, default=0, metavar="S", help="The same seed deals the same log.")
@click.option("--output", type=PATH, required=True, metavar="FILE", help="The play log, as CSV.")
@click.option("--start", metavar="DAY", help="Default: the day after the ledger's last.")
@click.option("--days", type=int, metavar="N", help="Default: as many as a real pace needs.")
@click.option(
    "--style",
    type=click.Choice(["full", "cards", "money"]),
    default="full",
    help="Log cards and payouts (the default), no payouts, or no cards.",
)
@click.option("--counts", type=PATH, metavar="FILE", help="Write the count sheet too.")
@click.option(
    "--mistakes", **_RATE, help="The chance of a dealer's mistake in a hand, such as 0.01."
)
@click.option("--variances", **_RATE, help="The chance that a table's daily count is out.")
@click.option(
    "--collusion",
    **_RATE,
    help="The chance that one dealer overpays one player in a hand that they share.",
)
@click.option("--planted", type=PATH, metavar="FILE", help="List the mistakes and variances here.")
@summary_option
def simulate(output: Path, form: str, **options: Any) -> None:
    """Write a simulated play log for the ledger's tables.

    The log goes on from the ledger's present trays and jackpots. Nothing is booked until you
    import it.

    \b
    Example:
      pitledger simulate --hands 500 --seed 1 --output simulated.csv
    """
    with open_ledger("Dealing") as ledger:
        result = ledger.simulate(output, **options)
    if form == "json":
        say_json(result)
        return
    days = " to ".join(dict.fromkeys((result.first_day, result.last_day)))
    say(f"Wrote {counted(result.hands, 'hand')} ({counted(result.rows, 'row')}), {days}: {output}")
    if result.mistakes or result.variances:
        mistakes = counted(result.mistakes, "mistake")
        say(f"Planted {mistakes} and {counted(result.variances, 'variance')}.")
    if result.colluding_dealer:
        say(f"Dealer {result.colluding_dealer} is set to overpay {result.colluding_player}.")
