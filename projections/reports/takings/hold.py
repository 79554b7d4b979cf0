"""Each table's and game's month and year so far, and the hold alerts that they raise."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property, partial

from domain.accounting.flows import MARKERS
from domain.calendar import Period
from domain.house.house import Table
from domain.money import percent
from domain.rules.revenue.gross_revenue import Earnings, added
from domain.rules.revenue.hold import HoldAlert, Took, base_hold, base_periods, hold_alert
from projections.books import Books
from projections.facts.revenue.earnings import PeriodEarnings
from projections.models.queries.daily_totals import last_day_of
from projections.models.totals import Flows
from projections.report import Column, Report, tabulate


class ToDate:
    """The month and the year, up to a period's last day."""

    def __init__(self, earned: PeriodEarnings) -> None:
        self._earned, books = earned, earned.books
        self.last = last_day_of(books.db, earned.period) or ""  # empty if nothing is booked
        self.month = Period(self.last[:8] + "01", self.last)
        self.year = Period(self.last[:5] + "01-01", self.last)
        self._flows = cache(partial(Flows, books.db))
        self._controls = books.house.casino_on(self.last).controls

    def booked(self, period: Period, tables: Sequence[Table]) -> Earnings:
        """By the books alone, which are quick to add up over a long period."""
        flows = self._flows(period)
        return added(
            Earnings(None, None, *flows.takings(table.name), flows.figure(table.name, MARKERS))
            for table in tables
        )

    def alerts(self) -> list[HoldAlert]:
        """Those raised, for any table or game. A game of one table does not repeat its alert."""
        tables = self._earned.tables if self.last else []
        groups = [(table.name, [table]) for table in tables]
        games = sorted({table.game for table in tables})
        groups += ((game, [table for table in tables if table.game == game]) for game in games)
        raised: dict[object, HoldAlert] = {}
        for name, members in groups:
            if (alert := self.alert(name, members)).is_out:
                raised.setdefault((alert.base, *(table.name for table in members)), alert)
        return list(raised.values())

    def alert(self, name: str, tables: Sequence[Table]) -> HoldAlert:
        past = [self._took(period, tables) for period in base_periods(self.month)]
        if (base := base_hold(self._controls, name, tables[0].game, past)) is None:
            return HoldAlert(name)
        months = (self._month_of(table) for table in tables)
        return hold_alert(self._controls, name, Took(*map(sum, zip(*months, strict=True))), base)

    def _took(self, period: Period, tables: Sequence[Table]) -> Took:
        booked = self.booked(period, tables)
        return Took(booked.revenue, booked.buy_ins + booked.markers)

    def _month_of(self, table: Table) -> Took:
        # A counted table's books were made from its counts, and are far quicker to add up.
        is_logged = _is_ever_logged(table)
        return self._by_counts[table.name] if is_logged else self._took(self.month, [table])

    @cached_property
    def _by_counts(self) -> Mapping[str, Took]:
        """Each logged table's month: by its counts, and by its books where a count is missing."""
        earned = self._earned
        if earned.period != self.month:
            logged = list(filter(_is_ever_logged, earned.tables))
            earned = PeriodEarnings(earned.books, self.month, logged)
        parts = [(late.table, late.gross_revenue, late.counted_drop) for late in earned.prior]
        for _, lines in earned.days:
            parts += ((line.table.name, line.taxable, line.best_drop) for line in lines)
        took: dict[str, Took] = defaultdict(lambda: Took(0, 0))
        for name, revenue, drop in parts:
            took[name] = Took(took[name].revenue + revenue, took[name].drop + drop)
        return took


def hold_alerts(books: Books, period: Period) -> Report:
    columns = (
        Column("table_or_game"),
        Column("month_hold", "percent"),
        Column("base_hold", "percent"),
    )
    raised = ToDate(PeriodEarnings(books, period)).alerts()
    rows = ((one.name, as_percent(one.hold), as_percent(one.base)) for one in raised)
    return tabulate("Hold alerts", columns, rows)


def as_percent(hold: Fraction | None) -> Decimal | None:
    return None if hold is None else percent(hold.numerator, hold.denominator)


def _is_ever_logged(table: Table) -> bool:
    return table.opens_logged or bool(table.log_changes)
