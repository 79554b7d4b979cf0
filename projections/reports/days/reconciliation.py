"""One gaming day against its counts, as a person reads it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from domain.calendar import Period
from domain.money import dollars
from domain.rules.counts import Check
from domain.rules.status.day_checks import check_id
from domain.rules.status.kinds import counted_kinds
from domain.rules.status.rows import StatusRow
from domain.rules.status.verdict import BooksVerdict, counts_in_words, verdict_on
from domain.steps import step, words
from projections.books import Books
from projections.facts.counts.day_book import DayBook
from projections.facts.counts.pending_awards import pending_awards
from projections.facts.review.authors import Authors
from projections.models.acceptances import acceptances_in
from projections.models.days import Close, closes_in, open_findings_in
from projections.report import Column, Report, Value, money, tabulate
from projections.status import status_rows
from projections.status.survey import Survey

_COLUMNS = (
    Column("table"),
    Column("check"),
    money("expected", totalled=False),
    money("counted", totalled=False),
    money("variance"),
    Column("status"),
    Column("shift", minor=1),
)


@dataclass(frozen=True, slots=True)
class Reconciliation:
    """One gaming day against its counts."""

    day: str
    closed: bool
    variances: int  # how many counts are out by more than the house's threshold
    not_counted: int
    unchecked: int  # counts that nothing could be compared with
    open_findings: int
    needs_person: bool  # whether `status` lists anything for the day
    may_close: bool  # true too if the only thing listed is a close that waits for approval
    summary: str  # what needs a person or, if nothing does, how the counts came out
    report: Report


def reconcile(
    books: Books,
    day: str,
    today: str,
    *,
    table: str | None = None,
    shift: str | None = None,
    problems: bool = False,
) -> Reconciliation:
    """With a `table` or a `shift`, the verdict is on that part. A whole day holds every shift."""
    survey = Survey(books, Period(day, day), today)
    table = table and books.house.place_name(table)
    shift = shift and books.house.shift(day, shift).name
    checks = [
        check
        for check in survey.checks(day)
        if table in (None, check.table) and (shift is None or check.shift in (None, shift))
    ]
    of_day, elsewhere = status_rows(survey), _of_other_shifts(survey, day, shift)
    rows = [row for row in of_day if row.concerns(table) and row.id not in elsewhere]
    part = (table and f"at {table}", shift and f"in the {shift} shift")
    verdict = verdict_on(
        counted_kinds((row.kind, row.id) for row in rows), " ".join(filter(None, part))
    )

    close, is_closed = closes_in(books.db, survey.period).get(day), day < survey.first_open_day
    threshold = (close or survey.controls(day)).variance_threshold
    counts = counts_in_words(checks, threshold)
    if not rows and any(check.needs_review(threshold) for check in checks):
        counts += ", all answered for"
    notes = [
        *_headline(day, verdict, counts, [row for row in of_day if row not in rows]),
        *_acceptances(survey, day, checks),
        *_remarks(checks, close, threshold, Authors(survey.db)),
        *(() if is_closed else _pending_restatements(books, day, checks)),
    ]
    shown = (_cells(check) for check in checks if not problems or check.variance != 0)
    title = f"Reconciliation, {day}{' (closed)' if is_closed else ''}"
    return Reconciliation(
        day,
        closed=is_closed,
        variances=sum(abs(check.variance or 0) > threshold for check in checks),
        not_counted=sum(check.counted is None for check in checks),
        unchecked=sum(check.status == "unchecked" for check in checks),
        open_findings=sum(row.kind == "finding" for row in rows),
        needs_person=verdict.needs_person,
        may_close=all(row.is_close_request for row in rows),
        summary=verdict.summary or counts,
        report=tabulate(title, _COLUMNS, shown, notes),
    )


def _cells(check: Check) -> Sequence[Value]:
    figures = check.expected, check.counted, check.variance
    return check.table, check.name, *figures, check.status, check.shift


def _of_other_shifts(survey: Survey, day: str, shift: str | None) -> set[str]:
    """The ids of the counts' and the findings' rows that belong to another shift."""
    if shift is None:
        return set()
    part = survey.books.house.shift(day, shift)
    ids = {check_id(day, check) for check in survey.checks(day) if check.shift not in (None, shift)}
    return ids | {
        finding.id
        for finding in open_findings_in(survey.db, survey.period)
        if finding.day == day and not part.start_order < finding.play_order < part.end_order
    }


def _headline(day: str, verdict: BooksVerdict, counts: str, rest: list[StatusRow]) -> Iterator[str]:
    yield verdict.headline
    if rest:
        kinds = counted_kinds((row.kind, row.id) for row in rest)
        yield f"The rest of the day has: {verdict_on(kinds).summary}."
    if verdict.needs_person or rest:
        yield words("See: ", step("status", day=day))
    else:
        yield f"The counts: {counts}."


def _acceptances(survey: Survey, day: str, checks: Sequence[Check]) -> Iterator[str]:
    ids = {check_id(day, check) for check in checks}
    for accepted in acceptances_in(survey.db, survey.period):
        if accepted.id in ids:
            yield (
                f"Accepted by {accepted.accepted_by}: at {accepted.table_name}, {accepted.detail}."
                f" Reason: {accepted.reason}"
            )


def _remarks(
    checks: Sequence[Check], close: Close | None, threshold: int, authors: Authors
) -> Iterator[str]:
    if any(check.status == "unchecked" for check in checks):
        yield "An unchecked count had nothing to be compared with, so the books take it as given."
    if close:
        reason = f" Reason: {close.reason}" if close.reason and not close.is_automatic else ""
        yield f"Closed by {authors.of_close(close)}.{reason}"
    if threshold:
        yield f"Variances of up to {dollars(threshold)} need no review."


def _pending_restatements(books: Books, day: str, checks: Sequence[Check]) -> Iterator[str]:
    book = DayBook(books, day)
    for table in dict.fromkeys(check.table for check in checks if check.name == "jackpot"):
        if pending_awards(book, table, day):
            yield (
                f"{table}'s jackpot was miscounted on an open day, and won since. What is expected"
                " allows for the restatement that closing that day will book."
            )
