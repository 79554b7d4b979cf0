"""Revenue, drop and hold, as `report revenue` has them: by table, by shift, and through time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from domain.calendar import Period
from domain.house.house import Table
from domain.money import dollars, percent
from projections.books import Books
from projections.models.totals import hands_by_table
from projections.report import Report, Value
from projections.reports.audit_page.lists import every_day
from projections.reports.takings.revenue import revenue_report

MOST_DAYS_CHARTED = 92  # a longer period is charted by month
_Row = Mapping[str, Value]


class Takings(NamedTuple):
    """By the books, and then by the counts, whose figures are None until all are in."""

    name: str  # of the table, shift, day or month
    win: Decimal
    fees: Decimal
    revenue: Decimal
    drop: Decimal
    markers: Decimal
    hold: Decimal | None
    counted_drop: Decimal | None
    gross_revenue: Decimal | None
    counted_hold: Decimal | None
    hands: int | None = None

    @property
    def beyond_books(self) -> Decimal | None:
        """What the counts add to book revenue, to give gross."""
        return None if self.gross_revenue is None else self.gross_revenue - self.revenue


@dataclass(frozen=True, slots=True)
class Revenue:
    total: Takings
    by_table: Sequence[Takings]
    by_shift: Sequence[Takings]  # none unless some table is counted by shift
    by_span: Sequence[Takings]  # every day or month, idle ones too, so that time runs evenly
    so_far: Sequence[Takings]  # from the period's start to the end of each span
    grain: str  # "day" or "month"

    @property
    def is_counted(self) -> bool:
        return None not in (self.total.gross_revenue, self.total.counted_drop)


def draw_revenue(
    books: Books, period: Period, tables: Sequence[Table], days: Sequence[str]
) -> Revenue:
    daily, hands = revenue_report(books, period, per="day"), hands_by_table(books.db, period)
    calendar = every_day(days[0], days[-1]) if days else []
    is_by_day = len(calendar) <= MOST_DAYS_CHARTED
    width = len("YYYY-MM-DD" if is_by_day else "YYYY-MM")
    of_span, of_table = _grouped(daily, "day", width), _grouped(daily, "table")
    spans = [_added(name, of_span[name]) for name in dict.fromkeys(day[:width] for day in calendar)]
    by_table = [
        _added(table.name, of_table[table.name])._replace(hands=hands.get(table.name))
        for table in tables
    ]
    return Revenue(
        total=_added("All tables", daily.rows)._replace(hands=sum(hands.values())),
        by_table=by_table,
        by_shift=_by_shift(books, period) if books.house.shift_changes else [],
        by_span=spans,
        so_far=[
            _added(
                span.name,
                [earlier._asdict() | {"buy_ins": earlier.drop} for earlier in spans[:count]],
            )
            for count, span in enumerate(spans, 1)
        ],
        grain="day" if is_by_day else "month",
    )


def _by_shift(books: Books, period: Period) -> list[Takings]:
    shifts = _grouped(revenue_report(books, period, per="shift"), "shift")
    rest = shifts.pop("", [])
    if shifts and rest:
        shifts["Late, or no shift"] = rest
    return [_added(name, rows) for name, rows in shifts.items()]


def _grouped(report: Report, column: str, width: int | None = None) -> dict[str, list[_Row]]:
    groups = defaultdict(list)
    for row in report:
        groups[str(row[column] or "")[:width]].append(row)
    return groups


def _added(name: str, rows: Sequence[_Row]) -> Takings:
    win, fees, revenue, drop, markers = (
        _known_sum(row[column] for row in rows) or dollars(0)
        for column in ("win", "fees", "revenue", "buy_ins", "markers")
    )
    counted_drop, gross = (
        _known_sum(row[column] for row in rows) for column in ("counted_drop", "gross_revenue")
    )
    counted = counted_drop, gross, _hold(gross, counted_drop)
    hold = _hold(revenue, drop + markers)
    return Takings(name, win, fees, revenue, drop, markers, hold, *counted)


def _known_sum(amounts: Iterable[Value]) -> Decimal | None:
    total = dollars(0)
    for amount in amounts:
        if not isinstance(amount, Decimal):
            return None
        total += amount
    return total


def _hold(revenue: Decimal | None, drop: Decimal | None) -> Decimal | None:
    return None if revenue is None or drop is None else percent(int(revenue * 100), int(drop * 100))
