"""A report laid out for a page: its columns, one page of its lines, and where each cell leads."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from math import ceil
from typing import Literal, NamedTuple

from cli.web import links
from cli.web.links import Button, Row
from ledger import Column, Report
from ledger.frontend import Value, step, steps_in

ROWS_A_PAGE = 100
_MOST_COLUMNS = 10  # beyond this, the minor ones wait until they are asked for
_LONGEST_CELL = 44  # characters; longer text goes under its row
_FOR_PROGRAMS = ("sha256", "hash", "positions")  # how such a column's name ends
_FIGURES = ("money", "count", "percent")


class Cell(NamedTuple):
    column: Column
    value: Value
    address: str | None = None

    @property
    def is_figure(self) -> bool:
        return self.column.kind in _FIGURES or isinstance(self.value, Decimal)


class Line(NamedTuple):
    kind: Literal["row", "subtotal", "total"]
    cells: Sequence[Cell]
    label: str = ""  # of a total
    prose: Sequence[Cell] = ()  # what goes under the row
    buttons: Sequence[Button] = ()


class ReportSheet(NamedTuple):
    report: Report
    columns: Sequence[Column]
    hidden: int  # how many columns were left out
    lines: Sequence[Line]
    page: int
    pages: int


class PageSubject(NamedTuple):
    """Whose page a report is on. Its figures must not lead back to that same page."""

    name: str
    addresses: Collection[str]
    details: str  # where they lead instead


def sheet_of(
    report: Report,
    period: Mapping[str, str],
    *,
    page: int = 1,
    rows: int = ROWS_A_PAGE,
    sort: str = "",
    is_wide: bool = False,
    subject: PageSubject | None = None,
) -> ReportSheet:
    """The totals are the whole report's, whichever page is shown."""
    report = _sorted(report, sort)
    offered = [column for column in report.columns if column.name != "next"]
    wanted = [c for c in offered if is_wide or not c.name.endswith(_FOR_PROGRAMS)]
    prose = [column for column in wanted if _is_prose(report, column)]
    across = [column for column in wanted if column not in prose]
    columns = across if is_wide else _chief(report, across, subject and subject.name)
    every = list(_in_groups(report))
    pages = max(ceil(len(every) / rows), 1)
    page = min(max(page, 1), pages)

    def line(item: Row | tuple[str, Report]) -> Line:
        if isinstance(item, tuple):
            return _total("subtotal", *item, columns, period)
        behind = links.of_figures(item, period)
        if subject and behind in subject.addresses:
            behind = subject.details
        cells = [_cell(column, item, period, behind) for column in columns]
        below = [Cell(column, item[column.name]) for column in prose if item[column.name]]
        return Line("row", cells, prose=below, buttons=buttons_of(item))

    lines = [line(item) for item in every[(page - 1) * rows : page * rows]]
    if len(report) > 1 and any(column.totalled for column in columns):
        lines.append(
            _total("total", "Total" if pages == 1 else "All pages", report, columns, period)
        )
    return ReportSheet(
        report, columns, len(offered) - len(prose) - len(columns), lines, page, pages
    )


def buttons_of(row: Row) -> list[Button]:
    """The row's next step. A row of `status` can also be accepted, unless it is a request."""
    todo = row.get("next")
    steps = steps_in(todo) if isinstance(todo, str) else []
    answers = {each.command for each in steps} & {"accept", "resolve", "approve"}
    if steps and not answers and row.keys() >= {"id", "kind"}:
        steps.append(step("accept", row["id"]))
    return [found for each in steps if (found := links.button(each))]


def _cell(column: Column, row: Row, period: Mapping[str, str], behind: str) -> Cell:
    cell = Cell(column, row[column.name])
    if cell.is_figure:
        return cell if cell.value is None else cell._replace(address=behind)
    return cell._replace(address=links.of_name(column.name, row, period))


def _total(
    kind: Literal["subtotal", "total"],
    label: str,
    part: Report,
    columns: Sequence[Column],
    period: Mapping[str, str],
) -> Line:
    totals = part.shown_totals
    shared = {part.subtotal_by: label} if kind == "subtotal" and part.subtotal_by else {}
    behind = links.of_figures(shared, period)
    cells = [Cell(c, totals[c.name], behind) if c.name in totals else Cell(c, "") for c in columns]
    return Line(kind, cells, label)


def _in_groups(report: Report) -> Iterator[Row | tuple[str, Report]]:
    groups = report.groups if any(column.totalled for column in report.columns) else {}
    if not groups:
        yield from report
    for name, group in groups.items():
        yield from _in_groups(replace(group, subtotal_by=report.then_by, then_by=None))
        yield str(name or ""), group


def _is_prose(report: Report, column: Column) -> bool:
    if column.below or column.name in ("detail", "entries"):
        return True
    texts = (row[column.name] for row in report if column.kind == "text")
    return any(
        isinstance(text, str) and len(text) > _LONGEST_CELL and " " in text for text in texts
    )


def _chief(report: Report, columns: Sequence[Column], subject: str | None) -> list[Column]:
    """Without the columns that are empty throughout, and then the most minor, until they fit."""

    def is_worth_showing(column: Column) -> bool:
        if column.kind in _FIGURES and not column.minor:
            return True
        return any(row[column.name] and row[column.name] != subject for row in report)

    shown = [column for column in columns if is_worth_showing(column)] or list(columns)
    for column in sorted(shown, key=lambda column: column.minor)[::-1]:
        if column.minor and len(shown) > _MOST_COLUMNS:
            shown.remove(column)
    return shown


def _sorted(report: Report, sort: str) -> Report:
    """By one column, which a minus sign turns round. What is unknown comes last either way."""
    name = sort.removeprefix("-")
    if all(column.name != name for column in report.columns):
        return report

    def order(row: Row) -> tuple[bool, Decimal | int, str]:
        value = row[name]
        return (False, value, "") if isinstance(value, Decimal | int) else (True, 0, str(value))

    known = sorted((r for r in report if r[name] is not None), key=order, reverse=name != sort)
    rows = [*known, *(row for row in report if row[name] is None)]
    return replace(report, rows=rows, subtotal_by=None, then_by=None)
