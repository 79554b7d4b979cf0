"""Revenue, drop and hold, as `report revenue` has them: by table, by shift, and through time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from domain.calendar import BEGINNING, Period, add_days
from domain.house.house import Table
from domain.money import dollars
from domain.rules.revenue.gross_revenue import Earnings, added
from projections.facts.revenue.earnings import PeriodEarnings, TableEarnings
from projections.models.totals import hands_by_table
from projections.report import Report
from projections.reports.audit_page.lists import with_idle_days
from projections.reports.takings.notes import gross_revenue_notes
from projections.reports.takings.revenue import book_hold, counted_hold, revenue_of

MOST_DAYS_CHARTED = 92  # a longer period is charted by month
_NO_SHIFT = "Late, or no shift"


class RevenueLine(NamedTuple):
    """Earnings in dollars. The figures by the counts are None while an open day waits for one."""

    name: str  # of the table, shift, day or month
    win: Decimal
    fees: Decimal
    revenue: Decimal
    buy_ins: Decimal
    markers: Decimal
    hold: Decimal | None
    counted_drop: Decimal | None
    gross_revenue: Decimal | None
    counted_hold: Decimal | None
    hands: int | None = None


class LastMonth(NamedTuple):
    """A month beside the month before it."""

    earlier: str  # such as 2026-02
    month: str
    by_game: Report  # as `report revenue` compares them

    @property
    def is_known(self) -> bool:
        return all(row["change"] is not None for row in self.by_game)


@dataclass(frozen=True, slots=True)
class Revenue:
    gross: Decimal  # as in the tax report: the books stand in for any missing count
    is_waiting: bool  # whether a count has still not come
    notes: Sequence[str]  # which counts are missing, and what came after the close
    total: RevenueLine
    by_table: Sequence[RevenueLine]
    by_shift: Sequence[RevenueLine]  # none unless some table is counted by shift
    by_span: Sequence[RevenueLine]  # every day or month, idle ones too, so that time runs evenly
    so_far: Sequence[RevenueLine]  # from the period's start to the end of each span
    grain: str  # "day" or "month"
    last_month: LastMonth | None  # None unless the period is a month, and the one before had play

    @property
    def is_counted(self) -> bool:
        return None not in (self.total.gross_revenue, self.total.counted_drop)

    @property
    def beyond_books(self) -> Decimal:
        """What the counts add to book revenue, to give gross revenue."""
        return self.gross - self.total.revenue


def draw_revenue(earned: PeriodEarnings, tables: Sequence[Table], days: Sequence[str]) -> Revenue:
    books, parts = earned.books, earned.parts
    hands, calendar = hands_by_table(books.db, earned.period), with_idle_days(days)
    is_by_day = len(calendar) <= MOST_DAYS_CHARTED
    width = len("YYYY-MM-DD" if is_by_day else "YYYY-MM")
    of_span = _grouped(parts, lambda part: part.day[:width])
    spans = {day[:width]: of_span.get(day[:width], Earnings()) for day in calendar}
    of_table = _grouped(parts, lambda part: part.table.name)
    running = accumulate(spans.values(), lambda so_far, span: added([so_far, span]))
    return Revenue(
        gross=dollars(earned.gross.total),
        is_waiting=bool(earned.gross.waiting),
        notes=list(gross_revenue_notes(earned.gross)),
        total=_line("All tables", added(of_table.values()), sum(hands.values())),
        by_table=[
            _line(table.name, of_table.get(table.name, Earnings()), hands.get(table.name))
            for table in tables
        ],
        by_shift=_by_shift(earned) if books.house.shift_changes else [],
        by_span=[_line(*span) for span in spans.items()],
        so_far=list(map(_line, spans, running)),
        grain="day" if is_by_day else "month",
        last_month=_last_month(earned),
    )


def _last_month(earned: PeriodEarnings) -> LastMonth | None:
    period, month = earned.period, earned.period.first[:7]
    if period.first == BEGINNING or period != Period.of(month=month):
        return None
    earlier = add_days(period.first, -1)[:7]
    before = PeriodEarnings(earned.books, Period.of(month=earlier))
    if not before.parts:
        return None
    notes = [f"In {earlier}: {note}" for note in gross_revenue_notes(before.gross)]
    return LastMonth(earlier, month, replace(revenue_of([earned, before], ["game"]), notes=notes))


def _by_shift(earned: PeriodEarnings) -> list[RevenueLine]:
    parts = PeriodEarnings(earned.books, earned.period, by_shift=True).parts
    shifts = _grouped(parts, lambda part: (part.shift and part.shift.name) or _NO_SHIFT)
    names = sorted(shifts, key=lambda name: name == _NO_SHIFT)
    return [] if names == [_NO_SHIFT] else [_line(name, shifts[name]) for name in names]


def _grouped(
    parts: Iterable[TableEarnings], name_of: Callable[[TableEarnings], str]
) -> dict[str, Earnings]:
    groups = defaultdict(list)
    for part in parts:
        groups[name_of(part)].append(part.earnings)
    return {name: added(group) for name, group in groups.items()}


def _line(name: str, earned: Earnings, hands: int | None = None) -> RevenueLine:
    return RevenueLine(
        name,
        win=dollars(earned.win),
        fees=dollars(earned.fees),
        revenue=dollars(earned.revenue),
        buy_ins=dollars(earned.buy_ins),
        markers=dollars(earned.markers),
        hold=book_hold(earned),
        counted_drop=None if earned.counted_drop is None else dollars(earned.counted_drop),
        gross_revenue=None if earned.gross_revenue is None else dollars(earned.gross_revenue),
        counted_hold=counted_hold(earned),
        hands=hands,
    )
