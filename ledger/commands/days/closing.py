"""Closing gaming days: load the facts, ask domain/rules/closing.py, and append what it gives."""

from collections.abc import Sequence

from domain import events as ev
from domain.accounting.accounts import FUND_PLACES
from domain.calendar import BEGINNING, Period, add_days, utc_text
from domain.ids import entry_id
from domain.money import dollars
from domain.rules.accepting import acceptance_told
from domain.rules.closing import (
    CloseWanted,
    DayToSign,
    OpenDays,
    close_events,
    days_to_close,
    doubt_about,
    require_approver,
    require_same_approver,
    rows_to_accept,
)
from domain.rules.review.authorship import approval_words
from domain.signoff import Signoff, sign_off
from ledger.commands.days.accepting import accept as accept_rows
from ledger.commands.days.accepting import book_acceptance
from ledger.commands.days.as_logged import require_acceptances_as_logged, require_counts_as_logged
from ledger.commands.house.staffing import refuse_if_staffed, staff_now
from ledger.commands.writing.writer import Writer, open_writer
from ledger.results import ClosedDay, Outcome
from ledger.session import Session
from projections.books import Books
from projections.models.days import closes_in, days_to_sign_before, first_open_day, posted_in
from projections.models.register import Subject
from projections.status import rows_of_open_days, status_rows
from projections.status.carried import carried_by_close
from projections.status.survey import Survey


def close_day(
    writer: Writer,
    day: str,
    signoff: Signoff,
    *,
    accept_variances: bool,
    through: bool = False,
    accept: Sequence[str] | None = None,
) -> tuple[str, str]:
    """Accept the rows with these ids, and then close. Release 2's requests have no `accept`."""
    wanted = CloseWanted(day, through, accept_variances, is_from_release_2=accept is None)
    lines = []
    if accept:
        lines.append(accept_rows(writer, signoff, accept)[0])
        writer.journal.bring_totals_up()
    return "\n".join([*lines, *_close(writer, wanted, signoff)]), entry_id("close", day)


def close_automatically(session: Session, day: str, instructed_by: str | None) -> Outcome:
    """The night's job closes a day that needs nobody. No person has seen it, so none approves."""
    with open_writer(session) as writer:
        refuse_if_staffed(staff_now(writer.journal.log))
        name = sign_off(session.by, None, instructed_by).approved_by
        wanted = CloseWanted(day, through=True, is_automatic=True, instructed_by=name)
        lines = _close(writer, wanted, Signoff(reason=approval_words(name, "standing")))
    return writer.outcome("\n".join(lines), entry_id("close", day))


def doubt_about_closing(books: Books, day: str, today: str, *, through: bool) -> str | None:
    ledger = OpenDays(today, first_open_day(books.db), days_to_sign_before(books.db, day))
    return doubt_about(CloseWanted(day, through), ledger)


def _close(writer: Writer, wanted: CloseWanted, signoff: Signoff) -> list[str]:
    journal, day = writer.journal, wanted.day
    require_approver(wanted, signoff.approved_by)
    if day < journal.first_open_day:
        if close := closes_in(writer.db, Period(day, day)).get(day):
            require_same_approver(day, close.recorded_by, close.approved_by, signoff.approved_by)
        return [f"{day} is already closed."]
    # By the real clock, since a request is booked as of the moment at which it was made.
    today = writer.house.casino.calendar.gaming_day(journal.clock.now)
    ledger = OpenDays(today, journal.first_open_day, days_to_sign_before(writer.db, day))
    days = days_to_close(wanted, ledger)
    survey = Survey(writer.books, Period(journal.first_open_day, day), today)
    rows_to_accept(wanted, status_rows(survey))
    require_acceptances_as_logged(writer, survey.period)
    if days == [day]:
        return _sign(writer, wanted, survey, signoff)
    lines = []
    for turn in days:
        lines += _sign_in_turn(writer, wanted._replace(day=turn), today, signoff)
    return lines


def _sign_in_turn(writer: Writer, wanted: CloseWanted, today: str, signoff: Signoff) -> list[str]:
    """Sign one day of several, and book all that follows from it before the next is looked at."""
    journal, watchers = writer.journal, writer.journal.watchers.copy()
    of_day = Writer(journal)
    survey = Survey(of_day.books, Period(journal.first_open_day, wanted.day), today)
    lines = _sign(of_day, wanted, survey, signoff)
    of_day.settle()
    journal.watchers[:] = watchers  # else each day's would go on watching every later day
    journal.bring_totals_up()
    journal.first_open_day = add_days(wanted.day, 1)
    writer.warnings += of_day.warnings
    writer.closed += of_day.closed
    writer.jackpots.restated |= of_day.jackpots.restated
    return lines


def _sign(writer: Writer, wanted: CloseWanted, survey: Survey, signoff: Signoff) -> list[str]:
    journal, day = writer.journal, wanted.day
    # An earlier day's close can change this day's counts and findings, so they are read again.
    accepted, checks = rows_to_accept(wanted, rows_of_open_days(survey)), survey.checks(day)
    require_counts_as_logged(writer, day, checks)
    carried = carried_by_close(survey.books, day, survey.today)
    if BEGINNING < journal.first_open_day < day:
        skipped = Period(journal.first_open_day, add_days(day, -1))
        writer.warnings.append(f"closing {day} also closes {skipped}, for which nothing was booked")
    for row in () if wanted.is_from_release_2 else accepted:
        book_acceptance(writer, row, signoff, with_close=day)
    # A table whose drop was never counted has been waiting for its win.
    writer.takings.touch(day, (check.table for check in checks if check.counted is None))
    writer.takings.finish(closing=day)
    posted = None
    if survey.has_staff:
        journal.bring_totals_up()
        posted = posted_in(writer.db, survey.period)
    shifts = writer.house.shift_times_on(day)
    ends = {shift: utc_text(writer.house.shift(day, shift).ends) for shift in shifts}
    threshold = survey.controls(day).variance_threshold
    events = close_events(wanted, DayToSign(checks, ends, threshold, accepted, posted, carried))
    journal.append(ev.EntryBooked, Subject(entry_id("close", day), "close", day), events, signoff)
    for check in checks:
        if check.name in FUND_PLACES and check.variance:
            writer.jackpots.review(check.table, day)

    amounts = [event.amount for event in events if isinstance(event, ev.OverShortPosted)]
    writer.closed.append(ClosedDay(day, dollars(sum(amounts)), tuple(row.id for row in accepted)))
    over_short = f" Posted {dollars(sum(amounts)):,} to over/short." if amounts else ""
    return [*map(acceptance_told, accepted), f"Closed {day}.{over_short}"]
