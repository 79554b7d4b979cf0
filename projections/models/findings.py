"""Findings, by hand and by period."""

from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.findings import FINDING_KINDS
from domain.ids import DEALER
from domain.play_order import play_order
from projections.store.database import Database
from projections.store.read_model import Changes, Folds, ReadModel, RevisedTable

STATUSES = ("open", "resolved", "withdrawn")
IN_PERIOD = "(day BETWEEN ? AND ? OR posting_day BETWEEN ? AND ?)"


class StoredFinding(NamedTuple):
    id: str
    entry: str
    day: str
    posting_day: str
    table_name: str
    hand: str
    play_order: str
    kind: str
    player: str | None
    expected_cents: int | None
    actual_cents: int | None
    expected_text: str | None
    actual_text: str | None
    detail: str
    status: str = "open"
    resolved_by: str | None = None
    reason: str | None = None

    @property
    def expected(self) -> int | str:
        return self.expected_text or "" if self.expected_cents is None else self.expected_cents

    @property
    def actual(self) -> int | str:
        return self.actual_text or "" if self.actual_cents is None else self.actual_cents

    @property
    def cost(self) -> int | None:
        """What the mistake cost the house; negative for a gain. None if it has no cost."""
        borne = FINDING_KINDS[self.kind].cost if self.kind in FINDING_KINDS else None
        if not borne or self.expected_cents is None or self.actual_cents is None:
            return None
        excess = self.actual_cents - self.expected_cents
        if borne == "charge":
            return -excess
        return None if self.player == DEALER else excess


FINDINGS = RevisedTable(
    "findings",
    StoredFinding,
    ["id"],
    ["entry"],
    ["day", "table_name", "kind"],
    ["posting_day"],
    ["status", "until"],
).naming_players(player=str)


def stored_finding(event: ev.FindingRaised, booking: Booking) -> StoredFinding:
    heading, expected, actual = booking.heading, event.expected, event.actual
    return StoredFinding(
        id=event.id,
        entry=booking.entry,
        day=heading.day,
        posting_day=heading.posting_day,
        table_name=heading.table or "",
        hand=heading.label or "",
        play_order=play_order(booking.entry, heading.day, heading.at or ""),
        kind=event.kind,
        player=event.player,
        expected_cents=expected if isinstance(expected, int) else None,
        actual_cents=actual if isinstance(actual, int) else None,
        expected_text=expected if isinstance(expected, str) else None,
        actual_text=actual if isinstance(actual, str) else None,
        detail=event.detail,
    )


def _raised(event: ev.FindingRaised, booking: Booking, changes: Changes) -> None:
    if booking.version > 1:  # it may be an earlier finding, restated
        changes.delete(FINDINGS, id=event.id)
    changes.insert(FINDINGS, stored_finding(event, booking))


def _resolved(event: ev.FindingResolved, booking: Booking, changes: Changes) -> None:
    resolved = "status = 'resolved', resolved_by = ?, reason = ?"
    changes.update(FINDINGS, resolved, booking.heading.by, booking.heading.reason, id=event.id)


def _reposted(event: ev.BookingReposted, booking: Booking, changes: Changes) -> None:
    where = {"entry": booking.entry, "posting_day": event.was_posted_on}
    changes.update(FINDINGS, "posting_day = ?", booking.heading.posting_day, **where)


def _withdrawn(event: ev.FindingWithdrawn, _: Booking, changes: Changes) -> None:
    changes.update(FINDINGS, "status = 'withdrawn'", id=event.id)


_FOLDS: Folds = {
    ev.FindingRaised: _raised,
    ev.FindingResolved: _resolved,
    ev.FindingWithdrawn: _withdrawn,
    ev.BookingReposted: _reposted,
}
MODEL = ReadModel("findings", version=1, tables=[FINDINGS], folds=_FOLDS)


def findings_where(db: Database, condition: str, *parameters: object) -> list[StoredFinding]:
    order = "day, table_name, play_order, kind, COALESCE(player, ''), detail, id"
    return FINDINGS.select(db, f"{condition} ORDER BY {order}", *parameters)


def findings_of(db: Database, entry: str) -> list[StoredFinding]:
    return findings_where(db, "entry = ?", entry)


def findings_at(db: Database, table: str, day: str, kind: str) -> list[StoredFinding]:
    return findings_where(db, "day = ? AND table_name = ? AND kind = ?", day, table, kind)


def count_open_findings(db: Database, day: str) -> int:
    statement = f"SELECT COUNT(*) FROM findings WHERE {IN_PERIOD} AND status = 'open'"
    return int(db.over(FINDINGS).value(statement, day, day, day, day))
