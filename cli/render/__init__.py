"""Reports as tables, JSON, CSV and workbooks. A format's module is imported only when used."""

import errno
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, AnyStr, Literal

from cli.render.screen import screen_of
from ledger import Report
from ledger.frontend import file_error, refusal, typed_report, whole_file

Format = Literal["table", "json", "csv", "excel-csv", "xlsx"]
FORMATS: tuple[Format, ...] = ("table", "json", "csv", "excel-csv", "xlsx")


def report_bytes(report: Report, format: Format) -> bytes:  # noqa: A002 - named for the option
    """The report as a file's content. Text is UTF-8, and a table is 80 columns wide."""
    report = typed_report(report)
    if format == "table":
        from cli.render.table import table_text

        return table_text(report).encode()
    if format == "json":
        from ledger.frontend import rows_json

        return rows_json(report).encode()
    if format in ("csv", "excel-csv"):
        from ledger.frontend import rows_csv

        return rows_csv(report, for_excel=format == "excel-csv").encode()
    if format == "xlsx":
        from ledger.frontend import workbook_bytes

        return workbook_bytes(report)
    raise refusal(f"'{format}' is not a report format", f"Use one of {', '.join(FORMATS)}.")


def write_report(report: Report, format: Format, output: Path | None) -> None:  # noqa: A002
    """Write to `output`, whole or not at all, or else to stdout."""
    if format == "table" and output is None:
        from cli.render.table import table_text

        _print([table_text(typed_report(report), screen_of(sys.stdout))], sys.stdout)
    else:
        refuse_workbook_on_terminal(format, output)
        write_bytes([report_bytes(report, format)], output)


def write_bytes(chunks: Iterable[bytes], output: Path | None) -> None:
    if output is None:  # past the text layer, so that the locale cannot change a file's encoding
        _print(chunks, sys.stdout.buffer)
    else:
        with whole_file(output) as stream:
            stream.writelines(chunks)


def refuse_workbook_on_terminal(form: str, output: Path | None) -> None:
    if form == "xlsx" and output is None and sys.stdout.isatty():
        raise refusal("a workbook cannot be shown in a terminal", "Add --output FILE.xlsx.")


def _print(chunks: Iterable[AnyStr], stream: IO[AnyStr]) -> None:
    try:
        sys.stdout.flush()
        stream.writelines(chunks)
        stream.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a closed pipe
            raise BrokenPipeError from error
        raise file_error(error, "standard output") from error
