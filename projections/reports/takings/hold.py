"""Whether a table's or a game's hold for the month is far from its base."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from domain.calendar import Period, shift_day
from domain.house.casino import Controls
from domain.house.house import Table
from domain.ids import id_key
from domain.money import percent
from projections.models.house import casino_on
from projections.reports.takings.takings import PeriodTakings

_HUNDREDTHS_OF_A_POINT = 100_00  # in a hold of 100%


class Alert(NamedTuple):
    name: str  # of a table, or a game
    hold: Decimal | None = None
    base: Decimal | None = None
    is_out: bool | None = None


class HoldAlerts:
    def __init__(self, takings: PeriodTakings) -> None:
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
        if not _is_ever_logged(table):  # its books are its counts already, and far quicker to add
            booked = self._takings.booked(self._takings.month, [table])
            return booked.revenue, booked.drop + booked.markers
        lines, prior = self._month.by_table[table.name], self._month.prior_at([table])
        return (
            sum(line.taxable for line in lines) + sum(late.gross_revenue or 0 for late in prior),
            sum(line.best_drop for line in lines) + sum(late.drop or 0 for late in prior),
        )

    @cached_property
    def _month(self) -> PeriodTakings:
        takings = self._takings
        if takings.month == takings.period:
            return takings
        return PeriodTakings(
            takings.books, takings.month, list(filter(_is_ever_logged, takings.tables))
        )

    @cached_property
    def _controls(self) -> Controls:
        books = self._takings.books
        return casino_on(books.db, books.house, self._takings.last).controls


def _is_ever_logged(table: Table) -> bool:
    return table.opens_logged or bool(table.log_changes)


def _hold(revenue: int, drop: int) -> Fraction | None:
    return Fraction(revenue, drop) if drop else None


def _shown(hold: Fraction) -> Decimal | None:
    return percent(hold.numerator, hold.denominator)
