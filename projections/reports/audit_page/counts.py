"""Every day of a period against its counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from domain.accounting.accounts import split_account
from domain.calendar import FOREVER, Period
from domain.counts import NOT_OPENED
from domain.house.house import Table
from domain.money import dollars
from domain.rules.counts import Check
from domain.rules.takings import figures_of
from domain.steps import Blank, step, words
from projections.books import Books
from projections.facts.counts.late_counts import closed_days_reached
from projections.models.queries.counts import counts_of_day
from projections.models.queries.daily_totals import totals_over
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.audit_page.lists import MOST_ROWS_LISTED, with_idle_days
from projections.status.counts import late_variances
from projections.status.survey import Survey

MOST_GRID_MONTHS = 3
_FEW_CHECKS = 100  # up to this many are all listed, whether or not they agree
_CAME_LATE = "counted-late"  # the status of a check that a day was closed without
_WORST_FIRST = ("both", "short", "over", "not-counted", _CAME_LATE, "unchecked", "ok")
_COLUMNS = (
    Column("day", "day"),
    *map(Column, ("table", "shift", "check")),
    *(money(name, totalled=False) for name in ("expected", "counted", "variance")),
    Column("status"),
    Column("day_closed", "flag"),
)


class CountLine(NamedTuple):
    """A check as it stands, or as it was signed if its day is closed."""

    day: str
    check: Check
    status: str  # the check's own, unless its count has come since the close


class GridFault(NamedTuple):
    shift: str | None
    check: str
    variance: Decimal | None  # None if it was not counted


class GridCell(NamedTuple):
    """One table, cage or fund, on one day or in one shift."""

    status: str  # one of _WORST_FIRST, or else late, shut or silent
    faults: Sequence[GridFault] = ()
    shifts: Mapping[str, "GridCell"] = {}  # if it was counted by shift


class GridDay(NamedTuple):
    day: str
    closed: bool
    shifts: Sequence[str]
    cells: Mapping[str, GridCell]  # by place; none for a table that was not in service

    @property
    def month(self) -> str:
        return self.day[:7]


class OverShortBridge(NamedTuple):
    """From what the counts found to what the ledger holds. The others add up to `in_ledger`."""

    over: Decimal
    short: Decimal  # negative
    not_posted: Decimal  # takes out the variances of open days
    later: Decimal  # late items and corrections
    in_ledger: Decimal


class CountTally(NamedTuple):
    checks: int
    agreed: int
    variances: int
    unchecked: int  # counted, with nothing to compare the count with
    not_counted: int  # still missing
    counted_late: int  # missing at the close, and come since


@dataclass(frozen=True, slots=True)
class CountsSection:
    tally: CountTally
    over_short: OverShortBridge
    late_variances: int  # of the period's own days, accepted or not
    days: int
    closed_days: int
    open_days: Sequence[str]
    places: Sequence[str]  # the grid's rows
    grid: Sequence[GridDay]  # the period's last months
    days_in_grid: int  # of those that have anything
    listed: Report  # every check if they are few, else those that do not agree


def draw_counts(survey: Survey, tables: Sequence[Table], days: Sequence[str]) -> CountsSection:
    books, period, open_from = survey.books, survey.period, survey.first_open_day
    restated = {closed.day: closed.restated for closed in closed_days_reached(books, period)}
    lines = {day: _lines(day, survey.checks(day), restated.get(day, ())) for day in days}
    every_line = [line for of_day in lines.values() for line in of_day]
    open_days = [day for day in days if day >= open_from]
    months = sorted({day[:7] for day in days})[-MOST_GRID_MONTHS:]
    shown = [day for day in days if day[:7] in months]
    late = [(row.day, row.table) for row in late_variances(survey) if survey.covers(row.day)]
    counted_places = (line.check.table for day in shown for line in lines[day])

    def grid_day(day: str) -> GridDay:
        heard_late = {
            (check.table, check.shift or "")
            for check in restated.get(day, ())
            if check.counted is not None
        }
        cells = _cells(books, day, tables, lines.get(day, ()), heard_late)
        for place in (place for place in cells if (day, place) in late):
            cells[place] = GridCell("late", cells[place].faults)
        return GridDay(day, day < open_from, list(books.house.shift_times_on(day)), cells)

    return CountsSection(
        tally=_tally(every_line),
        over_short=_over_short(books, period, every_line, open_from),
        late_variances=len(late),
        days=len(days),
        closed_days=len(days) - len(open_days),
        open_days=open_days,
        places=list(dict.fromkeys((*(table.name for table in tables), *counted_places))),
        grid=[grid_day(day) for day in with_idle_days(shown) if day[:7] in months],
        days_in_grid=len(shown),
        listed=_listed(every_line, open_from),
    )


def _lines(day: str, signed: Iterable[Check], restated: Sequence[Check]) -> list[CountLine]:
    def has_come(missing: Check) -> bool:
        """The late sheets may be by shift, where the close expected one for the whole day."""
        same = [
            each for each in restated if (each.table, each.name) == (missing.table, missing.name)
        ]
        same = [each for each in same if each.shift == missing.shift] or same
        return bool(same) and all(each.counted is not None for each in same)

    return [
        CountLine(
            day, check, _CAME_LATE if check.counted is None and has_come(check) else check.status
        )
        for check in signed
    ]


def _tally(lines: Sequence[CountLine]) -> CountTally:
    found = Counter(line.status for line in lines)
    return CountTally(
        checks=len(lines),
        agreed=found["ok"],
        variances=found["over"] + found["short"],
        unchecked=found["unchecked"],
        not_counted=found["not-counted"],
        counted_late=found[_CAME_LATE],
    )


def _over_short(
    books: Books, period: Period, lines: Sequence[CountLine], open_from: str
) -> OverShortBridge:
    found = [line.check.over_short for line in lines]
    signed = sum(line.check.over_short for line in lines if line.day < open_from)
    totals = totals_over(books.db, period)
    moves = ((split_account(total.account)[0], total.flow, total.cents) for total in totals)
    in_ledger = figures_of(moves)["over_short"]
    return OverShortBridge(
        over=dollars(sum(cents for cents in found if cents > 0)),
        short=dollars(sum(cents for cents in found if cents < 0)),
        not_posted=dollars(signed - sum(found)),
        later=dollars(in_ledger - signed),
        in_ledger=dollars(in_ledger),
    )


def _cells(
    books: Books,
    day: str,
    tables: Sequence[Table],
    lines: Iterable[CountLine],
    heard_late: Set[tuple[str, str]],
) -> dict[str, GridCell]:
    """`heard_late` has the places and shifts that have a count now, if any came after the close."""

    def silent(place: str, shift: str | None = None) -> GridCell:
        has_come = any(place == name and shift in (None, part) for name, part in heard_late)
        return GridCell(_CAME_LATE if has_come else "silent")

    in_service = [
        table.name for table in tables if table.opened_on <= day <= (table.retired_on or FOREVER)
    ]
    cells = {name: silent(name) for name in in_service}
    shifts: dict[str, dict[str, GridCell]] = defaultdict(dict)  # a whole day's shift is ""
    for count in counts_of_day(books.db, day):
        if count.cell == NOT_OPENED:
            cells[count.table_name] = shifts[count.table_name][count.shift] = GridCell("shut")
    for place, own in _grouped(lines, "table").items():
        cells[place] = _cell(own)
        shifts[place] |= {name: _cell(part) for name, part in _grouped(own, "shift").items()}
    for place, heard in shifts.items():
        if "" not in heard:
            due = books.house.shift_times_on(day) if place in in_service else ()
            unheard = {name: silent(place, name) for name in due if name not in heard}
            whole = cells[place]
            if unheard and not whole.faults:
                is_missing = GridCell("silent") in unheard.values()
                whole = GridCell("not-counted" if is_missing else _CAME_LATE)
            cells[place] = whole._replace(shifts=heard | unheard)
    return cells


def _grouped(lines: Iterable[CountLine], field: str) -> dict[str, list[CountLine]]:
    groups = defaultdict(list)
    for line in lines:
        groups[getattr(line.check, field) or ""].append(line)
    return groups


def _cell(lines: Sequence[CountLine]) -> GridCell:
    statuses = {line.status for line in lines}
    if {"over", "short"} <= statuses:  # never netted: one must not hide the other
        statuses = {"both"}
    faults = [
        GridFault(
            check.shift, check.name, None if check.variance is None else dollars(check.variance)
        )
        for _, check, status in lines
        if status in ("over", "short", "not-counted")
    ]
    return GridCell(min(statuses, key=_WORST_FIRST.index), faults)


def _listed(lines: Sequence[CountLine], open_from: str) -> Report:
    title, notes = "Every check", []
    if len(lines) > _FEW_CHECKS:
        title = "Checks that differ or were not counted"
        lines = [line for line in lines if line.check.variance != 0]
    if len(lines) > MOST_ROWS_LISTED:
        cut = f"Shortened to {MOST_ROWS_LISTED} of {len(lines):,}: the largest variances first,"
        whole_day = step("reconcile", day=Blank("DAY"))
        notes.append(
            words(cut, " then the earliest missing counts. ", whole_day, " has all of a day.")
        )
        lines = sorted(lines, key=lambda line: -abs(line.check.variance or 0))[:MOST_ROWS_LISTED]
    return tabulate(title, _COLUMNS, (_row(line, open_from) for line in lines), notes)


def _row(line: CountLine, open_from: str) -> Sequence[Value]:
    day, check, status = line
    expected, variance = (None, None) if status == "unchecked" else (check.expected, check.variance)
    where = day, check.table, check.shift, check.name
    return *where, expected, check.counted, variance, status, day < open_from
