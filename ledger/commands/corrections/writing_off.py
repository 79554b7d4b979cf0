"""Giving a marker up as bad debt."""

from datetime import timedelta

from domain import events as ev
from domain.accounting.accounts import CAGE
from domain.commands import command_line
from domain.entries.identity import digest
from domain.ids import id_key, label_key
from domain.money import dollars
from domain.problems import refusal
from ledger.commands.writing.writer import Writer
from ledger.signoff import Signoff
from projections.facts.credit import Marker, debtors, write_off_entry
from projections.models.register import Subject, look_up, was_ever_booked

_COUNTED_SINCE = "SELECT 1 FROM counts WHERE table_name = ? AND cell = 'markers' AND day >= ?"


def write_off(writer: Writer, signoff: Signoff, ref: str, day: str | None) -> tuple[str, str]:
    """All that is outstanding on it: now, or as a gaming day ends."""
    marker = _marker(writer, ref)
    issue, entry = marker.issue, write_off_entry(marker.issue.entry)
    content = digest(f"{signoff.reason}")
    known = look_up(writer.db, [entry]).get(entry)
    if known and known.status != "reversed":
        if marker.outstanding:
            writer.warnings.append(
                f"{dollars(marker.outstanding):,} has come back on it since; to write that off too,"
                f" first run: {command_line('reverse', '--entry', entry)}"
            )
        return f"Marker {issue.ref} is already written off.", entry
    if known and was_ever_booked(writer.db, entry, content):
        writer.warnings.append("to write it off again, give a new reason")
        return f"That write-off of marker {issue.ref} was reversed, and stays so.", entry
    if not marker.outstanding:
        raise refusal(f"marker {issue.ref} is paid in full", "Check pitledger report markers.")
    open_day, calendar = (
        max(writer.today, writer.journal.first_open_day),
        writer.house.casino.calendar,
    )
    day = day or max(open_day, issue.posting_day)
    if day < issue.day:
        raise refusal(f"marker {issue.ref} was not issued until {issue.day}", "Give a later --day.")
    if day > max(open_day, issue.posting_day):
        raise refusal(f"{day} has not begun", "Give the day on which it was given up.")
    moment = calendar.end_of(day) - timedelta(microseconds=1)
    moment = min(moment, writer.journal.now) if day == writer.today else moment
    subject = Subject(entry, "write-off", day, label=issue.ref, at=calendar.local_text(moment))
    # As the marker names them, since a merge may yet be reversed.
    player = writer.books.as_logged.value("SELECT player FROM entries WHERE entry = ?", issue.entry)
    event = ev.MarkerWrittenOff(marker=issue.entry, player=player, amount=marker.outstanding)
    booking = writer.journal.append(ev.EntryBooked, subject, [event], signoff, fingerprint=content)
    if writer.db.value(_COUNTED_SINCE, CAGE, day):
        writer.warnings.append(
            f"the cage's markers were already counted on {day} or later. If that count held this"
            " one, it is now over: reverse this, and write it off on a later day"
        )
    late = " as a prior-period item" if booking.is_late else ""
    summary = (
        f"Wrote off {dollars(event.amount):,} of {issue.player}'s marker {issue.ref}{late}"
        f" on {booking.heading.posting_day}, as {entry}."
    )
    return summary, entry


def _marker(writer: Writer, ref: str) -> Marker:
    """Where refs start again each day or at each table, one may need its entry's id."""
    found = [
        marker
        for debtor in debtors(writer.books.db, settled=True)
        for marker in debtor.markers
        if label_key(marker.issue.ref or "") == label_key(ref) or marker.issue.entry == id_key(ref)
    ]
    if not found:
        raise refusal(f"there is no marker {ref}", "Check pitledger report markers.")
    if found[1:]:
        entries = ", ".join(marker.issue.entry for marker in found[:5])
        raise refusal(
            f"{len(found)} markers have the ref {ref}", f"Give its entry, such as {entries}."
        )
    return found[0]
