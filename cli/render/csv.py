"""CSV that is safe to open in a spreadsheet: a header, then one line a row."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from types import SimpleNamespace

from cli.render.text import plain
from ledger import Column, Report
from ledger.frontend import Value, escaped


def rows_csv(report: Report) -> str:
    return "".join(csv_lines(report.columns, report))


def csv_lines(columns: Sequence[Column], rows: Iterable[Mapping[str, Value]]) -> Iterator[str]:
    line = csv.writer(SimpleNamespace(write=str), lineterminator="\n").writerow
    yield line(_text(column.name) for column in columns)
    for row in rows:
        yield line([_cell(row[column.name]) for column in columns])


def _cell(value: Value) -> str | int | None:
    if isinstance(value, str):
        return _text(value)
    if isinstance(value, Decimal):
        return f"{value:zf}"
    return str(value).lower() if isinstance(value, bool) else value


@lru_cache(maxsize=1024)  # most cells repeat down a report
def _text(text: str) -> str:
    return escaped(plain(text))
