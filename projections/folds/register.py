"""The register: every booking, the latest version of every entry, and their postings."""

from domain import events as ev
from domain.accounts import PLAYER
from domain.booking import Booking
from domain.ids import serial_number
from projections.folds.pending import Folds, Pending

_IRREVERSIBLE_KINDS = ("casino", "table", "close")


def _booked(heading: ev.EntryBooked, booking: Booking, pending: Pending) -> None:
    _record(booking, "rebooked" if heading.rebooked else "booked", heading.fingerprint, pending)
    if heading.kind in _IRREVERSIBLE_KINDS:
        return
    if booking.version > 1:
        pending.change("entries", "DELETE FROM entries WHERE entry = ?", booking.entry)
    status, player, cents = "live", None, None
    if heading.kind != "hand":
        player = getattr(booking.events[0], "player", None)
        cents = getattr(booking.events[0], "amount", None)
    elif ev.HandVoided in map(type, booking.events):
        status = "void"
    subject = (booking.entry, heading.kind, heading.day, heading.table, heading.label, heading.at)
    version = (status, heading.fingerprint, booking.position)
    number = serial_number(heading.label or "")
    pending.inserts("entries").append((*subject, *version, number, heading.dealer, player, cents))


def _reversed(_: ev.EntryReversed, booking: Booking, pending: Pending) -> None:
    _record(booking, "reversed", None, pending)
    statement = "UPDATE entries SET status = 'reversed' WHERE entry = ?"
    pending.change("entries", statement, booking.entry)


def _amended(heading: ev.EntryAmended, booking: Booking, pending: Pending) -> None:
    _record(booking, heading.purpose, None, pending)


def _record(booking: Booking, act: str, fingerprint: str | None, pending: Pending) -> None:
    heading, position = booking.heading, booking.position
    posting_day = heading.posting_day
    pending.inserts("bookings").append(
        (
            *(position, heading.size, booking.entry, act, heading.kind, heading.table),
            *(heading.label, heading.day, posting_day, heading.at, heading.recorded_at),
            *(heading.by, heading.approved_by, heading.reason, fingerprint),
        )
    )
    # A player who broke even still played, so their line is kept.
    pending.inserts("postings").extend(
        [
            (account, posting_day, position, cents)
            for account, cents in booking.net.items()
            if cents or account.startswith(PLAYER)
        ]
    )


FOLDS: Folds = {ev.EntryBooked: _booked, ev.EntryReversed: _reversed, ev.EntryAmended: _amended}
