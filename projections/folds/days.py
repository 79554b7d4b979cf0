"""Counts, and the days that have been signed off."""

from domain import events as ev
from domain.booking import Booking
from domain.entries import COUNT_CELLS
from projections.folds.pending import Folds, Pending


def _counted(event: ev.TableCounted, booking: Booking, pending: Pending) -> None:
    if not booking.is_late:
        pending.inserts("counts").extend(
            (booking.heading.table, booking.heading.day, cell, cents)
            for cell in COUNT_CELLS
            if (cents := getattr(event, cell)) is not None
        )


def _reversed(heading: ev.EntryReversed, _: Booking, pending: Pending) -> None:
    if heading.kind == "count":
        statement = "DELETE FROM counts WHERE table_name = ? AND day = ?"
        pending.change("counts", statement, heading.table, heading.day)


def _checked(event: ev.CountChecked, booking: Booking, pending: Pending) -> None:
    check = (booking.heading.day, event.table, event.check, event.expected, event.counted)
    pending.inserts("closed_checks").append(check)


def _closed(event: ev.DayClosed, booking: Booking, pending: Pending) -> None:
    heading = booking.heading
    signatures = (heading.recorded_at, heading.by, heading.approved_by, heading.reason)
    close = (heading.day, booking.position, *signatures, event.variance_threshold)
    pending.inserts("closes").append(close)


FOLDS: Folds = {
    ev.TableCounted: _counted,
    ev.EntryReversed: _reversed,
    ev.CountChecked: _checked,
    ev.DayClosed: _closed,
}
