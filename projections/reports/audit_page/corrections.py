"""The exception report in parts: corrections, answers, other exceptions, and what came later."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from domain.accounting.accounts import split_account
from domain.booking import Booking
from domain.calendar import Period
from domain.counts import count_versions
from domain.ids import entry_id, id_key
from domain.money import dollars
from projections.books import Books
from projections.facts.table_days import figures_of
from projections.report import Column, Report, Value, money
from projections.reports.audit_page.lists import shortened
from projections.reports.review.exceptions import exceptions_report

_Row = Mapping[str, Value]
_ANSWERS = ("resolution", "acceptance", "variance")
# Files bring these. Any kind that is in neither list is a correction.
_ROUTINE_KINDS = (
    "void",
    "late-entry",
    "late-variance",
    "restatement",
    "slip-gap",
    "overpaid",
    "over-limit",
)
_LATER_DAYS = """
    SELECT DISTINCT posting_day FROM bookings WHERE day < posting_day AND posting_day > ?
    AND entry IN (SELECT entry FROM entries WHERE day BETWEEN ? AND ?) ORDER BY 1
"""
_COLUMNS = (
    Column("day", "day", label="posted on"),
    Column("kind"),
    Column("table"),
    money("amount", totalled=False),
    Column("by"),
    Column("approved_by"),
    Column("detail"),
    Column("reason"),
    Column("effect"),
)


class Effect(NamedTuple):
    revenue: Decimal  # by the books
    over_short: Decimal

    def __str__(self) -> str:
        parts = (("book revenue", self.revenue), ("over/short", self.over_short))
        return ", ".join(f"{name} {amount:+,}" for name, amount in parts if amount)


@dataclass(frozen=True, slots=True)
class Exceptions:
    corrections: Report
    answers: Report
    others: Report
    later: Report  # of the period's closed days, but posted after it
    later_effect: Effect
    corrected: int  # how many corrections there are, listed or not
    reopenings: int


def draw_exceptions(books: Books, period: Period) -> Exceptions:
    report = exceptions_report(books, period)
    posted = report.for_people or report  # with one row for a late file's hands
    corrections = [row for row in posted if row["kind"] not in (*_ANSWERS, *_ROUTINE_KINDS)]
    answers = [row for row in posted if row["kind"] in _ANSWERS]
    others = [row for row in posted if row["kind"] in _ROUTINE_KINDS]
    later, later_bookings = [], []
    for (day,) in books.db.rows(_LATER_DAYS, period.last, period.first, period.last):
        later += _of_days(exceptions_report(books, Period(day, day)), period)
        later_bookings += _posted_on(books, day, period)
    return Exceptions(
        corrections=_listed(books, "Corrections", corrections),
        answers=_listed(books, "Findings and variances answered", answers),
        others=_listed(books, "Other exceptions", others),
        later=_listed(books, "Since the close", later),
        later_effect=_effect(later_bookings),
        corrected=len(corrections),
        reopenings=sum(row["kind"] == "reopening" for row in corrections),
    )


def _of_days(rows: Iterable[_Row], period: Period) -> list[_Row]:
    return [row for row in rows if period.first <= str(row["gaming_day"]) <= period.last]


def _posted_on(books: Books, posting_day: str, period: Period) -> list[Booking]:
    statement = "SELECT DISTINCT entry FROM bookings WHERE posting_day = ? AND day BETWEEN ? AND ?"
    return [
        booking
        for (entry,) in books.db.rows(statement, posting_day, period.first, period.last)
        for booking in books.history(entry)
        if booking.heading.posting_day == posting_day
    ]


def _listed(books: Books, title: str, rows: Sequence[_Row]) -> Report:
    report = shortened(Report(title, _COLUMNS, rows), "report exceptions")
    return replace(report, rows=[_explained(books, row) for row in report])


def _explained(books: Books, row: _Row) -> _Row:
    history = books.history(str(row["entry"])) if row["entry"] else ()
    bookings = [booking for booking in history if booking.position == row["position"]]
    if bookings and row["kind"] in ("reversal", "adjustment"):
        heading = bookings[0].heading
        if heading.kind == "count":
            cells = count_versions(
                [past for past in history if past.position < bookings[0].position]
            )[-1]
            row = {**row, "amount": dollars(sum(cells.values()) - cells.get("opener", 0))}
        # With no hand log, the change in revenue is a booking of its own, made at the same moment.
        takings = books.history(entry_id("takings", id_key(heading.table or ""), heading.day))
        bookings += (past for past in takings if past.heading.recorded_at == heading.recorded_at)
    effect = _effect(bookings)
    detail = str(row["detail"]).removesuffix(f": {row['reason']}")
    return {**row, "detail": detail, "effect": str(effect) or None}


def _effect(bookings: Iterable[Booking]) -> Effect:
    figures: Counter[str] = figures_of(
        (split_account(account)[0], move.flow, cents)
        for booking in bookings
        for move in booking.transfers
        for account, cents in ((move.source, -move.cents), (move.target, move.cents))
    )
    return Effect(dollars(figures["win"] + figures["fees"]), dollars(figures["over_short"]))
