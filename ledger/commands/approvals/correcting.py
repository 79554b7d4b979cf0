"""The one way in for every correction: booked at once, or asked for where there are staff."""

import json
from typing import Any

from domain.problems import refusal
from domain.signoff import sign_off
from domain.steps import parameter, words
from ledger.commands.approvals.asking import ask
from ledger.commands.approvals.corrections import CORRECTIONS
from ledger.commands.approvals.signatures import bookings_between
from ledger.commands.house.staffing import refuse_if_staffed, staff_now
from ledger.commands.writing.writer import open_writer
from ledger.results import Outcome
from ledger.session import Session


def correct(
    session: Session,
    name: str,
    reason: str | None,
    approved_by: str | None,
    arguments: dict[str, Any],
) -> Outcome:
    correction, approver = CORRECTIONS[name], parameter("approved_by")
    arguments = json.loads(json.dumps(arguments))  # as a request would give them back
    if correction.needs_reason and reason is None:
        reason = ""
    if session.sign_with:
        if approved_by is not None:
            session.notify(words(approver, " is not recorded: the approver is whoever signs"))
        return ask(session, name, sign_off(session.by, reason, None).reason, arguments)
    with open_writer(session) as writer:
        refuse_if_staffed(staff_now(writer.journal.log))
        if correction.needs_approver and approved_by is None:
            raise refusal(words(approver, " is missing"), "Give it the name of a second person.")
        signoff = sign_off(session.by, reason, approved_by)
        log, before = writer.journal.log, writer.journal.log.position
        done = correction.book(writer, signoff=signoff, **arguments)
        if session.watch:
            session.watch(writer, None, done[0], list(bookings_between(log, before, log.position)))
    return writer.outcome(*done)
