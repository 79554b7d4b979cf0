"""Which login wrote each stretch of the log, and which stretches two people signed for."""

from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from projections.models.register import BOOKINGS, ENTRIES
from projections.models.requests import REQUESTS
from projections.store.database import Database
from projections.store.read_model import Changes, ReadModel, StoredTable


class LoginRow(NamedTuple):
    position: int
    first_position: int  # that this login wrote
    login: str


class SignedRow(NamedTuple):
    position: int  # of the approval, which follows what it approves
    first_position: int
    request: str  # its entry


class SignedStretch(NamedTuple):
    first_position: int
    approved_at: int
    asked_at: int


LOGINS = StoredTable("logins", LoginRow, ["position"], ["first_position"])
SIGNED = StoredTable("signed_stretches", SignedRow, ["position"])


def _noted(event: ev.LoginNoted, booking: Booking, changes: Changes) -> None:
    changes.insert(LOGINS, LoginRow(booking.position, event.first, event.login))


def _approved(event: ev.RequestApproved, booking: Booking, changes: Changes) -> None:
    changes.insert(SIGNED, SignedRow(booking.position, event.first, booking.entry))


MODEL = ReadModel(
    "authors",
    version=1,
    tables=[LOGINS, SIGNED],
    folds={ev.LoginNoted: _noted, ev.RequestApproved: _approved},
)


def login_at(db: Database, position: int) -> str | None:
    """None if no login had been noted by then."""
    latest = "first_position <= ? ORDER BY first_position DESC LIMIT 1"
    return next((row.login for row in LOGINS.select(db, latest, position)), None)


def all_logins(db: Database) -> list[LoginRow]:
    return LOGINS.select(db, "1 = 1 ORDER BY first_position")


def signed_stretches(db: Database) -> list[SignedStretch]:
    """Each run of positions that an approval covers, in the log's order."""
    rows = db.over(SIGNED, REQUESTS).rows(
        "SELECT signed_stretches.first_position, signed_stretches.position, requests.position"
        " FROM signed_stretches JOIN requests ON requests.entry = signed_stretches.request"
        " ORDER BY signed_stretches.position"
    )
    return list(map(SignedStretch._make, rows))


def names_on_entries(db: Database, period: Period) -> dict[int, tuple[str, str | None]]:
    """Who booked each entry of these gaming days, and who approved it, by its position."""
    rows = db.over(ENTRIES, BOOKINGS).rows(
        "SELECT position, recorded_by, approved_by FROM bookings"
        " WHERE position IN (SELECT position FROM entries WHERE day BETWEEN ? AND ?)",
        period.first,
        period.last,
    )
    return {position: (by, approved_by) for position, by, approved_by in rows}


def decision_positions(db: Database, period: Period) -> dict[str, int]:
    """Where each request about these days was last signed, by its entry."""
    rows = db.over(REQUESTS, BOOKINGS).rows(
        "SELECT entry, MAX(position) FROM bookings"
        " WHERE entry IN (SELECT entry FROM requests WHERE day BETWEEN ? AND ?) GROUP BY entry",
        period.first,
        period.last,
    )
    return dict(rows)
