"""Whether a table's or a game's hold for the month is far from its base."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from domain.calendar import Period, shift_day
from domain.casino import Controls
from domain.house import Table
from domain.ids import id_key
from domain.money import percent
from projections.models.house import casino_on
from projections.reports.takings import Takings, grouped
from projections.table_days import TableDay

_HUNDREDTHS_OF_A_POINT = 100_00  # in a hold of 100%


class Alert(NamedTuple):
    name: str  # of a table, or a game
    hold: Decimal | None = None
    base: Decimal | None = None
    is_out: bool | None = None


class HoldAlerts:
    def __init__(self, takings: Takings) -> None:
        self._takings = takings

    def raised(self) -> list[Alert]:
        """Of every table and game."""
        takings = self._takings
        groups = [*takings.groups("table"), *takings.groups("game")] if takings.last else []
        return [alert for group in groups if (alert := self.of(*group)).is_out]

    def of(self, name: str, tables: Sequence[Table]) -> Alert:
        base = self._base(name, tables)
        if base is None:
            return Alert(name)
        months = [self._counted_month(table) for table in tables]
        hold = _hold(sum(revenue for revenue, _ in months), sum(drop for _, drop in months))
        if hold is None:
            return Alert(name, base=_shown(base))
        is_out = abs(hold - base) * _HUNDREDTHS_OF_A_POINT > self._controls.hold_alert_points
        return Alert(name, _shown(hold), _shown(base), is_out)

    def _base(self, name: str, tables: Sequence[Table]) -> Fraction | None:
        """The house file's, or else the twelve months' before this one."""
        bases = {id_key(key): base for key, base in self._controls.base_hold.items()}
        if (given := bases.get(id_key(name), bases.get(tables[0].game))) is not None:
            return Fraction(given, _HUNDREDTHS_OF_A_POINT)
        first = self._takings.month.first
        year = Period(f"{int(first[:4]) - 1}{first[4:]}", shift_day(first, -1))
        booked = self._takings.booked(year, tables)
        return _hold(booked.revenue, booked.drop + booked.markers)

    def _counted_month(self, table: Table) -> tuple[int, int]:
        """Revenue and drop: by the count for each shift that has one, and else by the books."""
        booked = self._takings.booked(self._takings.month, [table])
        revenue, drop = booked.revenue, booked.drop + booked.markers
        for line in self._logged_month[table.name]:
            if line.gross_revenue is not None and "drop" in line.counted:
                revenue += line.gross_revenue - line.revenue
                drop += line.counted["drop"] - line.booked["drop"]
        return revenue, drop

    @cached_property
    def _logged_month(self) -> Mapping[str, list[TableDay]]:
        """A table that never had a log is left out, as its books are its counts already."""
        takings = self._takings
        if takings.month == takings.period:
            return takings.by_table
        logged = [table for table in takings.tables if table.opens_logged or table.log_changes]
        return grouped(takings.lines_in(takings.month, logged), lambda line: line.table.name)

    @cached_property
    def _controls(self) -> Controls:
        return casino_on(self._takings.books.db, self._takings.last).controls


def _hold(revenue: int, drop: int) -> Fraction | None:
    return Fraction(revenue, drop) if drop else None


def _shown(hold: Fraction) -> Decimal | None:
    return percent(hold.numerator, hold.denominator)
