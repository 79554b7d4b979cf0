"""The exception report. domain/rules/review/exceptions.py says what an exception is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, NamedTuple

from domain import events as ev
from domain.booking import Booking, History, as_posted, first_position, unposted
from domain.calendar import BEGINNING, Period
from domain.house.staff import STAFF
from domain.ids import entry_id, id_key
from domain.rules.late_counts import described
from domain.rules.review.exceptions import UNUSUAL_KINDS, Departure, bears_on, departures, reposting
from domain.steps import parameter, words
from projections.books import Books
from projections.facts.counts.late_counts import late_variances
from projections.facts.credit import breaches
from projections.facts.days.slip_gaps import slip_gaps
from projections.facts.review.authors import Authors
from projections.models.queries.daily_totals import after_openings
from projections.models.queries.floor_entries import day_played_in
from projections.models.queries.review import (
    approves_a_recovery,
    later_posting_days,
    possible_exceptions,
)
from projections.report import Column, Option, Report, money, tabulate

_COLUMNS = (
    *(Column("day", "day", label="posted on"), Column("kind"), Column("table"), Column("detail")),
    *(money("amount", totalled=False), Column("approved_by"), Column("approval")),
    *(Column("by", minor=True), Column("login", minor=True)),
    *(Column("reason", minor=3), Column("entry", minor=2)),
    *(Column("gaming_day", "day", minor=True), Column("position", "count", minor=True)),
)
_MANY_LATE_HANDS = 10


class ExceptionRow(NamedTuple):
    day: str  # on which it was posted
    kind: str
    table: str | None
    detail: str
    amount: int | None = None
    approved_by: str | None = None
    by: str | None = None
    reason: str | None = None
    entry: str | None = None
    gaming_day: str | None = None
    position: int | None = None
    login: str | None = None
    approval: str | None = None
    late_file: str | None = None  # for a late hand, the file that brought it


def exceptions_report(
    books: Books,
    period: Period,
    *,
    by_file: Annotated[bool, Option("Give each file's late hands as one row.")] = False,
) -> Report:
    """List voids, corrections, late entries and rule changes.

    It has all that was posted in the period, and then all that is dated in the period but was
    posted later, because its day had closed. A change of settings is also listed where it starts.
    """
    rows = exceptions_in(books, period)
    brief, notes = one_row_a_late_file(rows), []
    if any(row.day > period.last for row in rows):
        notes.append(
            f"The rows posted after {period.last} concern this period, and came later. What was"
            " signed has not changed: any money in them is in the later day's figures."
        )
    if not by_file and len(rows) - len(brief) >= _MANY_LATE_HANDS:
        notes.append(words("For one row a file of late hands, add ", parameter("by_file"), "."))
    report = tabulate(f"Exceptions, {period}", _COLUMNS, map(_cells, brief if by_file else rows))
    return replace(report, notes=notes)


def exceptions_in(books: Books, period: Period) -> list[ExceptionRow]:
    """Those posted in the period, and those about its days that were posted later."""
    history = lru_cache(maxsize=256)(books.history)
    rows = list(_booked(books, after_openings(period), Period(), history))
    for day in later_posting_days(books.db, period):
        rows += _booked(books, Period(day, day), period, history)
    settings = history("casino")
    for count, booking in enumerate(settings, 1):
        if bears_on(booking, period):
            rows += (_row(booking, change) for change in departures(settings[:count]))
    for table in books.house.tables.values():
        rows += _first_openings_corrected(
            books, period, history(entry_id("table", id_key(table.name)))
        )
    for day, detail, *_ in sorted(slip_gaps(books.db, period, period.last)):
        rows.append(ExceptionRow(day, "slip-gap", None, detail, gaming_day=day))
    for breach in breaches(books, period):
        row = ExceptionRow(breach.posting_day, breach.kind, None, breach.detail, breach.excess)
        rows.append(
            row._replace(entry=breach.entry, gaming_day=breach.day, position=breach.position)
        )
    authors = Authors(books.db)
    return [_with_authorship(row, authors) for row in sorted(rows, key=lambda row: row.day)]


def _with_authorship(row: ExceptionRow, authors: Authors) -> ExceptionRow:
    if row.by is None or row.position is None:
        return row
    made = authors.at(row.position, row.by, row.approved_by)
    return row._replace(login=made.login, approval=made.approval)


def _first_openings_corrected(
    books: Books, period: Period, of_table: Sequence[Booking]
) -> Iterator[ExceptionRow]:
    """These are posted before any day, so they are listed on the ledger's first day of play."""
    for count, booking in enumerate(of_table, 1):
        if ev.OpeningCorrected in booking.types and booking.heading.posting_day == BEGINNING:
            calendar = books.house.casino.calendar
            made_on = calendar.gaming_day(calendar.parse_time(booking.heading.recorded_at))
            if period.holds(day := day_played_in(books.db, Period()) or made_on):
                for change in departures(of_table[:count]):
                    yield _row(booking, change)._replace(day=day, gaming_day=day)


def one_row_a_late_file(rows: Sequence[ExceptionRow]) -> list[ExceptionRow]:
    groups: dict[object, list[ExceptionRow]] = {}
    for place, row in enumerate(rows):
        key = (row.day, row.kind, row.late_file) if row.late_file else place
        groups.setdefault(key, []).append(row)
    return [group[0] if len(group) == 1 else _as_one(group) for group in groups.values()]


def _as_one(hands: Sequence[ExceptionRow]) -> ExceptionRow:
    shared = (values[0] if len(set(values)) == 1 else None for values in zip(*hands, strict=True))
    days = sorted(str(hand.gaming_day) for hand in hands)
    span = " to ".join(dict.fromkeys((days[0], days[-1])))
    return ExceptionRow._make(shared)._replace(
        detail=f"{len(hands):,} hands of {span} in {hands[0].late_file}",
        amount=sum(hand.amount or 0 for hand in hands),
    )


def _cells(row: ExceptionRow) -> Sequence[str | int | None]:
    told = row._replace(detail=f"{row.detail}: {row.reason}") if row.reason else row
    return [getattr(told, column.name) for column in _COLUMNS]


def _booked(
    books: Books, posted: Period, dated: Period, history: History
) -> Iterator[ExceptionRow]:
    for posted_at, entry in possible_exceptions(books.db, posted, dated, UNUSUAL_KINDS):
        if posted_at in unposted(history(entry)):  # it is listed on the day that it was moved to
            continue
        position = first_position(history(entry), posted_at)
        bookings = [past for past in as_posted(history(entry)) if past.position <= position]
        found = list(_departures(books, bookings))
        if position != posted_at:
            found += reposting(bookings[-1])
        yield from (_row(bookings[-1], departure) for departure in found)


def _departures(books: Books, bookings: Sequence[Booking]) -> Iterator[Departure]:
    last = bookings[-1]
    heading, approval_at = last.heading, last.last_position + 1  # an approval follows its bookings
    is_recovery = heading.kind == STAFF and approves_a_recovery(books.db, approval_at)
    yield from departures(bookings, is_recovery=is_recovery)
    if heading.kind == "count" and last.is_late and isinstance(heading, ev.EntryBooked):
        for check in late_variances(books, bookings):
            yield Departure("late-variance", described(check, heading.day), check.variance)


def _row(booking: Booking, departure: Departure) -> ExceptionRow:
    heading = booking.heading
    is_late_hand = heading.kind == "hand" and departure.kind in ("late-entry", "reposting")
    return ExceptionRow(
        day=heading.posting_day,
        kind=departure.kind,
        table=heading.table,
        detail=departure.detail,
        amount=departure.cents,
        approved_by=heading.approved_by,
        by=heading.by,
        reason=heading.reason,
        entry=booking.entry,
        gaming_day=heading.day,
        position=booking.position,
        late_file=getattr(heading, "file", None) if is_late_hand else None,
    )
