"""The queries behind corrections. They read other models' tables, and add none."""

from projections.models.findings import StoredFinding, findings_where
from projections.models.register import BOOKINGS, ENTRIES
from projections.models.requests import REQUESTS, ApprovalRequest
from projections.store.database import Database


def finding_with_id(db: Database, finding_id: str) -> StoredFinding | None:
    return next(iter(findings_where(db, "id = ?", finding_id)), None)


def fingerprints_of(db: Database, entry: str) -> list[str]:
    """The fingerprint of every version of an entry, including reversed versions."""
    versions = BOOKINGS.select(db, "entry = ?", entry)
    return [version.fingerprint for version in versions if version.fingerprint]


def standing_adjustments_at(db: Database, table: str) -> list[str]:
    standing = "table_name = ? AND kind = 'adjustment' AND status = 'live' ORDER BY entry"
    return [row.entry for row in ENTRIES.select(db, standing, table)]


def first_hand_day(db: Database) -> str | None:
    day: str | None = db.over(ENTRIES).value("SELECT MIN(day) FROM entries WHERE kind = 'hand'")
    return day


def first_day_booked_after(db: Database, today: str) -> str | None:
    later = "SELECT MIN(day) FROM bookings WHERE posting_day > ? AND day > ? AND kind <> 'clock'"
    day: str | None = db.over(BOOKINGS).value(later, today, today)
    return day


def undeclined_requests(
    db: Database, action: str, by: str, reason: str | None
) -> list[ApprovalRequest]:
    """One person's requests of one kind for one reason, latest first."""
    same = "action = ? AND requested_by = ? AND COALESCE(reason, '') = ? AND status <> 'declined'"
    return REQUESTS.select(db, f"{same} ORDER BY position DESC", action, by, reason or "")
