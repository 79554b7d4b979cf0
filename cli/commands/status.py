"""What needs a person, and answering it."""

from pathlib import Path
from typing import Any

import click

from cli.options import (
    as_of_option,
    command,
    open_ledger,
    report_options,
    scope_options,
    signoff_options,
    summary_option,
)
from cli.output import NEEDS_PERSON, show_outcome, show_report
from cli.render import Format


@command("status", "--month 2026-03")
@scope_options
@click.option("--table", metavar="TABLE", help="Only this table's, and what concerns every table.")
@report_options
@click.pass_context
def status(
    context: click.Context, /, form: Format | None, output: Path | None, **scope: Any
) -> None:
    """List everything that needs a person.

    Each row has the command to run next, with words in capitals for you to fill in. Exits 1 if
    there is any row.
    """
    with open_ledger() as ledger:
        report = ledger.status(**scope)
    show_report(report, form, output)
    if report.rows:
        context.exit(NEEDS_PERSON)


@command("investigate", "--day 2026-03-01 --table CD1")
@click.option("--day", metavar="DAY", required=True, help="The gaming day, such as 2026-03-01.")
@click.option("--table", metavar="TABLE", help="Only this table's variances, or the cage's.")
@as_of_option
@report_options
def investigate(day: str, form: Format | None, output: Path | None, **part: Any) -> None:
    """Rank the likely causes of each of a day's variances.

    Each has its evidence and the command that starts to mend it. What no mistake accounts for is
    unexplained, with the dealers, signers, slips and findings of its shift.
    """
    with open_ledger() as ledger:
        report = ledger.investigate(day, **part)
    show_report(report, form, output)


@command("accept", "20260301-VDHPI3KH --reason 'still short' --approved-by Lee")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@signoff_options()
@summary_option
def accept(ids: tuple[str, ...], form: str, **signoff: str) -> None:
    """Answer rows of status on the record, by their ids.

    It takes a reason and a second person. You accept the figure that was listed: if that figure
    changes, the row comes back under a new id.

    To accept a finding is to resolve it. A request cannot be accepted. To take an acceptance back:
    reverse --entry acceptance/ID.
    """
    with open_ledger() as ledger:
        outcome = ledger.accept(ids, **signoff)
    show_outcome(outcome, form)
