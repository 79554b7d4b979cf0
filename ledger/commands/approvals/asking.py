"""Asking for a correction: try it, roll it back, and sign a digest of what it would book."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import structs

from domain import events as ev
from domain.calendar import BEGINNING
from domain.house.staff import request_entry, request_id
from domain.problems import Refused
from domain.rules.approvals import (
    Asked,
    approval_step,
    holder_of,
    signers_for,
    with_rows_to_come,
    without_rows_gone,
)
from domain.steps import with_keys, words
from ledger.commands.approvals.effects import effects_of
from ledger.commands.approvals.signatures import figures_of
from ledger.commands.approvals.steps import UNKNOWN_APPROVER, Asker, book, look_up, sign
from ledger.commands.approvals.waiting_first import after_earlier_requests, rows_around
from ledger.commands.house.staffing import staff_now
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.writer import open_writer
from ledger.results import Outcome
from ledger.session import Session
from projections.models.queries.corrections import undeclined_requests
from projections.models.requests import requests_made


class _Tried(NamedTuple):
    outcome: Outcome
    figures: str
    day: str | None  # the first that it would be posted on
    follows: list[str]  # the ids of the waiting requests that were booked before it


def ask(session: Session, action: str, reason: str | None, arguments: dict[str, Any]) -> Outcome:
    """Store a signed request, unless there is nothing to book or the same one is waiting."""
    key = session.signing_key()
    wanted = ev.RequestMade(
        action=action, arguments=arguments, reason=reason, summary="", figures=""
    )
    with session.writing() as head:
        session, journal = session._replace(inside=head), Journal(session.db, head, session.by)
        signers = signers_for(wanted, staff_now(journal.log))
        journal.by = holder_of(key.public.line, signers, str(key.path))
        if action == "accept-clock":
            journal.clock.set_aside()
        if wanted.arguments.get("accept"):
            wanted, notes = without_rows_gone(wanted, rows_around(session, wanted))
            for note in notes:
                session.notify(note)
        waiting, approver = _same_before(journal, wanted)
        if waiting:
            with suppress(Refused):
                tried = _try(session, wanted, Asker.of(waiting), approver)
                if tried.figures == waiting.request.figures:
                    return _waiting(waiting.booking.entry, tried, "was already waiting", 0)
        try:
            tried = _try(session, wanted, Asker(journal.by, journal.recorded_at), approver)
        except Refused as error:
            raise with_rows_to_come(error, rows_around(session, wanted)) from None
        if not tried.outcome.events:
            return tried.outcome
        entry = request_entry(requests_made(session.db) + 1)
        if waiting:
            why = f"replaced by {request_id(entry)}, since the figures had changed"
            sign(journal, key, waiting.booking.entry, ev.RequestDeclined(reason=why))
        request = structs.replace(wanted, summary=str(tried.outcome.summary), figures=tried.figures)
        sign(journal, key, entry, request, tried.day)
        journal.finish()
    return _waiting(entry, tried, "is waiting", journal.events_added)


def _try(session: Session, request: ev.RequestMade, asker: Asker, approver: str) -> _Tried:
    """Book the request after any that it must follow, and undo all of that."""
    with (
        after_earlier_requests(session, request, approver) as (later, follows),
        open_writer(later) as writer,
    ):
        summary, entry, bookings = book(writer, request, asker, approver)
        figures = figures_of(writer.journal.log, bookings)
        effects = tuple(effects_of(writer.journal, bookings))
        if session.watch:
            session.watch(writer, None, summary, bookings)
    days = {booking.heading.posting_day for booking in bookings} - {BEGINNING}
    outcome = replace(writer.outcome(summary, entry), effects=effects)
    return _Tried(outcome, figures, min(days, default=None), follows)


def _same_before(journal: Journal, wanted: ev.RequestMade) -> tuple[Asked | None, str]:
    """This person's same request if it is waiting, and who approved it if it has been booked.

    A correction knows a retry by its reason and its approver, so it is tried with that approver.
    """
    for row in undeclined_requests(journal.db, wanted.action, journal.by, wanted.reason):
        made = journal.log.booking_at(row.position).events[0]
        if isinstance(made, ev.RequestMade) and made.arguments == wanted.arguments:
            asked, decision = look_up(journal.log, row.id)
            return (None, decision.heading.by) if decision else (asked, UNKNOWN_APPROVER)
    return None, UNKNOWN_APPROVER


def _waiting(entry: str, tried: _Tried, state: str, events: int) -> Outcome:
    name, outcome = request_id(entry), tried.outcome
    summary = f"Request {name} {state} for approval. Nothing has been booked."
    effects = [*outcome.summary.split("\n"), *outcome.effects]
    if tried.follows:
        together = approval_step([*tried.follows, name])
        effects.append(words(f"It follows {', '.join(tried.follows)}. To approve all: ", together))
    warnings = tuple(map(with_keys, outcome.warnings))
    return Outcome(summary, entry, events, 0, warnings, request=name, effects=tuple(effects))
