"""Holding every correction to two good signatures, in a pass that skips the ordinary entries.

It runs once the hashes and the bookings' shapes have been checked, and relies on both.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from domain import events as ev
from domain.booking import Booking, since_last_reversal
from domain.house.staff import (
    DERIVED_FINDINGS,
    LOGIN,
    RECOVERY,
    REQUEST,
    STAFF,
    Staff,
    imported_kinds,
    needs_approval,
    request_id,
    signers_of,
    staff_before,
)
from domain.problems import Damaged
from domain.rules.approvals import Asked, is_only_a_recovery, may_decline, why_not_approver
from ledger.audit.results import Recovery
from ledger.commands.approvals.signatures import asked_in, bookings_between, figures_of, signer
from ledger.log.log import Log, log_damage
from ledger.log.searches import first_position_of_kind, unusual_bookings


@dataclass
class Signatures:
    checked: int = 0
    recoveries: list[Recovery] = field(default_factory=list)


def check_signatures(log: Log, after: int = 0) -> Signatures:
    """Raises Damaged at the first that is missing or bad."""
    check = _Check(log)
    first = min(
        filter(None, (first_position_of_kind(log, kind) for kind in (STAFF, REQUEST))), default=None
    )
    if first is not None:
        for booking in _unusual_bookings(log, max(after, first - 1)):
            check.take(booking)
        check.require_all_approved()
    return check.result


class _Check:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._appointments = log.history(STAFF)
        self._unapproved: Booking | None = None  # the earliest since the last approval
        self.result = Signatures()

    def take(self, booking: Booking) -> None:
        if booking.entry.startswith(f"{REQUEST}/"):
            self._take_step(booking)
            self.result.checked += 1
        elif self._staff_at(booking.position) and (
            needs_approval(booking) or self._hides_a_finding(booking) or self._overwrites(booking)
        ):
            self._unapproved = self._unapproved or booking

    def require_all_approved(self) -> None:
        if booking := self._unapproved:
            cause = "the ledger has staff, and nobody signed for this correction"
            raise _forged(booking, cause)

    def _take_step(self, booking: Booking) -> None:
        first, *decisions = self._log.history(booking.entry, until=booking.position)
        asked = asked_in(self._log, first, self._staff_at(first.position))
        if len(decisions) > 1:
            raise _forged(booking, "the request had already been approved or declined")
        match next(iter(booking.events), None):
            case ev.RequestApproved(first=start) if first.last_position < start < booking.position:
                self._take_approval(booking, asked, start)
            case ev.RequestDeclined():
                staff = self._staff_at(booking.position)
                member = signer(self._log, booking, staff, signers_of(asked.request, staff))
                if not may_decline(asked, booking.heading.by, member):
                    raise _forged(booking, f"{booking.heading.by} may not decline this request")
            case _ if decisions:
                raise _forged(booking, "it neither approves nor declines the request")
        self.require_all_approved()

    def _take_approval(self, approval: Booking, asked: Asked, start: int) -> None:
        name, request = approval.heading.by, asked.request
        signers = signers_of(request, self._staff_at(start))
        signer(self._log, approval, signers)
        if fault := why_not_approver(asked, name, signers):
            raise _forged(approval, fault)
        booked = list(bookings_between(self._log, start - 1, approval.position - 1))
        if (
            figures_of(self._log, booked) != request.figures
            or any(each.heading.approved_by != name for each in filter(needs_approval, booked))
            or (request.action == RECOVERY and not is_only_a_recovery(asked, booked))
        ):
            raise _forged(approval, f"what was booked is not what {asked.by} asked for")
        if self._unapproved and self._unapproved.position >= start:
            self._unapproved = None
        if request.action == RECOVERY:
            at, reason = approval.heading.recorded_at, request.reason or ""
            recovery = Recovery(request_id(approval.entry), start, at, asked.by, name, reason)
            self.result.recoveries.append(recovery)

    def _staff_at(self, position: int) -> Staff:
        return staff_before(self._appointments, position)

    def _overwrites(self, booking: Booking) -> bool:
        """Whether it replaces a hand or slip that nobody reversed. A count's cells may be added."""
        if (
            booking.version == 1
            or booking.act != "booked"
            or booking.heading.kind in ("count", LOGIN, ev.INBOX)
        ):
            return False
        standing = since_last_reversal(self._log.history(booking.entry, until=booking.position - 1))
        return any(isinstance(earlier.heading, ev.EntryBooked) for earlier in standing)

    def _hides_a_finding(self, booking: Booking) -> bool:
        """Whether it withdraws or rewrites a finding that only a person may close."""
        findings = ev.FindingRaised | ev.FindingWithdrawn
        changed = {event.id for event in booking.events if isinstance(event, findings)}
        if not changed or booking.act not in DERIVED_FINDINGS:
            return any(isinstance(event, ev.FindingWithdrawn) for event in booking.events)
        kinds = {
            (event.id, event.kind)
            for earlier in self._log.history(booking.entry, until=booking.position)
            for event in earlier.events
            if isinstance(event, ev.FindingRaised) and event.id in changed
        }
        return kinds != {(finding, DERIVED_FINDINGS[booking.act]) for finding in changed}


def _unusual_bookings(log: Log, after: int) -> Iterator[Booking]:
    """Every booking that might need an approval. That leaves out most imported entries."""
    guarded = [topic for topic, kind in ev.EVENT_TYPES.items() if kind.needs_approval]
    guarded.append(ev.FindingWithdrawn.topic)
    return unusual_bookings(log, after, imported_kinds(), guarded)


def _forged(booking: Booking, cause: str) -> Damaged:
    return log_damage(booking.position, cause, booking.entry)
