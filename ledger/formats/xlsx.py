"""A workbook: each report's rows under a frozen header, then titles and notes, then subtotals."""

import io
import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range

from domain.problems import refusal
from domain.steps import parameter, words
from ledger.formats.text import plain, width_of
from projections.report import Column, Report, Value

MOST_ROWS = 1_048_576 - 2  # Excel's limit, less the header and the totals
_MOST_ROWS_IN_MEMORY = 20_000  # a longer sheet is spooled through a temporary file
_MOST_SHEET_NAME = 31
_MOST_FOOTER = 110  # doubling each & must leave it within Excel's 255
_WIDEST_COLUMN = 66
_FILTER_BUTTON_WIDTH = 3
_FIRST_EXCEL_YEAR = 1900
_NOTES_SHEET = "Notes"
# The same report must give the same bytes, or nightly would supersede a workbook that is unchanged.
_NO_DATE = datetime(1980, 1, 1)  # noqa: DTZ001 (a workbook's dates have no zone)

_MONEY = "#,##0.00"
_NUMBER_FORMATS = {"money": _MONEY, "count": "#,##0", "percent": '0.00"%"'}
_Totals = Mapping[str, Decimal | int]


class _Styles(dict[str, Any]):
    """A workbook's cell formats by number format, each made once."""

    def __init__(self, book: Any) -> None:
        self._book = book

    def __missing__(self, number_format: str) -> Any:
        self[number_format] = self._book.add_format({"num_format": number_format})
        return self[number_format]


def workbook_bytes(report: Report) -> bytes:
    return pack_bytes({report.title: report})


def pack_bytes(reports: Mapping[str, Report]) -> bytes:
    """A sheet for each report, under the name that it is given."""
    longest = max(map(len, reports.values()))
    if longest > MOST_ROWS:
        raise refusal(
            f"this report has {longest:,} rows, and a worksheet holds {MOST_ROWS:,}",
            words("Choose a shorter period, or use ", parameter("form", "csv"), "."),
        )
    content = io.BytesIO()
    mode = "constant_memory" if longest > _MOST_ROWS_IN_MEMORY else "in_memory"
    with Workbook(content, {mode: True}) as book:
        title = plain(next(iter(reports.values())).title)
        book.set_properties({"title": title, "created": _NO_DATE})
        for name, report in reports.items():
            _write_sheet(book, name, report, report.shown_totals)
        _write_notes(book, reports.values())
        for name, report in reports.items():
            if report.subtotal_by and (subtotals := _subtotals(report, report.subtotal_by)):
                whose = f"{_sheet_name(name)} by" if len(reports) > 1 else "By"
                _write_sheet(book, f"{whose} {report.subtotal_by}", subtotals, report.shown_totals)
    return content.getvalue()


def _subtotals(report: Report, by: str) -> Report:
    columns = [column for column in report.columns if column.totalled or column.ratio]
    unknown = dict.fromkeys(column.name for column in columns)
    rows = [{**unknown, **group.shown_totals, by: name} for name, group in report.groups.items()]
    return Report(f"{report.title}, by {by}", [Column(by), *columns], rows)


def _write_sheet(book: Any, name: str, report: Report, totals: _Totals) -> None:
    sheet = book.add_worksheet(_sheet_name(name))
    _write_header(book, sheet, report, totals)
    _write_rows(sheet, report, _Styles(book))
    if report.rows and totals:
        _write_totals(book, sheet, report, totals)


def _sheet_name(title: str) -> str:
    """The title up to its first mark; the period that follows is on the notes sheet."""
    name = re.split(r"[^A-Za-z0-9 -]", title)[0]
    if len(name) > _MOST_SHEET_NAME:
        name = name[: _MOST_SHEET_NAME + 1].rpartition(" ")[0]
    name = name.strip()
    is_taken = name.casefold() in ("", "history", _NOTES_SHEET.casefold())  # History is Excel's
    return "Report" if is_taken else name


def _write_header(book: Any, sheet: Any, report: Report, totals: _Totals) -> None:
    for at, column in enumerate(report.columns):
        values = [totals.get(column.name), *(row[column.name] for row in report.rows)]
        needed = max(len(column.name) + _FILTER_BUTTON_WIDTH, *map(_shown_width, values))
        sheet.set_column(at, at, min(needed + 2, _WIDEST_COLUMN))
        look = {"bold": True, "bottom": 1, "bg_color": "#F2F2F2"}
        if column.kind in _NUMBER_FORMATS:
            look |= {"align": "right", "indent": 2}  # clear of the filter button
        sheet.write_string(0, at, column.name, book.add_format(look))
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(report), len(report.columns) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    sheet.set_footer(f"&L {plain(report.title)[:_MOST_FOOTER].replace('&', '&&')}&RPage &P of &N")


def _shown_width(value: Value) -> int:
    if isinstance(value, str):
        return width_of(plain(value))
    return 0 if value is None else len(f"{value:,}")


def _write_rows(sheet: Any, report: Report, styles: _Styles) -> None:
    for line, row in enumerate(report.rows, 1):
        for at, column in enumerate(report.columns):
            value = row[column.name]
            if isinstance(value, bool):
                sheet.write_boolean(line, at, value)
            elif isinstance(value, int | Decimal):
                style = styles[_number_format(column, value)]
                sheet.write_number(line, at, value or 0, style)  # never -0.00
            elif value and (moment := _moment(column, value)):
                style = styles[_moment_format(column, moment)]
                sheet.write_datetime(line, at, moment.replace(tzinfo=None), style)
            elif value:
                sheet.write_string(line, at, _cell_text(value), styles["@"])


def _cell_text(text: str) -> str:
    # Some XlsxWriter versions pass <r>...</r> through as markup. A space after it prevents that.
    is_like_markup = text.startswith("<r>") and text.endswith("</r>")
    return plain(f"{text} " if is_like_markup else text)


def _number_format(column: Column, value: int | Decimal) -> str:
    return _NUMBER_FORMATS.get(column.kind) or (_MONEY if isinstance(value, Decimal) else "0")


def _moment(column: Column, text: str) -> datetime | None:
    if column.kind not in ("day", "time"):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.year > _FIRST_EXCEL_YEAR else None


def _moment_format(column: Column, moment: datetime) -> str:
    """Excel knows no time zones, so a cell holds the clock time and its format shows the offset."""
    if column.kind == "day":
        return "yyyy-mm-dd"
    return "yyyy-mm-dd hh:mm:ss" + (f'" {moment:%z}"' if moment.tzinfo else "")


def _write_totals(book: Any, sheet: Any, report: Report, totals: _Totals) -> None:
    line = len(report) + 1
    for at, column in enumerate(report.columns):
        style = book.add_format({"bold": True, "top": 1})
        if column.totalled and column.name in totals:
            total = totals[column.name]
            style.set_num_format(_number_format(column, total))
            # SUBTOTAL follows the filter; the stored value serves readers that do not calculate.
            formula = f"=SUBTOTAL(109,{xl_range(1, at, line - 1, at)})"
            sheet.write_formula(line, at, formula, style, total)
        elif column.name in totals:  # a ratio of the whole report, whatever the filter
            style.set_num_format(_number_format(column, totals[column.name]))
            sheet.write_number(line, at, totals[column.name], style)
        elif at == 0:
            sheet.write_string(line, at, "Total", style)
        else:
            sheet.write_blank(line, at, None, style)


def _write_notes(book: Any, reports: Iterable[Report]) -> None:
    sheet = book.add_worksheet(_NOTES_SHEET)
    sheet.set_column(0, 0, 100)
    sheet.fit_to_pages(1, 0)
    bold = book.add_format({"bold": True})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    line = 0
    for report in reports:
        sheet.write_string(line, 0, _cell_text(report.title), bold)
        for offset, note in enumerate(report.notes, 1):
            sheet.write_string(line + offset, 0, _cell_text(note), wrapped)
        line += len(report.notes) + 2
