"""Undoing an entry by booking its mirror."""

from collections.abc import Sequence

from domain import events as ev
from domain.accounting.flows import FLOWS
from domain.booking import Booking, since_last_reversal
from domain.commands import command_line
from domain.ids import DEALER, entry_id, id_key, label_key
from domain.jackpot import play_order
from domain.problems import refusal
from ledger.commands.corrections.making_good import raise_again, warn_of_adjustments
from ledger.commands.writing.writer import Writer
from ledger.signoff import Signoff
from projections.facts.credit import write_off_entry
from projections.models.acceptances import ACCEPTANCE
from projections.models.findings import findings_of
from projections.models.register import Registered, Subject, look_up


def reverse(writer: Writer, name: str, signoff: Signoff) -> tuple[str, str]:
    """Returns a summary, and the entry's id."""
    subject, status, _ = _find(writer, name)
    history = writer.journal.log.history(subject.entry)
    reversals = [past.heading for past in history if isinstance(past.heading, ev.EntryReversed)]
    if status == "reversed":
        return f"{subject.entry} is already reversed.", subject.entry
    standing = since_last_reversal(history)
    is_repeat = any(
        Signoff(reversal.reason, reversal.approved_by) == signoff for reversal in reversals
    )
    if is_repeat and not getattr(standing[0].heading, "rebooked", None):
        # A retry must not undo the corrected entry that has been imported since.
        writer.warnings.append(
            "it was corrected since, and the correction stands. To reverse that, give a new reason"
        )
        return f"{subject.entry} was already reversed for this reason.", subject.entry
    if subject.kind == "count" and subject.day < writer.journal.first_open_day:
        raise refusal(
            f"{subject.day} is closed, so its counts can no longer change",
            "Record any chips that were found or lost since with pitledger adjust.",
        )
    if subject.kind == ACCEPTANCE and (
        (posted := standing[0].heading.posting_day) < writer.journal.first_open_day
    ):
        raise refusal(
            f"this acceptance was signed for with the close of {posted}",
            f"To take it back, first run: {command_line('reopen-day', posted)}",
        )
    if subject.kind == "marker":
        _check_not_written_off(writer, subject.entry)
    booking = _book_mirror(writer, subject, standing, signoff)
    late = f" as a prior-period item on {booking.heading.posting_day}" if booking.is_late else ""
    return f"Reversed {subject.entry}{late}.", subject.entry


def _check_not_written_off(writer: Writer, marker: str) -> None:
    """Without its marker, a write-off would pass for a payment on the player's others."""
    entry = write_off_entry(marker)
    if (found := look_up(writer.db, [entry]).get(entry)) and found.status != "reversed":
        raise refusal(
            f"{marker} has been written off",
            f"Reverse that first: {command_line('reverse', '--entry', entry)}",
        )


def _find(writer: Writer, name: str) -> Registered:
    kind, _, label = name.strip().partition("/")
    spellings = [id_key(name), entry_id(id_key(kind), label_key(label))]
    found = look_up(writer.db, spellings)
    if id_key(kind) == ACCEPTANCE and (history := writer.journal.log.history(spellings[1])):
        first = history[0].heading
        subject = Subject(spellings[1], ACCEPTANCE, first.day, first.table)
        return Registered(subject, "live" if since_last_reversal(history) else "reversed", None)
    if not found and id_key(kind) == "close":
        remedy = "Correct the day's entries, as prior-period items. Or run: "
        remedy += command_line("reopen-day", label)
        raise refusal("a close cannot be undone by reverse", remedy)
    if not found:
        raise refusal(
            f"there is no entry {name} that can be reversed",
            "List the entries and their ids with: pitledger entries --day DAY",
        )
    return next(found[spelling] for spelling in spellings if spelling in found)


def _book_mirror(
    writer: Writer, subject: Subject, standing: Sequence[Booking], signoff: Signoff
) -> Booking:
    transfers = [move for booking in standing for move in booking.transfers]
    # What closed counts absorbed is worked out afresh, since more days may have closed.
    own = (move for move in transfers if not FLOWS[move.flow].is_from_closing)
    events = ev.mirrors(own, ev.PostingReversed)
    for event in standing[0].events:
        if isinstance(event, ev.HandRuled):
            players = tuple(
                verdict.player for verdict in event.verdicts if verdict.player != DEALER
            )
            events.append(ev.HandReversed(players=players))
    findings = findings_of(writer.db, subject.entry)
    warn_of_adjustments(writer, findings)
    events += writer.journal.finding_changes(findings, [])
    for table in {table for booking in standing for table in booking.jackpot_changes()}:
        writer.jackpots.seek(table, play_order(subject.entry, subject.day, subject.at or ""))
    booking = writer.journal.append(ev.EntryReversed, subject, events, signoff)
    writer.jackpots.booked(booking)
    if subject.kind == "hand":
        writer.gaps.touch(subject)
    if isinstance(made_good := standing[0].events[0], ev.HandMadeGood):
        raise_again(writer, made_good.finding, signoff)
    return booking
