"""Every day of a period against its counts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from domain.calendar import Period
from domain.money import dollars
from projections.books import Books
from projections.checks import Check, day_checks
from projections.models.days import Close, closes_in, first_open_day
from projections.report import Column, Report, money, tabulate

MOST_GRID_MONTHS = 3
MOST_CHECKS_LISTED = 200
_FEW_CHECKS = 100  # up to this many are all listed, whether or not they agree


class Cell(NamedTuple):
    """One table on one day."""

    status: str  # ok, over, short, both or not-counted
    faults: Sequence[tuple[str, Decimal | None]]  # (check, variance), None if it was not counted


class GridDay(NamedTuple):
    day: str
    closed: bool
    close: Close | None  # a day with no play can be closed with no signatures of its own
    cells: Mapping[str, Cell]  # by table

    @property
    def month(self) -> str:
        return self.day[:7]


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
    unsigned: Tally  # of open days, leaving out variances within the house's threshold
    threshold: Decimal
    days: int
    closed_days: int
    open_days: Sequence[str]
    grid: Sequence[GridDay]  # the period's last months
    listed: Report  # every check if they are few, else those that do not agree


def draw_counts(books: Books, period: Period, days: Sequence[str]) -> Counts:
    checks = {day: day_checks(books, day) for day in days}
    closes, open_from = closes_in(books.db, period), first_open_day(books.db)
    threshold = books.house.casino.controls.variance_threshold
    open_days = [day for day in days if day >= open_from]
    months = sorted({day[:7] for day in days})[-MOST_GRID_MONTHS:]
    return Counts(
        tally=_tally([check for day in days for check in checks[day]]),
        unsigned=_tally(
            [it for day in open_days for it in checks[day] if it.needs_review(threshold)]
        ),
        threshold=dollars(threshold),
        days=len(days),
        closed_days=len(days) - len(open_days),
        open_days=open_days,
        grid=[
            GridDay(day, day < open_from, closes.get(day), _cells(checks[day]))
            for day in days
            if day[:7] in months
        ],
        listed=_listed(checks, open_from),
    )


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


def _cells(checks: Sequence[Check]) -> dict[str, Cell]:
    by_table = defaultdict(list)
    for check in checks:
        by_table[check.table].append(check)
    return {table: _cell(its_checks) for table, its_checks in by_table.items()}


def _cell(checks: Sequence[Check]) -> Cell:
    statuses = {check.status for check in checks}
    if {"over", "short"} <= statuses:  # never netted: one must not hide the other
        statuses = {"both"}
    worst = next(it for it in ("both", "short", "over", "not-counted", "ok") if it in statuses)
    faults = [
        (check.name, None if check.variance is None else dollars(check.variance))
        for check in checks
        if check.variance != 0
    ]
    return Cell(worst, faults)


def _listed(checks: Mapping[str, Sequence[Check]], open_from: str) -> Report:
    lines = [(day, check) for day, its_checks in checks.items() for check in its_checks]
    title, notes = "Every check", []
    if len(lines) > _FEW_CHECKS:
        title, lines = "Checks that do not agree", [it for it in lines if it[1].variance != 0]
    if len(lines) > MOST_CHECKS_LISTED:
        notes.append(
            f"Shortened to {MOST_CHECKS_LISTED} of {len(lines):,}: the largest variances first,"
            " then the earliest missing counts. `pitledger reconcile --day DAY` has all of a day."
        )
        lines = sorted(lines, key=lambda it: -abs(it[1].variance or 0))[:MOST_CHECKS_LISTED]
    columns = (
        *(Column("day", "day"), Column("table"), Column("check")),
        *(money(name, totalled=False) for name in ("expected", "counted", "variance")),
        *(Column("status"), Column("day_closed", "flag")),
    )
    rows = ((day, *it[:4], it.variance, it.status, day < open_from) for day, it in lines)
    return tabulate(title, columns, rows, notes)
