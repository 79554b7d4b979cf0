"""The exception report in parts: corrections, answers, other exceptions, and what came later."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from domain.booking import Booking, as_posted
from domain.calendar import Period
from domain.counts import count_versions
from domain.ids import entry_id, id_key
from domain.money import dollars
from domain.rules.counts import SHEET_FIGURES
from domain.rules.patterns.kinds import names_patron_pattern
from domain.rules.review.exceptions import ANSWERS, BROUGHT_BY_FILES, figures_moved
from domain.steps import step
from projections.books import Books
from projections.models.queries.review import entries_posted_on, later_posting_days
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.audit_page.lists import MOST_ROWS_LISTED, shortened
from projections.reports.review.exceptions import ExceptionRow, exceptions_in, one_row_a_late_file

_COLUMNS = (
    Column("day", "day", label="posted on"),
    *map(Column, ("kind", "table")),
    money("amount", totalled=False),
    *map(Column, ("by", "login", "approved_by", "approval", "detail", "reason", "effect")),
)


class RevenueEffect(NamedTuple):
    revenue: Decimal  # by the books
    over_short: Decimal

    def __str__(self) -> str:
        parts = (("book revenue", self.revenue), ("over/short", self.over_short))
        return ", ".join(f"{name} {amount:+,}" for name, amount in parts if amount)


@dataclass(frozen=True, slots=True)
class ExceptionsSection:
    corrections: Report
    answers: Report
    others: Report
    later: Report  # about the period's closed days, but posted after the period
    later_effect: RevenueEffect
    corrected: int  # how many corrections there are, listed or not
    reopenings: int

    @property
    def is_empty(self) -> bool:
        return not (self.corrections or self.answers or self.others or self.later)


def draw_exceptions(books: Books, period: Period) -> ExceptionsSection:
    # That a pattern about a patron was accepted is as confidential as the pattern itself.
    rows = [
        row
        for row in one_row_a_late_file(exceptions_in(books, period))
        if not names_patron_pattern(row.entry)
    ]
    posted = [row for row in rows if row.day <= period.last or row.entry == "casino"]
    later = [row for row in rows if row.day > period.last and row.entry != "casino"]
    others = (*BROUGHT_BY_FILES, "reposting")  # a reposting only moves what another row lists
    corrections = [row for row in posted if row.kind not in (*ANSWERS, *others)]
    return ExceptionsSection(
        corrections=_listed(books, "Corrections", corrections),
        answers=_listed(
            books, "Findings and variances answered", [row for row in posted if row.kind in ANSWERS]
        ),
        others=_listed(books, "Other exceptions", [row for row in posted if row.kind in others]),
        later=_listed(books, "Since the close", later),
        later_effect=_effect(_posted_on(books, later_posting_days(books.db, period), period)),
        corrected=len(corrections),
        reopenings=sum(row.kind == "reopening" for row in corrections),
    )


def _posted_on(books: Books, posting_days: Iterable[str], period: Period) -> Iterator[Booking]:
    for day in posting_days:
        for entry in entries_posted_on(books.db, day, period):
            yield from (each for each in books.history(entry) if each.heading.posting_day == day)


def _listed(books: Books, title: str, rows: Sequence[ExceptionRow]) -> Report:
    explained: set[int] = set()
    cells = [_cells(books, row, explained) for row in rows[-MOST_ROWS_LISTED:]]
    return shortened(tabulate(title, _COLUMNS, cells), step("report exceptions"), out_of=len(rows))


def _cells(books: Books, row: ExceptionRow, explained: set[int]) -> Sequence[Value]:
    """`explained` holds the bookings whose effect an earlier row has given already."""
    amount, caused = row.amount, []
    if row.entry and row.kind in ("reversal", "adjustment"):
        *earlier, booking = (
            past
            for past in as_posted(books.history(row.entry))
            if past.position <= (row.position or 0)
        )
        if booking.heading.kind == "count":
            cells = count_versions(earlier)[-1]
            amount = sum(
                cents for name, cents in cells.items() if name not in ("opener", *SHEET_FIGURES)
            )
        caused = [each for each in _with_takings(books, booking) if each.position not in explained]
        explained.update(each.position for each in caused)
    told = row.detail, row.reason, str(_effect(caused)) or None
    return (
        row.day,
        row.kind,
        row.table,
        amount,
        row.by,
        row.login,
        row.approved_by,
        row.approval,
        *told,
    )


def _with_takings(books: Books, booking: Booking) -> list[Booking]:
    """With no hand log, the change in revenue is a booking of its own, made at the same moment."""
    heading = booking.heading
    takings = as_posted(
        books.history(entry_id("takings", id_key(heading.table or ""), heading.day))
    )
    return [booking, *(each for each in takings if each.heading.recorded_at == heading.recorded_at)]


def _effect(bookings: Iterable[Booking]) -> RevenueEffect:
    figures = figures_moved(bookings)
    return RevenueEffect(dollars(figures["win"] + figures["fees"]), dollars(figures["over_short"]))
