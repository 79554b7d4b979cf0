"""Revenue and hold, by the books and by the counts: for a period, its month and its year."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import product
from typing import Annotated

from domain.calendar import Period
from domain.money import dollars, percent
from domain.problems import refusal
from domain.rules.takings import TableDay
from projections.books import Books
from projections.models.days import active_days
from projections.report import Column, Option, Report, TableOption, Value, money, tabulate
from projections.reports.takings.hold import HoldAlerts
from projections.reports.takings.takings import Booked, Counted, PeriodTakings, grouped

_PER = ("table", "game", "day", "shift")
_COLUMNS = {
    column.name: column
    for column in (
        money("revenue", label="book revenue"),
        Column("hold", "percent", label="book hold", ratio=("revenue", "drop", "markers")),
        money("month_revenue"),
        Column("month_hold", "percent", ratio=("month_revenue", "month_drop", "month_markers")),
        money("year_revenue"),
        Column("year_hold", "percent", ratio=("year_revenue", "year_drop", "year_markers")),
        Column("alert", "flag"),
        Column("base_hold", "percent"),
        money("drop", label="book drop"),
        money("win", label="book win"),
        money("fees", label="book fees"),
        money("month_drop"),
        money("year_drop"),
        Column("game"),  # released here, and a spreadsheet may read it by its place
        money("counted_drop"),
        money("gross_revenue"),
        Column("counted_hold", "percent", ratio=("gross_revenue", "counted_drop")),
        *map(money, ("markers", "month_markers", "year_markers")),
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
    "markers",
)
_Row = dict[str, Value]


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
    tables = [books.house.table(table)] if table else None
    takings = PeriodTakings(books, period, tables, by_shift=per == "shift")
    alerts = HoldAlerts(takings)
    keys = {
        "table": ["table"],
        "game": ["game"],
        "day": ["day", "table"],
        "shift": ["table", "shift"],
    }[per]
    columns = [Column(key, "day" if key == "day" else "text") for key in keys]
    if per in ("table", "game"):
        columns += [column for name, column in _COLUMNS.items() if name != per]
        rows = list(_to_date(takings, alerts, per)) if takings.last else []
    else:
        columns += [_COLUMNS[name] for name in _OF_THE_PERIOD]
        rows = list(_by_day(takings) if per == "day" else _by_shift(takings))
    values = ([row.get(column.name) for column in columns] for row in rows)
    title = f"Revenue by {per}, {period}"
    report = tabulate(
        title, columns, values, list(_notes(takings, alerts, per)), keys[0] if keys[1:] else None
    )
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
        shown |= {"markers": 1} if report.totals["markers"] else {}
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
    raised = HoldAlerts(PeriodTakings(books, period)).raised()
    return tabulate("Hold alerts", columns, ((one.name, one.hold, one.base) for one in raised))


def _notes(takings: PeriodTakings, alerts: HoldAlerts, per: str) -> Iterator[str]:
    if takings.last:
        to_date = f"Month and year run to {takings.last}. " if per in ("table", "game") else ""
        whole = takings.booked(takings.period, takings.tables)
        yield f"{to_date}Hold is revenue over drop{', markers included' if whole.markers else ''}."
    if uncounted := list(takings.uncounted):
        more = f", and {len(uncounted) - 1:,} more" if uncounted[1:] else ""
        yield f"Gross revenue waits for the count of {uncounted[0]}{more}."
    elif takings.lines or takings.prior:
        gross = takings.counted(takings.lines, takings.prior.values()).gross_revenue or 0
        if difference := gross - takings.booked(takings.period, takings.tables).revenue:
            yield f"The counts add {dollars(difference):,} to book revenue, to give gross."
    for name, hold, base, _ in alerts.raised():
        yield f"Hold alert: {name} holds {hold}% this month, against a base of {base}%."


def _to_date(takings: PeriodTakings, alerts: HoldAlerts, per: str) -> Iterator[_Row]:
    spans = {"month": takings.month, "year": Period(takings.last[:5] + "01-01", takings.last)}
    for name, tables in takings.groups(per):
        lines = [line for table in tables for line in takings.by_table[table.name]]
        counted = takings.counted(lines, takings.prior_at(tables))
        row = _figures(takings.booked(takings.period, tables), counted)
        for span, days in spans.items():
            booked = takings.booked(days, tables)
            row[f"{span}_revenue"], row[f"{span}_drop"] = booked.revenue, booked.drop
            row[f"{span}_markers"], row[f"{span}_hold"] = booked.markers, _hold(booked)
        alert = alerts.of(name, tables)
        row |= {"game": tables[0].game, "alert": alert.is_out, "base_hold": alert.base}
        yield row | {per: name}


def _by_day(takings: PeriodTakings) -> Iterator[_Row]:
    lines = grouped(takings.lines, lambda line: (line.shift.day, line.table.name))
    days = {*active_days(takings.books.db, takings.period), *(day for day, _ in takings.prior)}
    for day, table in product(sorted(days), takings.tables):
        key, booked = (day, table.name), takings.booked(Period(day, day), [table])
        prior = [takings.prior[key]] if key in takings.prior else []
        if lines[key] or any(booked) or prior:
            figures = _figures(booked, takings.counted(lines[key], prior))
            yield {"day": day, "table": table.name, **figures}


def _by_shift(takings: PeriodTakings) -> Iterator[_Row]:
    """What belongs to no shift, being late or counted for a whole day, has a row of its own."""

    def time_into_day(line: TableDay) -> timedelta:
        return line.shift.starts - takings.books.house.whole_day(line.shift.day).starts

    for table in takings.tables:
        own = sorted(takings.by_table[table.name], key=time_into_day)
        shifts = grouped(own, lambda line: line.shift.name)
        whole, rest = shifts.pop(None, []), takings.booked(takings.period, [table])
        for shift, lines in shifts.items():
            booked = Booked(*(sum(line.booked[name] for line in lines) for name in Booked._fields))
            rest = Booked(*(total - part for total, part in zip(rest, booked, strict=True)))
            yield {
                "table": table.name,
                "shift": shift,
                **_figures(booked, takings.counted(lines, ())),
            }
        prior = takings.prior_at([table])
        if whole or prior or any(rest):
            yield {
                "table": table.name,
                "shift": None,
                **_figures(rest, takings.counted(whole, prior)),
            }


def _figures(booked: Booked, counted: Counted) -> _Row:
    drop, gross = counted
    return {
        "revenue": booked.revenue,
        "hold": _hold(booked),
        **booked._asdict(),
        "counted_drop": drop,
        "gross_revenue": gross,
        "counted_hold": None if gross is None else percent(gross, drop or 0),
    }


def _hold(booked: Booked) -> Value:
    return percent(booked.revenue, booked.drop + booked.markers)
