"""The general-ledger export."""

import sys
from pathlib import Path
from typing import Any

import click

from cli.options import command, open_ledger, output_option, scope_options
from cli.render.journal import JournalFormat, journal_bytes
from ledger.frontend import refusal, write_whole

_FORMAT_BY_SUFFIX: dict[str, JournalFormat] = {
    ".journal": "hledger",
    ".hledger": "hledger",
    ".beancount": "beancount",
    ".bean": "beancount",
    ".csv": "csv",
}


@command("export", "--format hledger --output march.journal")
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
    """
    form = form or _FORMAT_BY_SUFFIX.get(output.suffix.lower() if output else "")
    if form is None:
        raise refusal("the journal needs a format", "Add --format hledger, beancount or csv.")
    with open_ledger() as ledger:
        content = journal_bytes(ledger.report("journal", **scope), form)
    if output is None:
        sys.stdout.buffer.write(content)
        return
    write_whole(output, content)
