"""The general-ledger export."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from cli.options import command, open_ledger, output_option, scope_options
from cli.output import notice
from cli.render import Format, report_bytes, write_bytes
from ledger.frontend import LAYOUTS, REPORTS, journal_bytes, package_files, refusal

if TYPE_CHECKING:
    from ledger.frontend import Journal

_FORMAT_BY_SUFFIX = {
    ".journal": "hledger",
    ".hledger": "hledger",
    ".beancount": "beancount",
    ".bean": "beancount",
    ".csv": "csv",
}
_OPTIONS = REPORTS["journal"].options


@command("export", "--month 2026-03 --summary --no-opening --format quickbooks")
@scope_options
@click.option("--summary", is_flag=True, help=_OPTIONS["summary"].help)
@click.option("--no-opening", is_flag=True, help=_OPTIONS["no_opening"].help)
@click.option(
    "--format",
    "form",
    type=click.Choice(["hledger", "beancount", "csv", "excel-csv", *LAYOUTS]),
    help="Default: as the name of --output ends.",
)
@output_option
def export(form: str | None, output: Path | None, **options: Any) -> None:
    """Write the general-ledger journal, day by day.

    It opens with the balances before the period, dated on its first day. Post those once, and
    leave them out of each later period.
    """
    suffix = output.suffix.lower() if output else ""
    form = form or _FORMAT_BY_SUFFIX.get(suffix)
    if form is None:
        remedy = f"Add --format hledger, beancount or csv; or {', '.join(LAYOUTS)}."
        raise refusal("the journal needs a format", remedy)
    if form in LAYOUTS and suffix in (".xlsx", ".xls", ".ods"):
        raise refusal(f"the {form} journal is CSV, not a workbook", "End --output in .csv.")
    with open_ledger() as ledger:
        journal = cast("Journal", ledger.report("journal", classes=form in LAYOUTS, **options))
    if form in LAYOUTS:
        _write_for_package(journal, form, output)
    elif form in ("csv", "excel-csv"):
        write_bytes([report_bytes(journal, cast("Format", form))], output)
    else:
        write_bytes([journal_bytes(journal, form)], output)
    for note in journal.notes:
        notice(note)


def _write_for_package(journal: "Journal", package: str, output: Path | None) -> None:
    layout = LAYOUTS[package]
    files = package_files(journal, layout, split=output is not None)
    for number, content in enumerate(files, 1):
        write_bytes([content], output and _numbered(output, number))
    if journal.has_opening and journal.rows:
        notice(
            "this opens with the balances before the period. If those are posted, add --no-opening"
        )
    if unmapped := sorted({str(row["account"]) for row in journal} - {*journal.names.values()}):
        notice(f"[accounts] in the house file has no name of yours for {', '.join(unmapped)}")
    if not layout.most_lines:
        return
    limit = f"{package} takes {layout.most_lines + 1} lines a file"
    if output is None and len(journal) > layout.most_lines:
        notice(f"{limit}. Add --output to have this split, or --summary to shorten it")
    elif output and len(files) > 1:
        notice(f"{limit}: import all {len(files)}, {output} to {_numbered(output, len(files))}")
    if output and (stale := _numbered(output, len(files) + 1)).exists():
        notice(f"{stale} was there before, and is no part of this journal")


def _numbered(output: Path, number: int) -> Path:
    return output if number == 1 else output.with_stem(f"{output.stem}-{number}")
