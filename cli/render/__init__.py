"""Sending results to standard output, or to the file that --output names."""

import errno
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, AnyStr

from cli.render.screen import screen_of
from ledger import Report
from ledger import report_bytes as report_bytes
from ledger.frontend import FORMATS as FORMATS
from ledger.frontend import Format as Format
from ledger.frontend import file_error, refusal, typed_report, whole_file


def write_report(report: Report, form: Format, output: Path | None) -> None:
    """Write to `output`, whole or not at all, or else to stdout."""
    if form == "table" and output is None:
        from ledger.frontend import table_text

        _print([table_text(typed_report(report), screen_of(sys.stdout))], sys.stdout)
    else:
        refuse_workbook_on_terminal(form, output)
        write_bytes([report_bytes(report, form)], output)


def write_bytes(chunks: Iterable[bytes], output: Path | None) -> None:
    if output is None:  # as bytes, so that the locale cannot change the encoding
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
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # a closed pipe, on Windows
            raise BrokenPipeError from error
        raise file_error(error, "standard output") from error
