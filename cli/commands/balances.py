"""The everyday reports."""

import sys
from pathlib import Path
from typing import Any, Literal

import click

from cli.options import (
    as_of_option,
    command,
    finding_filters,
    open_ledger,
    report_options,
    scope_options,
)
from cli.output import NEEDS_PERSON, notice, show_report
from cli.render import Format
from cli.render.screen import screen_of
from ledger.frontend import STATUSES


@command("balances", "tables --day 2026-03-01")
@click.argument("of", type=click.Choice(["players", "tables", "jackpots"]))
@click.option("--table", metavar="TABLE", help="Only this table.")
@scope_options
@report_options
def balances(
    of: Literal["players", "tables", "jackpots"],
    form: Format | None,
    output: Path | None,
    **scope: Any,
) -> None:
    """Show player, table or jackpot balances.

    Amounts such as bets and fills are totals for the period. Balances are as the period ends.
    """
    with open_ledger() as ledger:
        report = ledger.balances(of, **scope)
    show_report(report, form, output)


@command("findings", "--day 2026-03-01 --status open")
@scope_options
@finding_filters
@click.option(
    "--status",
    "statuses",
    type=click.Choice(STATUSES),
    multiple=True,
    default=["open", "resolved"],
    help="Default: open and resolved.",
)
@click.option("--all", "every", is_flag=True, help="Withdrawn ones too.")
@report_options
def findings(
    statuses: tuple[str, ...], every: bool, form: Format | None, output: Path | None, **filters: Any
) -> None:
    """List the hands that broke a rule."""
    with open_ledger() as ledger:
        report = ledger.findings(statuses=STATUSES if every else statuses, **filters)
    if output is None and form in (None, "table"):
        from cli.render.findings import findings_text

        click.echo(findings_text(report, screen_of(sys.stdout)), nl=False)
    else:
        show_report(report, form, output)


@command("reconcile", "--day 2026-03-02")
@click.option("--day", metavar="DAY", required=True, help="The gaming day, such as 2026-03-01.")
@click.option("--table", metavar="TABLE", help="Only this table.")
@click.option("--shift", metavar="SHIFT", help="Only this shift, and what is counted whole.")
@click.option("--problems", is_flag=True, help="Leave out the checks that agree.")
@as_of_option
@report_options
@click.pass_context
def reconcile(
    context: click.Context, /, day: str, form: Format | None, output: Path | None, **part: Any
) -> None:
    """Compare a day's books with its counts.

    Exits 1 if status lists anything for the day.
    """
    with open_ledger() as ledger:
        result = ledger.reconcile(day, **part)
    show_report(result.report, form, output)
    if result.needs_person and (output or form not in (None, "table")):  # a table says so itself
        notice(f"{result.day} needs a person: {result.summary}")
    if result.needs_person:
        context.exit(NEEDS_PERSON)


@command("days", "--open")
@scope_options
@click.option("--open", "only_open", is_flag=True, help="Leave closed days out.")
@report_options
def days(only_open: bool, form: Format | None, output: Path | None, **scope: Any) -> None:
    """List the gaming days, open and closed."""
    with open_ledger() as ledger:
        report = ledger.days(only_open=only_open, **scope)
    show_report(report, form, output)


@command("entries", "--day 2026-03-01 --kind buy-in")
@scope_options
@click.option("--table", metavar="TABLE", help="Only this table's.")
@click.option("--kind", metavar="KIND", help="Such as hand, fill or count.")
@report_options
def entries(form: Format | None, output: Path | None, **filters: Any) -> None:
    """List hands, slips, counts and adjustments with their ids."""
    with open_ledger() as ledger:
        report = ledger.entries(**filters)
    show_report(report, form, output)
