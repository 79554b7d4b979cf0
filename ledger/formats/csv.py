"""CSV that is safe to open in a spreadsheet: a header, then one line a row."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from types import SimpleNamespace

from ledger.files.csv_cells import BYTE_ORDER_MARK, escaped
from ledger.formats.text import plain
from projections.report import Column, Report, Value


def rows_csv(report: Report, *, for_excel: bool = False) -> str:
    return "".join(csv_lines(report.columns, report, for_excel=for_excel))


def csv_lines(
    columns: Sequence[Column], rows: Iterable[Mapping[str, Value]], *, for_excel: bool = False
) -> Iterator[str]:
    """For Excel, the file names its encoding, and ids that look like numbers stay text."""
    line = csv.writer(SimpleNamespace(write=str), lineterminator="\n").writerow
    yield BYTE_ORDER_MARK * for_excel + line(_cell(column.name, False) for column in columns)
    kept = [(column.name, for_excel and column.kind == "text") for column in columns]
    for row in rows:
        yield line([_cell(row[name], keep) for name, keep in kept])


def _cell(value: Value, keep: bool) -> str | int | None:
    if isinstance(value, str):
        return _text(value, keep)
    if isinstance(value, Decimal):
        return f"{value:zf}"
    return str(value).lower() if isinstance(value, bool) else value


@lru_cache(maxsize=1024)  # most cells repeat down a report
def _text(text: str, keep: bool) -> str:
    return escaped(plain(text), "to-read" if keep else None)
