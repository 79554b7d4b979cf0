"""The accountant's reports, and the general-ledger export."""

import sys
from pathlib import Path
from typing import Any

import click

from cli.options import command, open_ledger, output_option, report_options, scope_options
from cli.output import show_report
from cli.render import Format
from cli.render.journal import JournalFormat, journal_bytes
from domain.problems import refusal
from projections.reports.catalogue import ReportName

_FORMAT_BY_SUFFIX: dict[str, JournalFormat] = {
    ".journal": "hledger",
    ".hledger": "hledger",
    ".beancount": "beancount",
    ".bean": "beancount",
    ".csv": "csv",
}


def _show(name: ReportName, form: Format | None, output: Path | None, **options: Any) -> None:
    with open_ledger() as ledger:
        report = ledger.report(name, **options)
    show_report(report, form, output)


@command("master")
@scope_options
@report_options
def master(**options: Any) -> None:
    """Show each table's day: counts, win and who signed.

    Counted win is closer + credits + drop - opener - fills, and win is what the hands say.

    \b
    Example:
      pitledger report master --day 2026-03-01
    """
    _show("master", **options)


@command("revenue")
@click.option("--per", type=click.Choice(["table", "game"]), help="Default: table.")
@scope_options
@report_options
def revenue(**options: Any) -> None:
    """Show revenue and hold, with month and year to date.

    Revenue is win and fees, and hold is revenue over drop. A month's hold that is far from its
    base raises an alert.

    \b
    Example:
      pitledger report revenue --day 2026-03-02 --per game
    """
    _show("revenue", **options)


@command("jackpots")
@scope_options
@report_options
def jackpots(**options: Any) -> None:
    """Roll each jackpot forward, explaining every decrease.

    \b
    Example:
      pitledger report jackpots --from 2026-03-01 --to 2026-03-31
    """
    _show("jackpots", **options)


@command("statement")
@click.option("--player", metavar="ID", help="This player's chips.")
@click.option("--table", metavar="TABLE", help="This table's tray.")
@click.option("--jackpot", metavar="TABLE", help="This table's jackpot.")
@scope_options
@report_options
def statement(**options: Any) -> None:
    """Show one account's postings with a running balance.

    \b
    Example:
      pitledger report statement --player P5
    """
    _show("statement", **options)


@command("trial-balance")
@scope_options
@report_options
def trial_balance(**options: Any) -> None:
    """Show the general ledger's debits and credits.

    \b
    Example:
      pitledger report trial-balance --to 2026-03-31
    """
    _show("trial-balance", **options)


@command("exceptions")
@scope_options
@report_options
def exceptions(**options: Any) -> None:
    """List voids, corrections, late entries and slip gaps.

    \b
    Example:
      pitledger report exceptions --from 2026-03-01 --to 2026-03-31
    """
    _show("exceptions", **options)


@command("cash")
@scope_options
@report_options
def cash(**options: Any) -> None:
    """List cash over the currency-report and log thresholds.

    Cash in and cash out are totalled apart, for each person and gaming day.

    \b
    Example:
      pitledger report cash --day 2026-03-01
    """
    _show("cash", **options)


@command("w2g")
@scope_options
@report_options
def w2g(**options: Any) -> None:
    """List the jackpot wins that need a W-2G.

    \b
    Example:
      pitledger report w2g --from 2026-01-01
    """
    _show("w2g", **options)


@command("jackpot-payouts")
@scope_options
@report_options
def jackpot_payouts(**options: Any) -> None:
    """List the jackpot payouts that need a signed record.

    \b
    Example:
      pitledger report jackpot-payouts --day 2026-03-01
    """
    _show("jackpot-payouts", **options)


@command("export")
@scope_options
@click.option(
    "--format",
    "form",
    type=click.Choice(["hledger", "beancount", "csv"]),
    help="Default: as the name of --output ends.",
)
@output_option
def export(form: JournalFormat | None, output: Path | None, **scope: Any) -> None:
    """Write the general-ledger journal, day by day.

    It opens with the balances before the period, and asserts each balance that changes.

    \b
    Example:
      pitledger export --format hledger --output march.journal
    """
    form = form or _FORMAT_BY_SUFFIX.get(output.suffix.lower() if output else "")
    if form is None:
        raise refusal("the journal needs a format", "Add --format hledger, beancount or csv.")
    with open_ledger() as ledger:
        content = journal_bytes(ledger.report("journal", **scope), form)
    if output is None:
        sys.stdout.buffer.write(content)
        return
    from ledger.files import write_whole

    write_whole(output, content)
