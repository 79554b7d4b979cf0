"""The report on patterns: those that wait for a person, and those that were accepted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from operator import itemgetter

from domain.calendar import FOREVER, Period, add_days
from domain.rules.patterns.cases import Case
from projections.books import Books
from projections.facts.counts.checks import day_checks
from projections.facts.patterns import unanswered_cases
from projections.facts.revenue.signed import as_signed
from projections.models.days import active_days, last_unanswered_close
from projections.models.patterns import accepted_patterns_in
from projections.models.queries.moments import time_of
from projections.report import Column, Report, Value, money, tabulate
from projections.status.patterns import open_cases
from projections.status.survey import Survey

_COLUMNS = (
    Column("pattern"),
    Column("subject"),
    Column("first", "day"),
    Column("last", "day"),
    money("amount", totalled=False),
    Column("state"),
    Column("id", minor=1),
    Column("day", "day", minor=2),
    Column("table", minor=3),
    Column("accepted_by", minor=2),
    Column("approved_by", minor=2),
    Column("detail", below=True),
    Column("entries", below=True),
    Column("reason", below=True),
)


def patterns_report(books: Books, period: Period) -> Report:
    """List what looks like a classic theft or evasion.

    A pattern is a reason to look, and never an accusation. Some are about patrons, so keep this
    report within the compliance and accounting staff.
    """
    then = None if books.last_day == FOREVER else time_of(books.db, books.position)
    moment = datetime.fromisoformat(then) if then else datetime.now(UTC)
    today = books.house.casino.calendar.gaming_day(moment)
    rows = [_cells(case, "open") for case in open_cases(Survey(books, period, today))]
    rows += _accepted(books, period)
    unseen = [_cells(case, "unseen") for case in _closed_unseen(books, period, today)]
    notes = [
        "A pattern is a reason to look, and not proof." if rows or unseen else "No pattern is seen."
    ]
    if unseen:
        notes.append(
            "An unseen pattern is on a day that an earlier release closed, so it is not in status."
        )
    report = tabulate(f"Patterns, {period}", _COLUMNS, [*rows, *unseen], notes)
    return replace(report, rows=sorted(report, key=itemgetter("day", "pattern", "subject", "id")))


def _cells(case: Case, state: str) -> Sequence[Value]:
    record, latest = case.record, case.latest
    return (
        *(case.pattern, record.subject, record.first, record.last, latest.cents, state),
        *(case.id, case.days[0], latest.table, None, None),
        *(latest.detail, ", ".join(record.entries), None),
    )


def _accepted(books: Books, period: Period) -> Iterator[Sequence[Value]]:
    """As they read when they were accepted, so that a closed day's rows never change."""
    for old in accepted_patterns_in(books.db, period):
        yield (
            *(old.pattern, old.subject, old.first_clue_day, old.last_clue_day, old.cents),
            *("accepted", old.id, old.day, old.table_name, old.accepted_by, old.approved_by),
            *(old.detail, ", ".join(entry for entry, _ in old.evidence), old.reason),
        )


def _closed_unseen(books: Books, period: Period, today: str) -> list[Case]:
    """The days that were closed before there were patterns, searched as they were signed."""
    last = last_unanswered_close(books.db)
    if last is None or last < period.first:
        return []
    asked, searched = Period(period.first, min(last, period.last)), Period(last=last)
    with as_signed(books, searched) as signed:
        days, checks = active_days(signed.db, asked), cache(partial(day_checks, signed))
        then = min(today, add_days(last, 1))
        return list(unanswered_cases(signed, asked, searched, days, then, checks))
