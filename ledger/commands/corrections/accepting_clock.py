"""Going on from a clock that is far from the log's, once two people have vouched for it."""

from domain import events as ev
from domain.calendar import utc_text
from domain.commands import command_line
from domain.problems import refusal
from ledger.commands.writing.writer import Writer
from ledger.signoff import Signoff
from projections.models.register import Subject
from projections.moments import CLOCK


def accept_clock(writer: Writer, signoff: Signoff) -> tuple[str, str | None]:
    clock = writer.journal.clock
    if not clock.is_in_doubt:
        return "The clock agrees with the ledger. Nothing has changed.", None
    clock.accept()
    writer.journal.now = clock.now
    today = writer.today
    first_day = writer.db.value("SELECT MIN(day) FROM entries WHERE kind = 'hand'")
    if clock.reading < clock.log_time and first_day and today < first_day:
        cause = f"the clock says {today}, before the ledger's first hand on {first_day}"
        raise refusal(cause, "Put the clock right.")
    accepted = ev.ClockAccepted(previous=utc_text(clock.log_time))
    writer.journal.append(ev.EntryBooked, Subject(CLOCK, CLOCK, today), [accepted], signoff)
    later = "SELECT MIN(day) FROM bookings WHERE posting_day > ? AND day > ? AND kind <> ?"
    if day := writer.db.value(later, today, today, CLOCK):
        writer.warnings.append(
            "some entries, rule changes or closes are dated after today, and keep those dates."
            f" See: {command_line('report', 'exceptions', '--from', day)}"
        )
    return f"Recording times now go on from {clock.now:%Y-%m-%d %H:%M} UTC.", CLOCK
