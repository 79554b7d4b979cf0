"""Markers outstanding at a date, and their age."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated

from domain.calendar import Calendar, Period, days_between
from domain.ids import id_key
from domain.rules.credit import AGES, OVER_LIMIT, OVERPAID, Debtor, age_of
from projections.books import Books
from projections.facts.credit import credit_limits, debtors
from projections.facts.review.named import known_player
from projections.models.queries.daily_totals import last_day_of
from projections.report import Column, Option, Report, Value, money, tabulate

_COLUMNS = (
    Column("player"),
    Column("ref"),
    Column("kind", minor=1),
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

    Returned checks are listed too. A payment goes to the marker that it names, and then to its
    player's oldest debts.
    """
    person = None if player is None else known_player(books, player)
    calendar = books.house.casino.calendar
    # A ledger with nothing but its openings has no last day, so they are aged up to today.
    day = last_day_of(books.db, period) or calendar.gaming_day(datetime.now(UTC))
    limits = credit_limits(books, day)
    rows = [
        row
        for debtor in debtors(books, day, settled=settled)
        if person is None or id_key(books.person(person)) == id_key(debtor.player)
        for row in _rows(debtor, calendar, day, limits.get(id_key(debtor.player)), settled=settled)
    ]
    report = tabulate(f"Markers at the end of {day}", _COLUMNS, rows)
    return replace(report, notes=[_ageing(report)] if rows else [])


def _rows(
    debtor: Debtor, calendar: Calendar, day: str, limit: int | None, *, settled: bool
) -> Iterator[Sequence[Value]]:
    is_over = limit is not None and debtor.owes > limit
    for marker in debtor.debts:
        if marker.outstanding or settled:
            issue = marker.issue
            issued = (
                calendar.gaming_day(datetime.fromisoformat(issue.played_at))
                if issue.kind == "opening-marker"
                else issue.day
            )
            days = days_between(issued, day)
            yield (
                debtor.player,
                issue.ref,
                issue.kind,
                issued,
                issue.cents,
                marker.outstanding,
                days,
                OVER_LIMIT if is_over and marker.outstanding else None,
                age_of(days),
                marker.paid,
                marker.written_off,
                limit,
                issue.entry,
            )
    if (owes := debtor.owes) < 0:  # so that the column still adds up to the receivable
        entry = debtor.moves[-1].entry
        yield (
            debtor.player,
            None,
            None,
            None,
            0,
            owes,
            None,
            OVERPAID,
            OVERPAID,
            -owes,
            0,
            limit,
            entry,
        )


def _ageing(report: Report) -> str:
    def outstanding(age: str) -> Value:
        of_age = replace(report, rows=[row for row in report if row["age"] == age])
        return of_age.totals["outstanding"]

    parts = [f"{age} days {outstanding(age):,}" for age in AGES]
    if overpaid := outstanding(OVERPAID):
        parts.append(f"{OVERPAID} {overpaid:,}")
    return f"Outstanding by age: {'; '.join(parts)}."
