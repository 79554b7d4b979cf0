"""CSV that is safe to open in a spreadsheet: a header, then one line a row."""

import csv
import io
from decimal import Decimal

from cli.render.text import csv_text
from projections.report import Report, Value


def rows_csv(report: Report) -> str:
    names = [column.name for column in report.columns]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(csv_text, names))
    writer.writerows([_cell(row[name]) for name in names] for row in report.rows)
    return text.getvalue()


def _cell(value: Value) -> str:
    if isinstance(value, Decimal):
        return f"{value:zf}"
    if isinstance(value, str):
        return csv_text(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)
