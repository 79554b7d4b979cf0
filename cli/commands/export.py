"""The general-ledger export."""

from pathlib import Path
from typing import Any

import click

from cli.options import command, open_ledger, output_option, scope_options
from cli.output import notice
from cli.render import write_bytes
from ledger.frontend import JOURNAL_FORMATS, REPORTS

_OPTIONS = REPORTS["journal"].options


@command("export", "--month 2026-03 --format quickbooks --output march.csv")
@scope_options
@click.option("--summary", is_flag=True, help=_OPTIONS["summary"].help)
@click.option("--opening", is_flag=True, help=_OPTIONS["opening"].help)
@click.option("--no-opening", is_flag=True, help=_OPTIONS["no_opening"].help)
@click.option(
    "--format",
    "form",
    type=click.Choice(JOURNAL_FORMATS),
    help="Default: as the name of --output ends.",
)
@output_option
def export(output: Path | None, **options: Any) -> None:
    """Write the general-ledger journal, day by day.

    For quickbooks, xero and aicpa, only the ledger's first period has the opening balances, so
    each period can be posted as it is. A journal in another format stands alone: it starts with
    the balances before the period, and earlier revenue is in equity.
    """
    with open_ledger() as ledger:
        journal = ledger.export(output, **options)
    if output is None:
        write_bytes(journal.contents, None)
    for text in journal.notices:
        notice(text)
