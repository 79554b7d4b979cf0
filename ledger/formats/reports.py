"""A report as a table, JSON, CSV or a workbook. A format's module is loaded only when used."""

from pathlib import Path
from typing import Literal, get_args

from domain.problems import refusal
from ledger.formats.command_line import typed_report
from projections.report import Report

Format = Literal["table", "json", "csv", "excel-csv", "xlsx"]
FORMATS: tuple[Format, ...] = get_args(Format)


def report_bytes(report: Report, form: str) -> bytes:
    """The report as a file's content. Text is UTF-8, and a table is 80 columns wide."""
    check_format(form)
    report = typed_report(report)
    if form == "table":
        from ledger.formats.table import table_text

        return table_text(report).encode()
    if form == "json":
        from ledger.formats.json import rows_json

        return rows_json(report).encode()
    if form == "xlsx":
        from ledger.formats.xlsx import workbook_bytes

        return workbook_bytes(report)
    from ledger.formats.csv import rows_csv

    return rows_csv(report, for_excel=form == "excel-csv").encode()


def check_format(form: str) -> None:
    if form not in FORMATS:
        raise refusal(f"'{form}' is not a report format", f"Use one of {', '.join(FORMATS)}.")


def format_named_by(path: Path | None) -> Format:
    """The format that a file's name ends in, or else a table."""
    return next((form for form in FORMATS if path and path.suffix.lower() == f".{form}"), "table")
