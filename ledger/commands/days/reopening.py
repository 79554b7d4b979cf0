"""Reopening closed days, so that the books are as if they had never been closed.

Each close is mirrored. Each booking that a close pushed to a later posting day is taken off that
day and posted again, by two more bookings in its own stream.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from domain import events as ev
from domain.accounting.accounts import Transfer
from domain.accounting.flows import FLOWS
from domain.booking import REPOSTING, UNPOSTING, Booking, since_last_reversal, unposted
from domain.calendar import BEGINNING, FOREVER, Period, shift_day
from domain.ids import DEALER, entry_id, id_key
from ledger.commands.writing.writer import Writer
from ledger.signoff import Signoff
from projections.models.days import closes_in
from projections.models.register import Subject

_OF_FINDINGS = ev.FindingRaised | ev.FindingResolved | ev.FindingWithdrawn
_SHOWN = _OF_FINDINGS | ev.Counted | ev.SlipVoided | ev.TableOpened | ev.BookingReposted
_POSTED_LATE = """
    SELECT DISTINCT entry FROM bookings WHERE posting_day > ? AND day < posting_day ORDER BY entry
"""
_SHIFTS_SINCE = """
    SELECT MAX(day) FROM dated_changes WHERE table_name IS NULL
    AND position > (SELECT position FROM closes WHERE day = ?) AND day > ?
"""


def reopen_day(writer: Writer, signoff: Signoff, *, day: str) -> tuple[str, str]:
    journal, entry = writer.journal, entry_id("close", day)
    closed = list(closes_in(writer.db, Period(day, FOREVER)))
    if not closed:
        return f"{day} is already open.", entry
    if _is_retry(journal.log.history(entry_id("close", closed[0])), signoff):
        writer.warnings.append("it has been closed again since. To reopen that, give a new reason")
        return f"{day} was already reopened for this reason.", entry
    still_closed = writer.db.value("SELECT MAX(day) FROM closes WHERE day < ?", day)
    journal.first_open_day = shift_day(still_closed, 1) if still_closed else BEGINNING
    if BEGINNING < journal.first_open_day < day:
        skipped = Period(journal.first_open_day, shift_day(day, -1))
        writer.warnings.append(
            f"this also opens {skipped}, which only the close of {closed[0]} had shut"
        )
    if shifts_from := writer.db.value(_SHIFTS_SINCE, closed[0], closed[-1]):
        writer.warnings.append(
            f"the shifts that were changed after the close still apply from {shifts_from}."
            " For sooner, run setup again with --from"
        )
    for later in reversed(closed):
        [close] = since_last_reversal(journal.log.history(entry_id("close", later)))
        events = [ev.DayReopened(), *ev.mirrors(close.transfers, ev.PostingReversed)]
        journal.append(ev.EntryReversed, Subject(close.entry, "close", later), events, signoff)
    journal.flush()

    moved = [stream for (stream,) in writer.db.rows(_POSTED_LATE, journal.first_open_day)]
    entries = sum(_post_again(writer, stream, signoff) for stream in moved)
    for table in writer.house.tables.values():
        if table.opened_on > journal.first_open_day:
            _post_again(writer, entry_id("table", id_key(table.name)), signoff)
        if table.has_jackpot:
            writer.jackpots.review(table.name, day)
    for later in closed:  # a close gives a table its win even where the drop was not counted
        writer.takings.touch(later, (table.name for table in writer.house.tables.values()))
    late = (
        f" {entries:,} late {'entry goes' if entries == 1 else 'entries go'} back."
        if entries
        else ""
    )
    return f"Reopened {Period(day, closed[-1])}.{late}", entry


def _is_retry(history: Sequence[Booking], signoff: Signoff) -> bool:
    reopenings = (past.heading for past in history if isinstance(past.heading, ev.EntryReversed))
    return any(
        (past.reason, past.approved_by) == (signoff.reason, signoff.approved_by)
        for past in reopenings
    )


def _post_again(writer: Writer, entry: str, signoff: Signoff) -> bool:
    """Whether an entry that came from a file or a person was moved."""
    journal, history = writer.journal, writer.journal.log.history(entry)
    gone = unposted(history)
    has_moved = False
    for booking in history:
        heading = booking.heading
        # A table opens on the first open day, which is its gaming day too.
        day = journal.first_open_day if heading.kind == "table" else heading.day
        is_pushed = heading.posting_day > max(day, journal.first_open_day)
        if (
            is_pushed
            and booking.position not in gone
            and booking.act != UNPOSTING
            and _shows(booking)
        ):
            subject = Subject(
                entry, heading.kind, heading.day, heading.table, heading.label, heading.at
            )
            off = [ev.BookingUnposted(position=booking.position), *_undoing(booking)]
            journal.append(
                ev.EntryAmended,
                subject,
                off,
                signoff,
                posted_on=heading.posting_day,
                purpose=UNPOSTING,
            )
            back = ev.BookingReposted(position=booking.position, was_posted_on=heading.posting_day)
            events = [back, *_redoing(booking)]
            journal.append(
                ev.EntryAmended, subject._replace(day=day), events, signoff, purpose=REPOSTING
            )
            has_moved = heading.kind != "takings"
    return has_moved


def _shows(booking: Booking) -> bool:
    """Whether any report goes by its posting day."""
    return bool(booking.transfers) or any(isinstance(event, _SHOWN) for event in booking.events)


def _undoing(booking: Booking) -> Iterator[ev.Event]:
    for event in booking.events:
        if isinstance(event, ev.LegAbsorbed):  # as itself, since a jackpot's count keeps track
            yield replace(event, amount=-event.amount)
        else:
            yield from ev.mirrors(
                ev.transfers_of([event], booking.heading.table), ev.PostingReversed
            )
    yield from _recounts(booking, -1)


def _redoing(booking: Booking) -> Iterator[ev.Event]:
    """What the counts that are still closed absorb is worked out afresh."""
    own = (move for move in booking.transfers if not FLOWS[move.flow].is_from_closing)
    undone = (Transfer(move.flow, move.source, move.target, -move.cents) for move in own)
    yield from ev.mirrors(undone, ev.PostingReversed)
    yield from _recounts(booking, 1)
    yield from (event for event in booking.events if isinstance(event, ev.Counted))


def _recounts(booking: Booking, sign: int) -> Iterator[ev.HandRecounted]:
    for event in booking.events:
        if isinstance(event, ev.HandRuled):
            players = tuple(
                verdict.player for verdict in event.verdicts if verdict.player != DEALER
            )
            yield ev.HandRecounted(players=players, change=sign)
        elif isinstance(event, ev.HandReversed):
            yield ev.HandRecounted(players=event.players, change=-sign)
        elif isinstance(event, ev.HandRecounted):
            yield replace(event, change=sign * event.change)
