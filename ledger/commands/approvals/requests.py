"""Asking for a correction, approving it and declining it.

A request tries its correction, rolls it back, and signs the digest of what it would have booked.
An approval books it afresh, as of the moment of the request, and is kept only if the two agree.
"""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from msgspec import structs

from domain import events as ev
from domain.booking import Booking
from domain.calendar import BEGINNING, FOREVER
from domain.commands import command_line
from domain.house.staff import (
    REQUEST,
    STAFF,
    Staff,
    request_entry,
    request_id,
    signers_of,
    staff_before,
)
from domain.ids import serial_number
from domain.problems import Problem, Refused, refusal
from ledger.commands.approvals.corrections import CORRECTIONS
from ledger.commands.approvals.effects import effects_of
from ledger.commands.approvals.signatures import (
    Asked,
    asked_in,
    bookings_between,
    figures_of,
    may_decline,
    statement,
    why_not_approver,
)
from ledger.commands.house.staffing import open_today, staff_now
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.writer import Writer, open_writer
from ledger.files.keys import PrivateKey, to_base64
from ledger.log.codec import encode
from ledger.log.connection import Head
from ledger.log.log import Log
from ledger.results import Outcome
from ledger.session import Session
from ledger.signoff import Signoff
from projections.models.register import Subject
from projections.models.requests import REQUESTS, requests_made

_UNKNOWN_APPROVER = "an approver"
_Asker = ev.Heading | Journal  # each says who, and when


class _Tried(NamedTuple):
    outcome: Outcome
    figures: str
    day: str | None  # the first that it would be posted on


def ask(session: Session, action: str, reason: str | None, arguments: dict[str, Any]) -> Outcome:
    """Store a signed request, unless there is nothing to book or the same one is waiting."""
    key = session.signing_key()
    wanted = ev.RequestMade(
        action=action, arguments=arguments, reason=reason, summary="", figures=""
    )
    with session.writing() as head:
        journal = Journal(session.db, head, session.by)
        journal.by = _name_of(key, _signers(journal.log, wanted))
        if action == "accept-clock":
            journal.clock.set_aside()
        waiting, approver = _same_before(journal, wanted)
        if waiting:
            with suppress(Refused):
                tried = _try(session, head, wanted, waiting.booking.heading, approver)
                if tried.figures == waiting.request.figures:
                    return _waiting(waiting.booking.entry, tried.outcome, "was already waiting", 0)
        tried = _try(session, head, wanted, journal, approver)
        if not tried.outcome.events:
            return tried.outcome
        entry = request_entry(requests_made(session.db) + 1)
        if waiting:
            why = f"replaced by {request_id(entry)}, since the figures had changed"
            _sign(journal, key, waiting.booking.entry, ev.RequestDeclined(reason=why))
        request = structs.replace(wanted, summary=tried.outcome.summary, figures=tried.figures)
        _sign(journal, key, entry, request, tried.day)
        journal.finish()
    return _waiting(entry, tried.outcome, "is waiting", journal.events_added)


def approve(session: Session, name: str, *, dry_run: bool) -> Outcome:
    """With `dry_run` and no key, anyone may see what it would book."""
    key = None if dry_run and session.sign_with is None else session.signing_key()
    with open_writer(session, keep=not dry_run) as writer:
        journal = writer.journal
        asked, decision = _look_up(journal.log, name)
        entry, request = asked.booking.entry, asked.request
        if decision:
            return _decided_before(decision, ev.RequestApproved)
        approver = _UNKNOWN_APPROVER
        if key:
            signers = _signers(journal.log, request)
            approver = _name_of(key, signers)
            if fault := why_not_approver(asked, approver, signers):
                raise refusal(fault, _who_can(asked, signers))
        first = journal.log.position + 1
        try:
            done, booked = _book(writer, request, asked.booking.heading, approver)
        except Refused as error:
            cause = f"{request_id(entry)} cannot be booked as things stand, and is still waiting"
            raise Refused(*error.problems, Problem(cause, _to_decline(entry))) from None
        if figures_of(journal.log, booked) != request.figures:
            raise _not_as_asked(writer, asked, None if booked else done[0])
        effects = tuple(effects_of(journal, booked))
        if key:
            journal.by = approver
            _sign(journal, key, entry, ev.RequestApproved(first=first))
    asking = f"{request_id(entry)}: {request.action}, asked for by {asked.by}"
    asking += f". Reason: {request.reason}" if request.reason else ""
    return replace(writer.outcome(*done), effects=effects, asked=asking)


def decline(session: Session, name: str, reason: str | None) -> Outcome:
    key = session.signing_key()
    with open_writer(session) as writer:
        journal = writer.journal
        asked, decision = _look_up(journal.log, name)
        if decision:
            return _decided_before(decision, ev.RequestDeclined)
        staff = staff_now(journal.log)
        if key.public.line not in (member.key for member in staff.values()):
            staff = signers_of(asked.request, staff)
        journal.by = _name_of(key, staff)
        if not may_decline(asked, journal.by, staff[journal.by]):
            cause = f"{journal.by} neither made this request nor approves"
            raise refusal(cause, f"Ask {asked.by} or an approver to decline it.")
        _sign(journal, key, asked.booking.entry, ev.RequestDeclined(reason=reason))
    return writer.outcome(f"Declined {request_id(asked.booking.entry)}. Nothing was booked.")


def _try(
    session: Session, head: Head, request: ev.RequestMade, asker: _Asker, approver: str
) -> _Tried:
    """Book it, after any that it must follow, and undo all of that."""
    db = session.db
    db.execute("SAVEPOINT trial")
    try:
        for earlier in _to_go_first(Log(db, head), request):
            with suppress(Refused):
                with open_writer(session._replace(inside=head)) as writer:
                    _book(writer, earlier.request, earlier.booking.heading, approver)
                log = writer.journal.log
                head = head._replace(position=log.position, frontier=log.frontier.packed)
        with open_writer(session._replace(inside=head)) as writer:
            done, booked = _book(writer, request, asker, approver)
            figures = figures_of(writer.journal.log, booked)
            effects = tuple(effects_of(writer.journal, booked))
    except Refused:
        db.execute("ROLLBACK TO trial")
        raise
    db.execute("ROLLBACK TO trial")
    days = {booking.heading.posting_day for booking in booked} - {BEGINNING}
    return _Tried(replace(writer.outcome(*done), effects=effects), figures, min(days, default=None))


def _book(
    writer: Writer, request: ev.RequestMade, asker: _Asker, approver: str
) -> tuple[tuple[str, str | None], list[Booking]]:
    if request.action not in CORRECTIONS:
        raise refusal(f"this program does not know how to {request.action}", "Upgrade pitledger.")
    journal = writer.journal
    journal.by, journal.now = asker.by, datetime.fromisoformat(asker.recorded_at)
    before = journal.log.position
    signoff = Signoff(request.reason, approver)
    done = CORRECTIONS[request.action].book(writer, signoff=signoff, **request.arguments)
    return done, list(bookings_between(journal.log, before, journal.log.position))


def _to_go_first(log: Log, request: ev.RequestMade) -> list[Asked]:
    """So that Sunday's close can be asked for while Saturday's still waits."""
    turn = CORRECTIONS[request.action].in_order_of
    if turn is None:
        return []
    rows = REQUESTS.select(log.db, "status = 'waiting' AND action = ?", request.action)
    waiting = [_look_up(log, row.id)[0] for row in rows]
    earlier = [each for each in waiting if each.request.arguments[turn] < request.arguments[turn]]
    return sorted(earlier, key=lambda each: each.request.arguments[turn])


def _not_as_asked(writer: Writer, asked: Asked, done_already: str | None) -> Refused:
    """Asking again helps only if the figures have really changed."""
    entry = asked.booking.entry
    name = request_id(entry)
    notes = "".join(f"Note: {warning}. " for warning in writer.warnings)  # such as of a used reason
    if done_already:
        return refusal(f"{name} would book nothing: {done_already}", notes + _to_decline(entry))
    if earlier := _to_go_first(writer.journal.log, asked.request):
        first = request_id(earlier[0].booking.entry)
        return refusal(
            f"{name} follows {first}, which is still waiting",
            f"Decide that first: {command_line('approve', first, '--sign-with', 'NAME.key')}",
        )
    return refusal(
        f"the figures have changed since {asked.by} made request {name}",
        f"{notes}If it is still wanted, {asked.by} must ask again. {_to_decline(entry)}",
    )


def _same_before(journal: Journal, wanted: ev.RequestMade) -> tuple[Asked | None, str]:
    """This person's same request if it is waiting, and who approved it if it has been booked.

    A correction knows a retry by its reason and its approver, so it is tried with that one.
    """
    for row in REQUESTS.select(
        journal.db,
        "action = ? AND requested_by = ? AND COALESCE(reason, '') = ? AND status <> 'declined'"
        " ORDER BY position DESC",
        wanted.action,
        journal.by,
        wanted.reason or "",
    ):
        made = journal.log.booking_at(row.position).events[0]
        if isinstance(made, ev.RequestMade) and made.arguments == wanted.arguments:
            asked, decision = _look_up(journal.log, row.id)
            return (None, decision.heading.by) if decision else (asked, _UNKNOWN_APPROVER)
    return None, _UNKNOWN_APPROVER


def _look_up(log: Log, name: str) -> tuple[Asked, Booking | None]:
    """A request, and its approval or refusal if it has one."""
    number = serial_number(name.strip().upper().removeprefix("R"))
    history = log.history(request_entry(number)) if number else []
    if not history:
        raise refusal(f"there is no request {name}", "Copy its id from: pitledger requests")
    first, *decisions = history
    asked = asked_in(log, first, staff_before(log.history(STAFF), first.position))
    return asked, next(iter(decisions), None)


def _decided_before(decision: Booking, wanted: type[ev.RequestStep]) -> Outcome:
    is_approved = isinstance(decision.events[0], ev.RequestApproved)
    fate = "approved" if is_approved else "declined"
    told = f"{request_id(decision.entry)} was already {fate} by {decision.heading.by}"
    if not isinstance(decision.events[0], wanted):
        raise refusal(told, "A request is decided once. Make a new one for what is needed now.")
    return Outcome(f"{told}.")


def _signers(log: Log, request: ev.RequestMade) -> Staff:
    in_force = staff_now(log)
    if not in_force:
        raise refusal(
            "this ledger has no staff, so nothing in it is signed",
            "Leave --sign-with out and give --approved-by, or add [staff] to the house file.",
        )
    return signers_of(request, in_force)


def _name_of(key: PrivateKey, staff: Staff) -> str:
    for name, member in staff.items():
        if member.key == key.public.line:
            return name
    cause = "this key is not one of the staff's: it was never added, or has been revoked"
    remedy = f"Sign with the present key of one of: {', '.join(staff)}."
    raise Refused(Problem(cause, remedy, str(key.path)))


def _sign(
    journal: Journal, key: PrivateKey, entry: str, step: ev.RequestStep, day: str | None = None
) -> None:
    """A request is dated on the `day` that it would change, so that it holds that day open."""
    log = journal.log
    log.flush()
    place = log.position, log.frontier.root, entry
    signed = statement(*place, journal.by, journal.recorded_at, step.topic, encode(step))
    events = [step, ev.StepSigned(signature=to_base64(key.sign(signed)))]
    day = max(min(day or FOREVER, open_today(journal)), journal.first_open_day)
    journal.append(ev.EntryBooked, Subject(entry, REQUEST, day), events)


def _waiting(entry: str, tried: Outcome, state: str, events: int) -> Outcome:
    name = request_id(entry)
    summary = f"Request {name} {state} for approval. Nothing has been booked."
    effects = (*tried.summary.split("\n"), *tried.effects)
    return Outcome(summary, entry, events, 0, tried.warnings, request=name, effects=effects)


def _who_can(asked: Asked, signers: Staff) -> str:
    others = [name for name, member in signers.items() if member.approves and name != asked.by]
    if others and asked.key in (member.key for member in signers.values()):
        return f"Ask {' or '.join(others)}."
    return f"Somebody else must ask for it. {_to_decline(asked.booking.entry)}"


def _to_decline(entry: str) -> str:
    return "To end it: " + command_line("decline", request_id(entry), "--sign-with", "NAME.key")
