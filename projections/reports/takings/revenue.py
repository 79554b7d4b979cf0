"""Revenue, drop and hold for a period, perhaps beside those of another period."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Annotated

from domain.calendar import Period
from domain.house.house import Table
from domain.money import dollars, percent
from domain.rules.revenue.gross_revenue import Earnings, added, split_change
from projections.books import Books
from projections.facts.revenue.earnings import PeriodEarnings
from projections.report import Column, Option, Report, TableOption, Value, money, tabulate
from projections.reports.takings import grouping
from projections.reports.takings.hold import ToDate, as_percent
from projections.reports.takings.notes import gross_revenue_notes

_Row = dict[str, Value]
BY_THE_COUNTS = (
    money("counted_drop", minor=1),
    money("gross_revenue"),
    Column("counted_hold", "percent", minor=1, ratio=("gross_revenue", "counted_drop")),
)
_COMPARED = (
    money("before"),
    money("change"),
    money("from_drop"),
    money("from_hold"),
    money("counted_drop_before", minor=2, label="drop before"),
    money("counted_drop_change", minor=2, label="drop change"),
    Column(
        "counted_hold_before",
        "percent",
        minor=2,
        label="hold before",
        ratio=("before", "counted_drop_before"),
    ),
    Column("counted_hold_change", "percent", minor=2, label="hold change"),
)
BY_THE_BOOKS = (
    Column("uncounted", "count", totalled=True, minor=3),
    money("win", minor=4, label="book win"),
    money("fees", minor=4, label="book fees"),
    money("revenue", minor=3, label="book revenue"),
    money("buy_ins", minor=5),
    money("markers", minor=6),
    Column("hold", "percent", minor=5, label="book hold", ratio=("revenue", "buy_ins", "markers")),
)
SO_FAR = tuple(
    column
    for span in ("month", "year")
    for column in (
        money(f"{span}_revenue", minor=7),
        money(f"{span}_buy_ins", minor=9),
        money(f"{span}_markers", minor=9),
        Column(
            f"{span}_hold",
            "percent",
            minor=7,
            ratio=(f"{span}_revenue", f"{span}_buy_ins", f"{span}_markers"),
        ),
    )
)
_ALERT = (Column("base_hold", "percent", minor=8), Column("alert", "flag", minor=8))
_PER = Option(
    f"One or more of {', '.join(grouping.PER)}, with commas. Default: table.", "NAMES", repeats=True
)
_COMPARE = Option("Set a month, day or year beside the period, such as 2026-02.", "PERIOD")


def revenue_report(
    books: Books,
    period: Period,
    *,
    table: TableOption = None,
    per: Annotated[str | Sequence[str], _PER] = "table",
    compare: Annotated[str | None, _COMPARE] = None,
) -> Report:
    """Show revenue, drop and hold, or compare two periods.

    Gross revenue is by the counts, and book revenue is the win and fees in the entries. A
    comparison shows how much of each change came from drop, and how much from hold.
    """
    names = grouping.names_in(per)
    by_shift, tables = "shift" in names, [books.house.table(table)] if table else None
    spans = [period, *([] if compare is None else [grouping.period_to_compare(compare, period)])]
    periods = [PeriodEarnings(books, span, tables, by_shift=by_shift) for span in spans]
    return revenue_of(periods, names)


def revenue_of(periods: Sequence[PeriodEarnings], names: list[str]) -> Report:
    """The first period's revenue per `names`. A second period is set beside it."""
    books, period, keys = periods[0].books, periods[0].period, grouping.keys_for(names)
    now, *before = (grouping.earnings_per(earned, keys, period) for earned in periods)
    to_date = ToDate(periods[0])
    # A table or a game has a row, with its month and year so far, even when it took nothing.
    has_to_date = set(keys) <= {"table", "game"}
    tables_of_row = _tables_per(periods[0], keys) if has_to_date and to_date.last else {}

    rows = []
    for key in grouping.in_order(set(tables_of_row).union(now, *before), keys, periods):
        earnings = now.get(key, Earnings())
        row: _Row = {**dict(zip(keys, key, strict=True)), **revenue_figures(earnings)}
        if "table" in keys:
            row["game"] = books.house.table(str(row["table"])).game
        if before:
            row |= _compared(before[0].get(key, Earnings()), earnings)
        if key in tables_of_row:
            row |= _so_far(to_date, str(row.get("table", row["game"])), tables_of_row[key])
        rows.append(row)

    columns = [Column(key, "day" if key == "day" else "text") for key in keys]
    columns += [Column("game", minor=6)] if keys == ["table"] else []
    columns += [*BY_THE_COUNTS, *(_COMPARED if before else ()), *BY_THE_BOOKS]
    columns += (*SO_FAR, *_ALERT) if has_to_date else ()
    spans = " against ".join(str(earned.period) for earned in periods)
    title = f"Revenue by {' and '.join(names)}, {spans}"
    notes = [*_comparison_notes(*periods)] if before else []
    notes += _notes(periods[0], to_date, has_to_date=has_to_date)
    values = ([row.get(column.name) for column in columns] for row in rows)
    return tabulate(title, columns, values, notes, keys[0] if keys[1:] else None)


def _tables_per(earned: PeriodEarnings, keys: Sequence[str]) -> dict[grouping.RowKey, list[Table]]:
    groups: dict[grouping.RowKey, list[Table]] = {}
    for table in earned.tables:
        if table.opened_on <= earned.period.last:
            key = tuple(table.name if name == "table" else table.game for name in keys)
            groups.setdefault(key, []).append(table)
    return groups


def revenue_figures(earnings: Earnings) -> _Row:
    return earnings._asdict() | {
        "counted_hold": counted_hold(earnings),
        "revenue": earnings.revenue,
        "hold": book_hold(earnings),
    }


def counted_hold(earnings: Earnings) -> Decimal | None:
    gross, drop = earnings.gross_revenue, earnings.counted_drop
    return None if gross is None else percent(gross, drop or 0)


def book_hold(earnings: Earnings) -> Decimal | None:
    return percent(earnings.revenue, earnings.buy_ins + earnings.markers)


def _compared(before: Earnings, now: Earnings) -> _Row:
    def change(was: int | Decimal | None, is_now: int | Decimal | None) -> Value:
        return None if was is None or is_now is None else is_now - was

    parts = split_change(before, now)
    return {
        "before": before.gross_revenue,
        "change": change(before.gross_revenue, now.gross_revenue),
        **(parts._asdict() if parts else {}),
        "counted_drop_before": before.counted_drop,
        "counted_drop_change": change(before.counted_drop, now.counted_drop),
        "counted_hold_before": counted_hold(before),
        "counted_hold_change": change(counted_hold(before), counted_hold(now)),
    }


def _so_far(to_date: ToDate, name: str, tables: Sequence[Table]) -> _Row:
    alert = to_date.alert(name, tables)
    row: _Row = {"alert": alert.is_out, "base_hold": as_percent(alert.base)}
    for span, days in (("month", to_date.month), ("year", to_date.year)):
        figures = revenue_figures(to_date.booked(days, tables))
        row |= {f"{span}_{name}": value for name, value in figures.items()}
    return row


def _comparison_notes(now: PeriodEarnings, before: PeriodEarnings) -> Iterator[str]:
    yield (
        "Before and change are of gross revenue. From drop is the change in drop, at the earlier"
        " hold. From hold is the rest of the change."
    )
    yield from (f"In {before.period}: {note}" for note in gross_revenue_notes(before.gross))
    if now.gross.open_from:
        yield f"The period is still open from {now.gross.open_from}, so its figures may change."


def _notes(earned: PeriodEarnings, to_date: ToDate, *, has_to_date: bool) -> Iterator[str]:
    whole = added(part.earnings for part in earned.parts)
    if to_date.last:
        runs_to = f"Month and year run to {to_date.last}. " if has_to_date else ""
        yield f"{runs_to}Hold is revenue over drop{', markers included' if whole.markers else ''}."
    yield from gross_revenue_notes(earned.gross)
    if whole.gross_revenue is not None and (difference := whole.gross_revenue - whole.revenue):
        yield f"The counts add {dollars(difference):,} to book revenue, to give gross."
    for name, hold, base, _ in to_date.alerts():
        yield (
            f"Hold alert: {name} holds {as_percent(hold)}% this month,"
            f" against a base of {as_percent(base)}%."
        )
