"""The audit page, and the dealers' records."""

from pathlib import Path
from typing import Any

import click

from cli.options import PATH, command, open_ledger, report_options, scope_options
from cli.output import say, show_report
from cli.render import Format


@command("dealers")
@scope_options
@click.option("--pairs", is_flag=True, help="List dealer and player pairs, with their odds.")
@report_options
def dealers(pairs: bool, form: Format | None, output: Path | None, **scope: Any) -> None:
    """Show each dealer's mistakes, and whom they favour.

    A dealer is flagged when their overpayments go to one player more often than chance allows.
    Being sloppy with everyone is not flagged.

    \b
    Example:
      pitledger report dealers --from 2026-03-01
    """
    with open_ledger() as ledger:
        report = ledger.dealers(pairs=pairs, **scope)
    show_report(report, form, output)


@command("html")
@scope_options
@click.option("--output", type=PATH, metavar="FILE", required=True, help="Write to this file.")
def html(output: Path, **scope: Any) -> None:
    """Write the audit report as one page.

    The page fetches nothing, so it can be sent by e-mail, and it prints with signature lines.

    \b
    Example:
      pitledger report html --output audit.html
    """
    from cli.html import page_bytes
    from ledger.files import write_whole

    with open_ledger() as ledger:
        page = ledger.audit_page(**scope)
    write_whole(output, page_bytes(page))
    say(f"Wrote {output}: {page.period}, as known at position {page.source.position}.")
