"""The one way in for every correction."""

import json
from typing import Any

from ledger.booking.corrections import CORRECTIONS
from ledger.booking.writer import open_writer
from ledger.results import Outcome
from ledger.session import Session
from ledger.signoff import sign_off


def correct(
    session: Session,
    name: str,
    reason: str | None,
    approved_by: str | None,
    arguments: dict[str, Any],
) -> Outcome:
    correction = CORRECTIONS[name]
    arguments = json.loads(json.dumps(arguments))  # as a request would give them back
    if correction.needs_reason and reason is None:
        reason = ""
    if correction.needs_approver and approved_by is None:
        approved_by = ""
    signoff = sign_off(session.by, reason, approved_by)
    with open_writer(session) as writer:
        done = correction.book(writer, signoff=signoff, **arguments)
    return writer.outcome(*done)
