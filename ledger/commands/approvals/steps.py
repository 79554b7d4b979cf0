"""What asking, approving and declining share: finding a request, booking it, and signing a step."""

from datetime import datetime
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking, Subject
from domain.calendar import FOREVER
from domain.house.staff import REQUEST, STAFF, staff_before
from domain.problems import refusal
from domain.rules.approvals import CLOSE, Asked, entry_of_request, no_such_request, to_go_first
from domain.signoff import Signoff
from ledger.commands.approvals.corrections import CORRECTIONS
from ledger.commands.approvals.signatures import asked_in, bookings_between, statement
from ledger.commands.house.staffing import open_today
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.writer import Writer
from ledger.files.keys import PrivateKey, to_base64
from ledger.log.codec import encode
from ledger.log.log import Log
from projections.models.requests import waiting_requests

UNKNOWN_APPROVER = "an approver"  # who a request is tried with, before anyone has signed


class Asker(NamedTuple):
    by: str
    recorded_at: str

    @classmethod
    def of(cls, asked: Asked) -> "Asker":
        return cls(asked.by, asked.booking.heading.recorded_at)


class Booked(NamedTuple):
    summary: str
    entry: str | None
    bookings: list[Booking]


def look_up(log: Log, name: str) -> tuple[Asked, Booking | None]:
    """A request, and the booking that approved or declined it, if there is one."""
    entry = entry_of_request(name)
    history = log.history(entry) if entry else []
    if not history:
        raise no_such_request(name)
    first, *decisions = history
    asked = asked_in(log, first, staff_before(log.history(STAFF), first.position))
    return asked, next(iter(decisions), None)


def waiting_before(log: Log, request: ev.RequestMade) -> list[Asked]:
    """The waiting requests that must be booked before this one."""
    rows = waiting_requests(log.db) if request.action == CLOSE else []
    return to_go_first(request, [(look_up(log, row.id)[0], row.day) for row in rows])


def book(writer: Writer, request: ev.RequestMade, asker: Asker, approver: str) -> Booked:
    """Book a request in the asker's name, as of the moment at which they asked."""
    if request.action not in CORRECTIONS:
        raise refusal(f"this program does not know how to {request.action}", "Upgrade pitledger.")
    journal = writer.journal
    journal.by, journal.now = asker.by, datetime.fromisoformat(asker.recorded_at)
    before = journal.log.position
    signoff = Signoff(request.reason, approver)
    done = CORRECTIONS[request.action].book(writer, signoff=signoff, **request.arguments)
    return Booked(*done, list(bookings_between(journal.log, before, journal.log.position)))


def sign(
    journal: Journal,
    key: PrivateKey | None,
    entry: str,
    step: ev.RequestStep,
    day: str | None = None,
) -> None:
    """A request is dated on the `day` that it would change, so that it holds that day open.

    With no key the signature is left empty. That is only for a trial, which is never kept.
    """
    log = journal.log
    log.flush()
    place = log.position, log.frontier.root, entry
    signed = statement(*place, journal.by, journal.recorded_at, step.topic, encode(step))
    events = [step, ev.StepSigned(signature=to_base64(key.sign(signed)) if key else "")]
    day = max(min(day or FOREVER, open_today(journal)), journal.first_open_day)
    journal.append(ev.EntryBooked, Subject(entry, REQUEST, day), events)
