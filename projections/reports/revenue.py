"""Revenue and hold, by table or by game: for a period, and for its month and year to date."""

import json
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, NamedTuple

from domain.calendar import Period, shift_day
from domain.casino import Controls
from domain.house import Table
from domain.ids import id_key
from domain.money import percent
from domain.problems import refusal
from projections.books import Books
from projections.models.house import tables_in
from projections.models.totals import Flows
from projections.report import Column, Option, Report, Value, money, tabulate
from projections.reports.daily import last_day_of

_HUNDREDTHS_OF_A_POINT = 100_00  # in a hold of 100%
_FIGURES = (
    *(money("revenue"), Column("hold", "percent")),
    *(money("month_revenue"), Column("month_hold", "percent")),
    *(money("year_revenue"), Column("year_hold", "percent"), Column("alert", "flag")),
    *(Column("base_hold", "percent", minor=True), money("drop", minor=True)),
    *(money(name, minor=True) for name in ("win", "fees", "month_drop", "year_drop")),
)


class _Takings(NamedTuple):
    win: int
    fees: int
    drop: int

    @property
    def revenue(self) -> int:
        return self.win + self.fees

    @property
    def hold(self) -> Fraction | None:
        return Fraction(self.revenue, self.drop) if self.drop else None


class _Line(NamedTuple):
    """One table's figures, or one game's."""

    name: str
    game: str
    period: _Takings
    month: _Takings
    year: _Takings
    base: Fraction | None
    alert: bool | None


def revenue_report(
    books: Books,
    period: Period,
    *,
    per: Annotated[str, Option("Default: table.", choices=("table", "game"))] = "table",
) -> Report:
    """Show revenue and hold, with month and year to date.

    Revenue is win and fees, and hold is revenue over drop. A month's hold that is far from its
    base raises an alert.
    """
    if per not in ("table", "game"):
        raise refusal(f"revenue is not kept per '{per}'", "Use table or game.")
    last = last_day_of(books.db, period)
    tables, games = _lines(books, period, last) if last else ([], [])
    notes = [f"Month and year run to {last}. Hold is revenue over drop."] if last else []
    notes += [
        f"Hold alert: {it.name} holds {_shown(it.month.hold)}% this month,"
        f" against a base of {_shown(it.base)}%."
        for it in (*tables, *games)
        if it.alert
    ]
    if per == "game":
        rows = [(it.game, *_figures(it)) for it in games]
        return tabulate(f"Revenue by game, {period}", (Column("game"), *_FIGURES), rows, notes)
    columns = (Column("table"), *_FIGURES, Column("game", minor=True))
    rows = [(it.name, *_figures(it), it.game) for it in tables]
    return tabulate(f"Revenue by table, {period}", columns, rows, notes)


def hold_alerts(books: Books, period: Period) -> Report:
    last = last_day_of(books.db, period)
    tables, games = _lines(books, period, last) if last else ([], [])
    columns = (
        Column("table_or_game"),
        *(Column(f"{it}_hold", "percent") for it in ("month", "base")),
    )
    alerts = (it for it in (*tables, *games) if it.alert)
    rows = ((it.name, _shown(it.month.hold), _shown(it.base)) for it in alerts)
    return tabulate("Hold alerts", columns, rows)


def _lines(books: Books, period: Period, last: str) -> tuple[list[_Line], list[_Line]]:
    month_starts = last[:8] + "01"
    year_before = Period(f"{int(last[:4]) - 1}{month_starts[4:]}", shift_day(month_starts, -1))
    spans = (period, Period(month_starts, last), Period(last[:5] + "01-01", last), year_before)
    flows = [Flows(books.db, span) for span in spans]
    controls = _controls_on(books, last)
    bases = {id_key(name): base for name, base in controls.base_hold.items()}

    def line(name: str, tables: Sequence[Table]) -> _Line:
        game = tables[0].game
        own, month, year, history = (_takings(it, tables) for it in flows)
        given = bases.get(id_key(name), bases.get(game))
        base = history.hold if given is None else Fraction(given, _HUNDREDTHS_OF_A_POINT)
        alert = None
        if base is not None and month.hold is not None:
            alert = abs(month.hold - base) * _HUNDREDTHS_OF_A_POINT > controls.hold_alert_points
        return _Line(name, game, own, month, year, base, alert)

    tables = tables_in(books.house, period)
    games = sorted({table.game for table in tables})
    return (
        [line(table.name, [table]) for table in tables],
        [line(game, [it for it in tables if it.game == game]) for game in games],
    )


def _takings(flows: Flows, tables: Sequence[Table]) -> _Takings:
    each = (flows.takings(table.name) for table in tables)
    return _Takings(*map(sum, zip(*each, strict=True)))


def _controls_on(books: Books, day: str) -> Controls:
    """A closed day keeps the settings that it was signed under."""
    settings = books.db.value(
        "SELECT settings FROM casino"
        " WHERE position < (SELECT MIN(position) FROM closes WHERE day >= ?)"
        " ORDER BY position DESC LIMIT 1",
        day,
    )
    return Controls(**json.loads(settings)["controls"]) if settings else books.house.casino.controls


def _figures(line: _Line) -> Iterator[Value]:
    for takings in (line.period, line.month, line.year):
        yield from (takings.revenue, _shown(takings.hold))
    yield from (line.alert, _shown(line.base), line.period.drop)
    yield from (line.period.win, line.period.fees, line.month.drop, line.year.drop)


def _shown(hold: Fraction | None) -> Decimal | None:
    return None if hold is None else percent(hold.numerator, hold.denominator)
