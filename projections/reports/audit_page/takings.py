"""Win, fees, drop and hold: for the period, for each table, and for each day or month."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from domain.calendar import Period, shift_day
from domain.house import Table
from domain.money import dollars, percent
from projections.books import Books
from projections.models.totals import Flows, hands_by_table

MOST_DAYS_CHARTED = 92  # a longer period is charted by month


class Takings(NamedTuple):
    name: str  # of the table, day or month
    hands: int
    win: Decimal
    fees: Decimal
    revenue: Decimal
    drop: Decimal
    hold: Decimal | None


@dataclass(frozen=True, slots=True)
class Revenue:
    total: Takings
    by_table: Sequence[Takings]
    by_span: Sequence[Takings]  # every day or month, idle ones too, so that time runs evenly
    hold_so_far: Sequence[Decimal | None]  # from the period's start to the end of each span
    grain: str  # "day" or "month"


class _Cents(NamedTuple):
    hands: int = 0
    win: int = 0
    fees: int = 0
    drop: int = 0

    def plus(self, other: "_Cents") -> "_Cents":
        return _Cents(*(a + b for a, b in zip(self, other, strict=True)))

    def named(self, name: str) -> Takings:
        revenue = self.win + self.fees
        amounts = (dollars(self.win), dollars(self.fees), dollars(revenue), dollars(self.drop))
        return Takings(name, self.hands, *amounts, percent(revenue, self.drop))


def draw_revenue(
    books: Books, period: Period, tables: Sequence[Table], days: Sequence[str]
) -> Revenue:
    by_table = _by_table(books, period, tables)
    spans = _spans(days[0], days[-1]) if days else {}
    by_span = [_sum(_by_table(books, span, tables)) for span in spans.values()]
    return Revenue(
        total=_sum(by_table).named("All tables"),
        by_table=[cents.named(table.name) for table, cents in zip(tables, by_table, strict=True)],
        by_span=[cents.named(name) for name, cents in zip(spans, by_span, strict=True)],
        hold_so_far=[cents.named("").hold for cents in accumulate(by_span, _Cents.plus)],
        grain="month" if spans and days[0] not in spans else "day",
    )


def _spans(first: str, last: str) -> dict[str, Period]:
    count = (date.fromisoformat(last) - date.fromisoformat(first)).days + 1
    spans: dict[str, Period] = {}
    for day in (shift_day(first, offset) for offset in range(count)):
        name = day if count <= MOST_DAYS_CHARTED else day[:7]
        spans[name] = Period(spans[name].first if name in spans else day, day)
    return spans


def _by_table(books: Books, period: Period, tables: Sequence[Table]) -> list[_Cents]:
    flows, hands = Flows(books.db, period), hands_by_table(books.db, period)
    return [_Cents(hands.get(table.name, 0), *flows.takings(table.name)) for table in tables]


def _sum(parts: Iterable[_Cents]) -> _Cents:
    return _Cents(*map(sum, zip(*parts, strict=True)))
