"""Markers outstanding at a date, and their age."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Annotated

from domain.calendar import Period
from domain.ids import id_key
from projections.books import Books
from projections.facts.credit import OVER_LIMIT, OVERPAID, Debtor, credit_limits, debtors
from projections.report import Column, Option, Report, Value, money, tabulate
from projections.reports.accounts.statement import known_player
from projections.reports.daily import last_day_of

_AGES = {"0-30": 30, "31-60": 60, "61-90": 90, "over 90": None}  # and the most days in each
_COLUMNS = (
    Column("player"),
    Column("ref"),
    Column("issued", "day"),
    money("amount"),
    money("outstanding"),
    Column("days", "count"),
    Column("flag", minor=1),
    Column("age", minor=3),
    money("paid", minor=2),
    money("written_off", minor=2),
    money("limit", totalled=False, minor=3),
    Column("entry", minor=3),
)


def markers_report(
    books: Books,
    period: Period,
    *,
    player: Annotated[str | None, Option("Only this player's.", "ID")] = None,
    settled: Annotated[bool, Option("Those paid or written off too.")] = False,
) -> Report:
    """List the markers outstanding at a period's end, by age.

    A payment goes to its player's oldest markers first.
    """
    person = None if player is None else known_player(books, player)
    day = last_day_of(books.db, period)
    if day is None:
        return tabulate("Markers", _COLUMNS, [])
    limits = credit_limits(books, day)
    rows = [
        row
        for debtor in debtors(books.db, day, settled=settled)
        if person is None or id_key(books.person(person)) == id_key(debtor.player)
        for row in _rows(debtor, day, limits.get(id_key(debtor.player)), settled=settled)
    ]
    report = tabulate(f"Markers at the end of {day}", _COLUMNS, rows)
    return replace(report, notes=[_ageing(report)] if rows else [])


def _rows(
    debtor: Debtor, day: str, limit: int | None, *, settled: bool
) -> Iterator[Sequence[Value]]:
    is_over = limit is not None and debtor.owes > limit
    for marker in debtor.markers:
        if marker.outstanding or settled:
            issue = marker.issue
            days = (date.fromisoformat(day) - date.fromisoformat(issue.day)).days
            yield (
                debtor.player,
                issue.ref,
                issue.day,
                issue.cents,
                marker.outstanding,
                days,
                OVER_LIMIT if is_over and marker.outstanding else None,
                next(age for age, most in _AGES.items() if most is None or days <= most),
                marker.paid,
                marker.written_off,
                limit,
                issue.entry,
            )
    if (owes := debtor.owes) < 0:  # so that the column still adds up to the receivable
        entry = debtor.moves[-1].entry
        yield debtor.player, None, None, 0, owes, None, OVERPAID, OVERPAID, -owes, 0, limit, entry


def _ageing(report: Report) -> str:
    def outstanding(age: str) -> Value:
        of_age = replace(report, rows=[row for row in report if row["age"] == age])
        return of_age.totals["outstanding"]

    parts = [f"{age} days {outstanding(age):,}" for age in _AGES]
    if overpaid := outstanding(OVERPAID):
        parts.append(f"{OVERPAID} {overpaid:,}")
    return f"Outstanding by age: {'; '.join(parts)}."
