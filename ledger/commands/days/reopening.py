"""Reopening closed days. The rules are in domain/rules/reopening.py."""

from domain import events as ev
from domain.booking import REPOSTING, UNPOSTING, since_last_reversal
from domain.calendar import BEGINNING, FOREVER, Period, add_days
from domain.house.funds import Fund
from domain.house.house import Table
from domain.ids import entry_id, id_key
from domain.rules.reopening import close_undone, is_retry, repostings
from domain.signoff import Signoff
from domain.steps import parameter, words
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.writer import Writer
from projections.models.acceptances import ACCEPTANCE, accepted_with_closes
from projections.models.days import closes_in, last_close_before
from projections.models.queries.reopening import entries_posted_late, shifts_changed_since
from projections.models.register import Subject


def reopen_day(writer: Writer, signoff: Signoff, *, day: str) -> tuple[str, str]:
    journal, entry = writer.journal, entry_id("close", day)
    closed = list(closes_in(writer.db, Period(day, FOREVER)))
    if not closed:
        return f"{day} is already open.", entry
    if is_retry(journal.log.history(entry_id("close", closed[0])), *signoff[:2]):
        writer.warnings.append("it has been closed again since. To reopen that, give a new reason")
        return f"{day} was already reopened for this reason.", entry
    still_closed = last_close_before(writer.db, day)
    journal.first_open_day = add_days(still_closed, 1) if still_closed else BEGINNING
    _warn_of_side_effects(writer, day, closed)
    _undo_closes(journal, closed, signoff)

    late = entries_posted_late(writer.db, journal.first_open_day)
    moved = sum(_post_again(journal, stream, signoff) for stream in late)
    places: list[Table | Fund] = [*writer.house.tables.values(), *writer.house.funds.values()]
    for place in places:
        if place.opened_on > journal.first_open_day:
            _post_again(journal, entry_id("table", id_key(place.name)), signoff)
    for fund in writer.house.all_funds():
        writer.jackpots.review(fund.name, day)
    for later in closed:  # a close gives a table its win even where the drop was not counted
        writer.takings.touch(later, (place.name for place in places))
    summary = f"Reopened {Period(day, closed[-1])}."
    if moved:
        summary += f" {moved:,} late {'entry goes' if moved == 1 else 'entries go'} back."
    return summary, entry


def _warn_of_side_effects(writer: Writer, day: str, closed: list[str]) -> None:
    if BEGINNING < writer.journal.first_open_day < day:
        skipped = Period(writer.journal.first_open_day, add_days(day, -1))
        writer.warnings.append(
            f"this also opens {skipped}, which only the close of {closed[0]} had shut"
        )
    if shifts_from := shifts_changed_since(writer.db, closed[0], closed[-1]):
        told = f"the shifts that were changed after the close still apply from {shifts_from}."
        again = words(" For sooner, run setup again with ", parameter("applies_from"))
        writer.warnings.append(told + again)


def _undo_closes(journal: Journal, closed: list[str], signoff: Signoff) -> None:
    """Reverse the closes. Any rows that a close accepted will need a person again."""
    for accepted in accepted_with_closes(journal.db, closed[0]):
        subject = Subject(accepted.entry, ACCEPTANCE, accepted.day, accepted.table_name)
        journal.append(ev.EntryReversed, subject, [], signoff)
    for day in reversed(closed):
        [close] = since_last_reversal(journal.log.history(entry_id("close", day)))
        subject = Subject(close.entry, "close", day)
        journal.append(ev.EntryReversed, subject, close_undone(close), signoff)
    journal.flush()


def _post_again(journal: Journal, entry: str, signoff: Signoff) -> bool:
    """Says whether something that a file or a person had booked was moved."""
    moves = list(repostings(journal.log.history(entry), journal.first_open_day))
    for booking, day, taken_off, put_back in moves:
        was = booking.heading
        subject = Subject(entry, was.kind, was.day, was.table, was.label, was.at)
        journal.append(
            ev.EntryAmended,
            subject,
            taken_off,
            signoff,
            posted_on=was.posting_day,
            purpose=UNPOSTING,
        )
        journal.append(
            ev.EntryAmended, subject._replace(day=day), put_back, signoff, purpose=REPOSTING
        )
    return any(move.booking.heading.kind != "takings" for move in moves)
