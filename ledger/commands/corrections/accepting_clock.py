"""`accept-clock`: go on from a clock that is far from the log's last recording time."""

from domain.rules.corrections.clock import decide_clock
from domain.signoff import Signoff
from ledger.commands.writing.writer import Writer
from projections.models.queries.corrections import first_day_booked_after, first_hand_day


def accept_clock(writer: Writer, signoff: Signoff) -> tuple[str, str | None]:
    db, clock = writer.db, writer.journal.clock
    today = writer.house.casino.calendar.gaming_day(clock.times.reading)
    decision = decide_clock(
        clock.times, today, first_hand_day(db), first_day_booked_after(db, today)
    )
    if decision.drafts:
        clock.accept()
        writer.journal.now = clock.now
    return writer.book(decision, signoff)
