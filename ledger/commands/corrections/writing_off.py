"""Giving up a marker or a returned check as bad debt."""

from datetime import timedelta

from domain import events as ev
from domain.entries.identity import digest
from domain.money import dollars
from domain.rules import credit
from domain.signoff import Signoff
from domain.steps import step, words
from ledger.commands.writing.writer import Writer
from projections.facts.credit import debtors
from projections.models.markers import player_on_slip
from projections.models.queries.cages import were_markers_counted_since
from projections.models.register import Subject, look_up, was_ever_booked


def write_off(writer: Writer, signoff: Signoff, ref: str, day: str | None) -> tuple[str, str]:
    """All that is outstanding on the debt: now, or as a gaming day ends."""
    debt = credit.debt_named(debtors(writer.books, settled=True), ref)
    issue, name = debt.issue, credit.named(debt.issue)
    entry, content = credit.write_off_entry(issue.entry), digest(f"{signoff.reason}")
    known = look_up(writer.db, [entry]).get(entry)
    if known and known.status != "reversed":
        if debt.outstanding:
            owed = f"{dollars(debt.outstanding):,} of it has come to be owed again since"
            undo = step("reverse", entry=entry)
            writer.warnings.append(words(f"{owed}; to write that off too, first run: ", undo))
        return f"{name[0].upper()}{name[1:]} is already written off.", entry
    if known and was_ever_booked(writer.db, entry, content):
        writer.warnings.append("to write it off again, give a new reason")
        return f"That write-off of {name} was reversed, and stays so.", entry

    player = player_on_slip(writer.books.as_logged, issue.entry)
    day, event = credit.write_off(
        debt, player, day, max(writer.today, writer.journal.first_open_day)
    )
    calendar = writer.house.casino.calendar
    moment = calendar.end_of(day) - timedelta(microseconds=1)
    moment = min(moment, writer.journal.now) if day == writer.today else moment
    subject = Subject(entry, credit.WRITE_OFF, day, label=issue.ref, at=calendar.local_text(moment))
    booking = writer.journal.append(ev.EntryBooked, subject, [event], signoff, fingerprint=content)
    if issue.kind != credit.RETURNED_CHECK and were_markers_counted_since(writer.db, day):
        writer.warnings.append(
            f"the cage's markers were already counted on {day} or later. If that count held this"
            " marker, the count is now over: reverse this write-off, and give a later day"
        )
    late = " as a prior-period item" if booking.is_late else ""
    summary = (
        f"Wrote off {dollars(event.amount):,} of {issue.player}'s {name}{late}"
        f" on {booking.heading.posting_day}, as {entry}."
    )
    return summary, entry
