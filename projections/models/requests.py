"""Requests, and what became of them. This is only an index: approving reads the log itself."""

from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from domain.house.staff import request_id
from projections.store.database import Database
from projections.store.read_model import Changes, ReadModel, RevisedTable


class ApprovalRequest(NamedTuple):
    entry: str
    position: int
    action: str
    day: str  # the gaming day that it names, else that on which it was made
    summary: str
    reason: str | None
    requested_by: str
    requested_at: str
    status: str = "waiting"  # or approved, or declined
    decided_by: str | None = None
    decided_at: str | None = None
    why_declined: str | None = None

    @property
    def id(self) -> str:
        return request_id(self.entry)


REQUESTS = RevisedTable("requests", ApprovalRequest, ["entry"], ["status"], ["action"], ["day"])


def _made(event: ev.RequestMade, booking: Booking, changes: Changes) -> None:
    heading = booking.heading
    request = ApprovalRequest(
        booking.entry,
        booking.position,
        event.action,
        str(event.arguments.get("day") or heading.day),
        event.summary,
        event.reason,
        heading.by,
        heading.recorded_at,
    )
    changes.insert(REQUESTS, request)


def _decided(
    event: ev.RequestApproved | ev.RequestDeclined, booking: Booking, changes: Changes
) -> None:
    changes.update(
        REQUESTS,
        "status = ?, decided_by = ?, decided_at = ?, why_declined = ?",
        "approved" if isinstance(event, ev.RequestApproved) else "declined",
        booking.heading.by,
        booking.heading.recorded_at,
        getattr(event, "reason", None),
        entry=booking.entry,
    )


MODEL = ReadModel(
    "requests",
    version=1,
    tables=[REQUESTS],
    folds={ev.RequestMade: _made, ev.RequestApproved: _decided, ev.RequestDeclined: _decided},
)


def waiting_requests(db: Database) -> list[ApprovalRequest]:
    """Oldest first."""
    return REQUESTS.select(db, "status = 'waiting' ORDER BY position")


def requests_in(db: Database, period: Period) -> list[ApprovalRequest]:
    """Oldest first, whatever became of them."""
    return REQUESTS.select(db, "day BETWEEN ? AND ? ORDER BY position", period.first, period.last)


def requests_made(db: Database) -> int:
    return int(db.over(REQUESTS).value("SELECT COUNT(*) FROM requests"))


def approved_requests(db: Database, action: str) -> list[ApprovalRequest]:
    return REQUESTS.select(db, "action = ? AND status = 'approved'", action)
