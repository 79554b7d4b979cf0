"""The master game report: each table's day by its counts, beside its day by the books."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated

from domain.accounting.accounts import split_account
from domain.calendar import Period
from domain.house.house import Table
from domain.money import dollars, percent
from domain.problems import one_of
from domain.rules.takings import TableDay, figures_of, known_sum
from projections.books import Books
from projections.facts import day_book
from projections.facts.checks import checks_of, day_checks
from projections.facts.day_book import DayBook
from projections.facts.table_days import prior_changes, table_days
from projections.models.days import active_days, closes_in, first_open_day
from projections.models.signers import SignerRow, signers_by
from projections.report import Column, Option, Report, TableOption, Value, money, tabulate
from projections.reports.daily import Total, totals_by_day

_PER = ("day", "shift")
# Each column of prior-period items, with its name in a note.
_PRIOR = {
    "prior_revenue": "revenue",
    "prior_over_short": "over/short",
    "prior_gross_revenue": "gross revenue",
    "prior_fills": "fills",
    "prior_credits": "credits",
    "prior_drop": "drop",
    "prior_markers": "markers",
    "prior_adjustments": "adjustments",
}
_COLUMNS = {
    column.name: column
    for column in (
        Column("day", "day"),
        Column("table"),
        money("opener", totalled=False),
        money("fills"),
        money("credits"),
        money("closer", totalled=False),
        money("drop", label="cash drop"),
        money("counted_win"),
        money("win", label="book win"),
        money("over_short"),
        money("fees", label="book fees"),
        Column("hold", "percent", label="book hold"),
        Column("status"),
        Column("approved_by"),
        Column("closed_by"),
        money("adjustments"),
        money("buy_ins", label="book drop"),
        *map(money, _PRIOR),
        Column("shift"),
        money("markers"),
        money("counted_drop"),
        money("gross_revenue"),
        Column("counted_hold", "percent", ratio=("gross_revenue", "counted_drop")),
        Column("counted_by"),
        Column("verified_by"),
    )
}
# What a terminal shows of one day, and of a longer period, with how readily each is left out.
_OF_A_DAY = {
    "table": 0,
    "shift": 0,
    "opener": 1,
    "fills": 0,
    "credits": 0,
    "closer": 0,
    "counted_drop": 0,
    "gross_revenue": 0,
    "over_short": 0,
    "counted_hold": 2,
    "win": 2,
    "fees": 2,
    "approved_by": 3,
    "counted_by": 4,
    "verified_by": 4,
}
_OF_DAYS = {
    "table": 0,
    "day": 0,
    "shift": 0,
    "fills": 1,
    "credits": 2,
    "counted_drop": 0,
    "gross_revenue": 0,
    "counted_hold": 0,
    "over_short": 0,
    "win": 2,
    "fees": 2,
    "status": 3,
    "approved_by": 3,
}
_Row = dict[str, Value]


def master_report(
    books: Books,
    period: Period,
    *,
    table: TableOption = None,
    per: Annotated[str, Option("Default: day.", choices=_PER)] = "day",
    restated: Annotated[bool, Option("Put late entries on their own gaming day.")] = False,
) -> Report:
    """Show each table's day: counts, win and who signed.

    Counted win is closer + credits + drop + markers - opener - fills, and book win is what the
    hands say. Gross revenue is a banked table's counted win, and any table's counted fees.
    """
    by_shift = one_of(per, _PER) == "shift"
    tables = [books.house.table(table)] if table else list(books.house.tables.values())
    named = list(_rows(books, period, tables, by_shift=by_shift, is_restated=restated))
    title = f"Master game report, {period}{', restated' if restated else ''}"
    report = tabulate(
        title,
        list(_COLUMNS.values()),
        ([row.get(name) for name in _COLUMNS] for row in named),
        subtotal_by="table",
    )
    shown = _OF_A_DAY if period.first == period.last else _OF_DAYS
    columns = [
        replace(_COLUMNS[name], minor=minor)
        for name, minor in shown.items()
        if by_shift or name != "shift"
    ]
    report = replace(report, notes=list(_notes(report, named)))
    return replace(report, for_people=replace(report, columns=columns, notes=()))


def _notes(report: Report, named: Sequence[_Row]) -> Iterator[str]:
    totals = report.totals
    if uncounted := [cents for row in named if isinstance(cents := row.get("stand_in"), int)]:
        yield (
            f"The counted totals leave out {len(uncounted):,} of the rows, which lack a count."
            f" The tax report takes {dollars(sum(uncounted)):,} for them."
        )
    if any(row["adjustments"] for row in report):
        yield "Counted win leaves out the chips that adjustments moved."
    if prior := [f"{totals[name]:,} of {what}" for name, what in _PRIOR.items() if totals[name]]:
        yield f"Prior-period items and corrections are kept apart: {', '.join(prior)}."


def _rows(
    books: Books, period: Period, tables: Sequence[Table], *, by_shift: bool, is_restated: bool
) -> Iterator[_Row]:
    totals = dict(totals_by_day(books.db, period))
    closes, first_open = closes_in(books.db, period), first_open_day(books.db)
    prior_gross = {} if is_restated else prior_changes(books, period, tables)

    def sheet_of(row: SignerRow) -> tuple[str | None, str | None]:
        return row.table_name, row.label if by_shift else None

    for day in sorted({*active_days(books.db, period), *(day for day, _ in prior_gross)}):
        book = day_book.restated(books, day) if is_restated else DayBook(books, day)
        variances: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        for check in checks_of(book) if is_restated else day_checks(books, day):
            if check.variance is not None:
                variances[check.table, check.shift if by_shift else None].append(check.variance)
        prior = _prior(totals.get(day, ()), is_restated=is_restated)
        close, signers = closes.get(day), signers_by(books.db, Period(day, day), sheet_of)
        signed: _Row = {"day": day, "status": "closed" if day < first_open else "open"}
        signed |= (
            {"approved_by": close.approved_by, "closed_by": close.recorded_by} if close else {}
        )
        for table in tables:
            late = prior[table.name] | {
                "prior_gross_revenue": prior_gross.get((day, table.name), 0)
            }
            lines = list(table_days(book, [table], by_shift=by_shift))
            parts = [[line] for line in lines] if by_shift else [lines] if lines else []
            for part in parts or ([[]] if any(late.values()) else []):
                key = table.name, part[0].shift.name if by_shift and part else None
                row = {
                    **signed,
                    "table": table.name,
                    "shift": key[1],
                    **_figures(part),
                    **signers[key],
                }
                row["over_short"] = sum(variances[key]) if variances[key] else None
                yield row | dict.fromkeys(_PRIOR, 0) | late
                late = {}  # they go with the table's first row


def _figures(lines: Sequence[TableDay]) -> _Row:
    """One shift, or a day's shifts together."""
    booked: Counter[str] = Counter()
    for line in lines:
        booked.update(line.booked)
    row: _Row = {
        name: booked[name] for name in ("fills", "credits", "win", "fees", "adjustments", "markers")
    }
    row |= {
        "buy_ins": booked["drop"],
        "hold": percent(booked["win"] + booked["fees"], booked["drop"] + booked["markers"]),
    }
    if not lines:
        return row
    drop, gross = (
        known_sum(getattr(line, name) for line in lines)
        for name in ("counted_drop", "gross_revenue")
    )
    return row | {
        "opener": lines[0].counted.get("opener"),
        "closer": lines[-1].counted.get("closer"),
        "drop": known_sum(line.counted.get("drop") for line in lines),
        "counted_win": known_sum(line.counted_win for line in lines),
        "counted_drop": drop,
        "gross_revenue": gross,
        "counted_hold": None if gross is None else percent(gross, drop or 0),
        "stand_in": sum(line.taxable for line in lines) if gross is None else None,
    }


def _prior(totals: Sequence[Total], *, is_restated: bool) -> Mapping[str, _Row]:
    """By table: late items, and whatever has corrected over/short since a close."""
    moves: dict[str, list[tuple[str, str, int]]] = defaultdict(list)
    for account, flow, is_late, cents in totals:
        place, table = split_account(account)
        is_correction = place == "over-short" and flow not in ("over-short", "absorbed")
        if is_correction or (is_late and not is_restated):
            moves[table].append((place, flow, cents))
    prior: dict[str, _Row] = defaultdict(dict)
    for table, figures in ((table, figures_of(its_moves)) for table, its_moves in moves.items()):
        prior[table] = {
            f"prior_{name}": figures[name]
            for name in ("over_short", "fills", "credits", "drop", "markers", "adjustments")
        }
        prior[table]["prior_revenue"] = figures["win"] + figures["fees"]
    return prior
