"""Every day of a period against its counts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from domain.accounting.accounts import CAGE
from domain.accounting.flows import OVER_SHORT
from domain.calendar import FOREVER, Period
from domain.counts import NOT_OPENED
from domain.house.house import Table
from domain.money import dollars
from projections.books import Books
from projections.facts.checks import Check
from projections.models.days import COUNTS
from projections.models.totals import Flows
from projections.report import Column, Report, money, tabulate
from projections.reports.audit_page.lists import MOST_ROWS_LISTED, every_day
from projections.status.counts import late_variances
from projections.status.survey import Survey

MOST_GRID_MONTHS = 3
_FEW_CHECKS = 100  # up to this many are all listed, whether or not they agree
_WORST_FIRST = ("both", "short", "over", "not-counted", "unchecked", "ok")


class Fault(NamedTuple):
    shift: str | None
    check: str
    variance: Decimal | None  # None if it was not counted


class Cell(NamedTuple):
    """One table, or the cage, on one day or in one shift."""

    status: str  # one of _WORST_FIRST, or else late, shut or silent
    faults: Sequence[Fault] = ()
    shifts: Mapping[str, "Cell"] = {}  # if it was counted by shift


class GridDay(NamedTuple):
    day: str
    closed: bool
    shifts: Sequence[str]
    cells: Mapping[str, Cell]  # by table; none for one that was not in service

    @property
    def month(self) -> str:
        return self.day[:7]


class OverShort(NamedTuple):
    """With the counts' overs less their shorts, the first two add up to the last."""

    not_posted: Decimal  # takes out the open days' variances
    later: Decimal  # late items and corrections
    in_ledger: Decimal


class Tally(NamedTuple):
    checks: int
    agreed: int
    variances: int
    not_counted: int
    over: Decimal
    short: Decimal


@dataclass(frozen=True, slots=True)
class Counts:
    tally: Tally
    over_short: OverShort
    late_variances: int  # of the period's own days, accepted or not
    threshold: Decimal
    days: int
    closed_days: int
    open_days: Sequence[str]
    places: Sequence[str]  # the grid's rows
    grid: Sequence[GridDay]  # the period's last months
    days_in_grid: int  # of those that have anything
    listed: Report  # every check if they are few, else those that do not agree


def draw_counts(survey: Survey, tables: Sequence[Table], days: Sequence[str]) -> Counts:
    books, period, open_from = survey.books, survey.period, survey.first_open_day
    checks = {day: survey.checks(day) for day in days}
    open_days = [day for day in days if day >= open_from]
    months = sorted({day[:7] for day in days})[-MOST_GRID_MONTHS:]
    shown = [day for day in days if day[:7] in months]
    late = [(item.day, item.table) for item in late_variances(survey) if survey.covers(item.day)]
    has_cage = any(check.table == CAGE for day in shown for check in checks[day])
    return Counts(
        tally=_tally([check for day in days for check in checks[day]]),
        over_short=_over_short(books, period, checks, open_from),
        late_variances=len(late),
        threshold=dollars(books.house.casino.controls.variance_threshold),
        days=len(days),
        closed_days=len(days) - len(open_days),
        open_days=open_days,
        places=[*(table.name for table in tables), *([CAGE] if has_cage else [])],
        grid=[
            GridDay(
                day,
                day < open_from,
                list(books.house.shift_times_on(day)),
                _cells(books, day, tables, checks.get(day, ()), set(late)),
            )
            for day in (every_day(shown[0], shown[-1]) if shown else ())
            if day[:7] in months
        ],
        days_in_grid=len(shown),
        listed=_listed(checks, open_from),
    )


def _over_short(
    books: Books, period: Period, checks: Mapping[str, Sequence[Check]], open_from: str
) -> OverShort:
    variances = {day: sum(check.variance or 0 for check in own) for day, own in checks.items()}
    signed = sum(cents for day, cents in variances.items() if day < open_from)
    flows, places = Flows(books.db, period), (table.name for table in books.house.tables.values())
    in_ledger = sum(flows.figure(place, OVER_SHORT) for place in (*places, CAGE))
    not_posted = signed - sum(variances.values())
    return OverShort(dollars(not_posted), dollars(in_ledger - signed), dollars(in_ledger))


def _tally(checks: Sequence[Check]) -> Tally:
    variances = [check.variance for check in checks if check.variance is not None]
    return Tally(
        checks=len(checks),
        agreed=variances.count(0),
        variances=len(variances) - variances.count(0),
        not_counted=len(checks) - len(variances),
        over=dollars(sum(cents for cents in variances if cents > 0)),
        short=dollars(-sum(cents for cents in variances if cents < 0)),
    )


def _cells(
    books: Books,
    day: str,
    tables: Sequence[Table],
    checks: Iterable[Check],
    late: set[tuple[str, str | None]],
) -> dict[str, Cell]:
    stayed_shut = COUNTS.select(books.db, "day = ? AND cell = ?", day, NOT_OPENED)
    cells = {
        table.name: Cell("silent")
        for table in tables
        if table.opened_on <= day <= (table.retired_on or FOREVER)
    }
    parts: dict[str, dict[str, Cell]] = defaultdict(
        dict
    )  # by shift, which is empty for a whole day
    for count in stayed_shut:
        cells[count.table_name] = parts[count.table_name][count.shift] = Cell("shut")
    for place, own in _grouped(checks, "table").items():
        cells[place] = _cell(own)
        parts[place] |= {shift or "": _cell(part) for shift, part in _grouped(own, "shift").items()}
    for place, shifts in parts.items():
        if "" not in shifts:
            silent = books.house.shift_times_on(day).keys() - shifts.keys() if place != CAGE else ()
            whole = Cell("not-counted") if silent and not cells[place].faults else cells[place]
            cells[place] = whole._replace(shifts=shifts | dict.fromkeys(silent, Cell("silent")))
    return {
        place: Cell("late", cell.faults) if (day, place) in late else cell
        for place, cell in cells.items()
    }


def _grouped(checks: Iterable[Check], field: str) -> dict[str, list[Check]]:
    groups = defaultdict(list)
    for check in checks:
        groups[getattr(check, field)].append(check)
    return groups


def _cell(checks: Sequence[Check]) -> Cell:
    statuses = {check.status for check in checks}
    if {"over", "short"} <= statuses:  # never netted: one must not hide the other
        statuses = {"both"}
    faults = [
        Fault(check.shift, check.name, None if check.variance is None else dollars(check.variance))
        for check in checks
        if check.variance != 0
    ]
    return Cell(min(statuses, key=_WORST_FIRST.index), faults)


def _listed(checks: Mapping[str, Sequence[Check]], open_from: str) -> Report:
    lines = [(day, check) for day, own in checks.items() for check in own]
    title, notes = "Every check", []
    if len(lines) > _FEW_CHECKS:
        title = "Checks that do not agree"
        lines = [(day, check) for day, check in lines if check.variance != 0]
    if len(lines) > MOST_ROWS_LISTED:
        notes.append(
            f"Shortened to {MOST_ROWS_LISTED} of {len(lines):,}: the largest variances first,"
            " then the earliest missing counts. `pitledger reconcile --day DAY` has all of a day."
        )
        lines = sorted(lines, key=lambda line: -abs(line[1].variance or 0))[:MOST_ROWS_LISTED]
    columns = [Column("day", "day"), Column("table"), Column("shift"), Column("check")]
    columns += (money(name, totalled=False) for name in ("expected", "counted", "variance"))
    columns += Column("status"), Column("day_closed", "flag")
    rows = (
        (
            day,
            check.table,
            check.shift,
            check.name,
            check.expected,
            check.counted,
            check.variance,
            check.status,
            day < open_from,
        )
        for day, check in lines
    )
    return tabulate(title, columns, rows, notes)
