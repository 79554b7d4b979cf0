"""From a figure down to its bookings, and a sample to check against the paper."""

from pathlib import Path
from typing import Any

import click

from cli.options import command, open_ledger, report_options, scope_options
from cli.output import show_report
from cli.render import Format


@command("trace", "Revenue:Win:DY1 --month 2026-03")
@click.argument("account")
@scope_options
@report_options
def trace(account: str, form: Format | None, output: Path | None, **scope: Any) -> None:
    """List the bookings behind an account's change.

    ACCOUNT is a name or code in the trial balance, or a parent such as Revenue. The amounts add up
    to its change there, and each names its source file and line.
    """
    with open_ledger() as ledger:
        report = ledger.trace(account, **scope)
    show_report(report, form, output)


@command("sample", "--size 5 --seed 2026 --month 2026-03")
@click.option("--size", type=int, metavar="N", required=True, help="How many entries.")
@click.option("--seed", metavar="SEED", required=True, help="Any text. It fixes the sample.")
@click.option("--kind", metavar="KIND", help="Such as fill.")
@click.option("--table", metavar="TABLE", help="Draw only from this table's entries.")
@click.option("--by-amount", is_flag=True, help="Give each cent the same chance, not each entry.")
@scope_options
@report_options
def sample(form: Format | None, output: Path | None, **options: Any) -> None:
    """Draw a repeatable sample of a period's entries.

    Takes the entries with the lowest SHA-256 of SEED:ENTRY, so it can be drawn again without
    pitledger. A larger size keeps those already drawn.
    """
    with open_ledger() as ledger:
        report = ledger.sample(**options)
    show_report(report, form, output)
