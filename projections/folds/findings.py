"""Findings and their status."""

from domain import events as ev
from domain.booking import Booking
from domain.jackpot import play_order
from projections.folds.pending import Folds, Pending


def _raised(event: ev.FindingRaised, booking: Booking, pending: Pending) -> None:
    heading = booking.heading
    if booking.version > 1:  # it may be an earlier finding, restated
        pending.change("findings", "DELETE FROM findings WHERE id = ?", event.id)
    values = (event.expected, event.actual)
    pending.inserts("findings").append(
        (
            *(event.id, booking.entry, heading.day, heading.posting_day, heading.table),
            *(heading.label, play_order(booking.entry, heading.day, heading.at or "")),
            *(event.kind, event.player),
            *((*values, None, None) if isinstance(event.expected, int) else (None, None, *values)),
            *(event.detail, "open", None, None),
        )
    )


def _resolved(event: ev.FindingResolved, booking: Booking, pending: Pending) -> None:
    statement = "UPDATE findings SET status = 'resolved', resolved_by = ?, reason = ? WHERE id = ?"
    pending.change("findings", statement, booking.heading.by, booking.heading.reason, event.id)


def _withdrawn(event: ev.FindingWithdrawn, _: Booking, pending: Pending) -> None:
    pending.change("findings", "UPDATE findings SET status = 'withdrawn' WHERE id = ?", event.id)


FOLDS: Folds = {
    ev.FindingRaised: _raised,
    ev.FindingResolved: _resolved,
    ev.FindingWithdrawn: _withdrawn,
}
