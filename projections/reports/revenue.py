"""Revenue and hold, by the books and by the counts: for a period, its month and its year."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Annotated, NamedTuple, TypeVar

from domain.calendar import Period, shift_day
from domain.casino import Controls
from domain.flows import MARKERS
from domain.house import Table
from domain.ids import id_key
from domain.money import dollars, percent
from domain.problems import refusal
from projections.books import Books
from projections.day_book import DayBook
from projections.models.days import active_days
from projections.models.house import casino_on, tables_in
from projections.models.totals import Flows
from projections.report import Column, Option, Report, TableOption, Value, money, tabulate
from projections.reports.daily import last_day_of
from projections.table_days import TableDay, known_sum, prior_gross_revenue, table_days

_HUNDREDTHS_OF_A_POINT = 100_00  # in a hold of 100%
_PER = ("table", "game", "day", "shift")
_COLUMNS = {
    column.name: column
    for column in (
        money("revenue", label="book revenue"),
        Column("hold", "percent", label="book hold", ratio=("revenue", "drop")),
        money("month_revenue"),
        Column("month_hold", "percent", ratio=("month_revenue", "month_drop")),
        money("year_revenue"),
        Column("year_hold", "percent", ratio=("year_revenue", "year_drop")),
        Column("alert", "flag"),
        Column("base_hold", "percent"),
        money("drop", label="book drop"),
        money("win", label="book win"),
        money("fees", label="book fees"),
        money("month_drop"),
        money("year_drop"),
        money("counted_drop"),
        money("gross_revenue"),
        Column("counted_hold", "percent", ratio=("gross_revenue", "counted_drop")),
    )
}
_OF_THE_PERIOD = (
    "revenue",
    "hold",
    "drop",
    "win",
    "fees",
    "counted_drop",
    "gross_revenue",
    "counted_hold",
)
_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)
_Row = dict[str, Value]


class _Booked(NamedTuple):
    win: int = 0
    fees: int = 0
    drop: int = 0
    markers: int = 0

    @property
    def revenue(self) -> int:
        return self.win + self.fees


class _Alert(NamedTuple):
    name: str  # of a table, or a game
    hold: Fraction | None
    base: Fraction | None
    is_out: bool | None


def revenue_report(
    books: Books,
    period: Period,
    *,
    table: TableOption = None,
    per: Annotated[str, Option("Default: table.", choices=_PER)] = "table",
) -> Report:
    """Show revenue and hold, with month and year to date.

    Gross revenue is by the counts, and book revenue is win and fees by the hands. Hold is either
    over its drop. A month's hold that is far from its base raises an alert.
    """
    if per not in _PER:
        raise refusal(f"revenue is not kept per '{per}'", f"Use {', '.join(_PER)}.")
    takings = _Takings(books, period, table, by_shift=per == "shift")
    keys = {
        "table": ["table"],
        "game": ["game"],
        "day": ["day", "table"],
        "shift": ["table", "shift"],
    }[per]
    columns = [Column(key, "day" if key == "day" else "text") for key in keys]
    if per in ("table", "game"):
        columns += [*_COLUMNS.values(), *([Column("game")] if per == "table" else [])]
        rows = takings.to_date(per) if takings.last else []
    else:
        columns += [_COLUMNS[name] for name in _OF_THE_PERIOD]
        rows = takings.by_day() if per == "day" else takings.by_shift()
    values = ([row.get(column.name) for column in columns] for row in rows)
    title = f"Revenue by {per}, {period}"
    report = tabulate(title, columns, values, list(takings.notes()), keys[0] if keys[1:] else None)
    return replace(report, for_people=_for_people(report, per, keys))


def _for_people(report: Report, per: str, keys: Sequence[str]) -> Report:
    shown = {
        "counted_drop": 0,
        "win": 0,
        "fees": 0,
        "gross_revenue": 0,
        "counted_hold": 0,
        "revenue": 1,
    }
    if any(row["gross_revenue"] is None for row in report):  # then the books must speak
        shown = {"drop": 0, "win": 0, "fees": 0, "revenue": 0, "hold": 0, "gross_revenue": 1}
    if per in ("table", "game"):
        earlier = "revenue"
        for span in ("month", "year"):  # shown only where it is not the same figure again
            if any(row[f"{span}_revenue"] != row[earlier] for row in report):
                shown |= {f"{span}_revenue": 2, f"{span}_hold": 2}
            earlier = f"{span}_revenue"
    columns = [
        *report.columns[: len(keys)],
        *(replace(_COLUMNS[name], minor=minor) for name, minor in shown.items()),
    ]
    if per == "day" and report.groups:
        days = [
            {"day": day, **dict.fromkeys(_OF_THE_PERIOD), **_known_totals(rows)}
            for day, rows in report.groups.items()
        ]
        return replace(
            report, columns=[columns[0], *columns[2:]], rows=days, subtotal_by=None, notes=()
        )
    return replace(report, columns=columns, notes=())


def _known_totals(report: Report) -> _Row:
    unknown = {name for row in report for name, value in row.items() if value is None}
    unknown = (
        {"gross_revenue", "counted_drop", "counted_hold"} if "gross_revenue" in unknown else set()
    )
    return {name: total for name, total in report.totals.items() if name not in unknown}


def hold_alerts(books: Books, period: Period) -> Report:
    columns = (
        Column("table_or_game"),
        Column("month_hold", "percent"),
        Column("base_hold", "percent"),
    )
    alerts = _Takings(books, period).alerts()
    return tabulate(
        "Hold alerts",
        columns,
        ((alert.name, _shown(alert.hold), _shown(alert.base)) for alert in alerts),
    )


class _Takings:
    def __init__(
        self, books: Books, period: Period, table: str | None = None, *, by_shift: bool = False
    ) -> None:
        self._books, self._period, self._by_shift = books, period, by_shift
        self._tables = [books.house.table(table)] if table else tables_in(books.house, period)
        self.last = last_day_of(books.db, period) or ""
        self._flows = cache(partial(Flows, books.db))

    def notes(self) -> Iterator[str]:
        if self.last:
            yield f"Month and year run to {self.last}. Hold is revenue over drop."
        if uncounted := [line for line in self._lines if line.gross_revenue is None]:
            more = f", and {len(uncounted) - 1:,} more" if uncounted[1:] else ""
            yield f"Gross revenue waits for the count of {uncounted[0]}{more}."
        elif self._lines or self._prior:
            gross = sum(line.taxable for line in self._lines) + sum(self._prior.values())
            if difference := gross - self._booked(self._period, self._tables).revenue:
                yield f"The counts add {dollars(difference):,} to book revenue, to give gross."
        for alert in self.alerts():
            hold, base = _shown(alert.hold), _shown(alert.base)
            yield f"Hold alert: {alert.name} holds {hold}% this month, against a base of {base}%."

    def alerts(self) -> list[_Alert]:
        """Of every table and game, whichever the rows are."""
        groups = [*self._groups("table"), *self._groups("game")] if self.last else []
        return [alert for group in groups if (alert := self._alert(*group)).is_out]

    def to_date(self, per: str) -> list[_Row]:
        rows = []
        for name, tables in self._groups(per):
            lines = [line for table in tables for line in self._by_table[table.name]]
            names = {table.name for table in tables}
            prior = sum(cents for (_, table), cents in self._prior.items() if table in names)
            row = _figures(self._booked(self._period, tables), lines, prior)
            for span, days in (
                ("month", self._month),
                ("year", Period(self.last[:5] + "01-01", self.last)),
            ):
                booked = self._booked(days, tables)
                row |= {
                    f"{span}_revenue": booked.revenue,
                    f"{span}_drop": booked.drop,
                    f"{span}_hold": percent(booked.revenue, booked.drop),
                }
            alert = self._alert(name, tables)
            rows.append(
                {
                    **row,
                    "game": tables[0].game,
                    per: name,
                    "alert": alert.is_out,
                    "base_hold": _shown(alert.base),
                }
            )
        return rows

    def by_day(self) -> list[_Row]:
        lines = _grouped(self._lines, lambda line: (line.shift.day, line.table.name))
        rows = []
        for day in sorted(
            {*active_days(self._books.db, self._period), *(day for day, _ in self._prior)}
        ):
            for table in self._tables:
                key, booked = (day, table.name), self._booked(Period(day, day), [table])
                if lines[key] or any(booked) or key in self._prior:
                    rows.append(
                        {
                            "day": day,
                            "table": table.name,
                            **_figures(booked, lines[key], self._prior.get(key, 0)),
                        }
                    )
        return rows

    def by_shift(self) -> list[_Row]:
        """What belongs to no shift, being late or counted for a whole day, has a row of its own."""
        rows = []
        for table in self._tables:
            own = sorted(
                self._by_table[table.name],
                key=lambda line: (
                    line.shift.starts - self._books.house.whole_day(line.shift.day).starts
                ),
            )
            shifts = _grouped(own, lambda line: line.shift.name)
            whole, rest = shifts.pop(None, []), self._booked(self._period, [table])
            for shift, lines in shifts.items():
                booked = _Booked(
                    *(sum(line.booked[name] for line in lines) for name in _Booked._fields)
                )
                rest = _Booked(*(total - part for total, part in zip(rest, booked, strict=True)))
                rows.append({"table": table.name, "shift": shift, **_figures(booked, lines, 0)})
            prior = sum(cents for (_, name), cents in self._prior.items() if name == table.name)
            if whole or prior or any(rest):
                rows.append({"table": table.name, "shift": None, **_figures(rest, whole, prior)})
        return rows

    @cached_property
    def _lines(self) -> list[TableDay]:
        return self._lines_in(self._period, self._tables)

    @cached_property
    def _by_table(self) -> Mapping[str, list[TableDay]]:
        return _grouped(self._lines, lambda line: line.table.name)

    @cached_property
    def _prior(self) -> Mapping[tuple[str, str], int]:
        return prior_gross_revenue(self._books, self._period, self._tables)

    @property
    def _month(self) -> Period:
        return Period(self.last[:8] + "01", self.last)

    @cached_property
    def _logged_month(self) -> Mapping[str, list[TableDay]]:
        """A table that never had a log is left out, as its books are its counts already."""
        if self._month == self._period:
            return self._by_table
        logged = [table for table in self._tables if table.opens_logged or table.log_changes]
        return _grouped(self._lines_in(self._month, logged), lambda line: line.table.name)

    @cached_property
    def _controls(self) -> Controls:
        return casino_on(self._books.db, self.last).controls

    def _lines_in(self, period: Period, tables: Sequence[Table]) -> list[TableDay]:
        days = (DayBook(self._books, day) for day in active_days(self._books.db, period) if tables)
        return [line for book in days for line in table_days(book, tables, by_shift=self._by_shift)]

    def _groups(self, per: str) -> list[tuple[str, list[Table]]]:
        if per == "table":
            return [(table.name, [table]) for table in self._tables]
        return sorted(_grouped(self._tables, lambda table: table.game).items())

    def _booked(self, period: Period, tables: Sequence[Table]) -> _Booked:
        flows = self._flows(period)
        each = ((*flows.takings(table.name), flows.figure(table.name, MARKERS)) for table in tables)
        return _Booked(*map(sum, zip(*each, strict=True)))

    def _alert(self, name: str, tables: Sequence[Table]) -> _Alert:
        first = self._month.first
        year_before = self._booked(
            Period(f"{int(first[:4]) - 1}{first[4:]}", shift_day(first, -1)), tables
        )
        bases = {id_key(key): base for key, base in self._controls.base_hold.items()}
        base = _hold(year_before.revenue, year_before.drop + year_before.markers)
        if (given := bases.get(id_key(name), bases.get(tables[0].game))) is not None:
            base = Fraction(given, _HUNDREDTHS_OF_A_POINT)
        if base is None:
            return _Alert(name, None, None, None)
        months = [self._counted_month(table) for table in tables]
        hold = _hold(sum(revenue for revenue, _ in months), sum(drop for _, drop in months))
        points = None if hold is None else abs(hold - base) * _HUNDREDTHS_OF_A_POINT
        return _Alert(
            name, hold, base, None if points is None else points > self._controls.hold_alert_points
        )

    def _counted_month(self, table: Table) -> tuple[int, int]:
        """Revenue and drop: by the count for each shift that has one, and else by the books."""
        booked = self._booked(self._month, [table])
        revenue, drop = booked.revenue, booked.drop + booked.markers
        for line in self._logged_month[table.name]:
            if line.gross_revenue is not None and "drop" in line.counted:
                revenue += line.gross_revenue - line.revenue
                drop += line.counted["drop"] - line.booked["drop"]
        return revenue, drop


def _figures(booked: _Booked, lines: Sequence[TableDay], prior: int) -> _Row:
    drop = known_sum(line.counted_drop for line in lines)
    gross = known_sum([prior, *(line.gross_revenue for line in lines)])
    return {
        "revenue": booked.revenue,
        "hold": percent(booked.revenue, booked.drop),
        **booked._asdict(),
        "counted_drop": drop,
        "gross_revenue": gross,
        "counted_hold": None if gross is None else percent(gross, drop or 0),
    }


def _grouped(
    items: Iterable[_Item], key: Callable[[_Item], _Key]
) -> defaultdict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _hold(revenue: int, drop: int) -> Fraction | None:
    return Fraction(revenue, drop) if drop else None


def _shown(hold: Fraction | None) -> Decimal | None:
    return None if hold is None else percent(hold.numerator, hold.denominator)
