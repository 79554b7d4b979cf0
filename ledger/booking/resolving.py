"""Closing findings."""

from collections.abc import Sequence
from itertools import groupby

from domain import events as ev
from domain.problems import Problem, ProblemList
from ledger.booking.desk import Desk
from ledger.booking.signoff import Signoff
from projections.findings import StoredFinding, findings_where
from projections.register import subject_of


def findings_named(desk: Desk, ids: Sequence[str]) -> list[StoredFinding]:
    problems = ProblemList()
    named = []
    for finding_id in dict.fromkeys(name.strip().upper() for name in ids):
        found = findings_where(desk.db, "id = ?", finding_id)
        named += found
        if not found:
            remedy = "Copy its id from: pitledger findings"
            problems.extend([Problem(f"there is no finding {finding_id}", remedy)])
        elif found[0].status == "withdrawn":
            remedy = "Leave it out: its cause has gone, and it needs nothing."
            problems.extend([Problem(f"finding {finding_id} was withdrawn", remedy)])
    problems.refuse_if_any()
    return named


def resolve(desk: Desk, findings: Sequence[StoredFinding], signoff: Signoff) -> str:
    still_open = sorted((it for it in findings if it.status == "open"), key=lambda it: it.entry)
    for entry, of_hand in groupby(still_open, key=lambda it: it.entry):
        events = [ev.FindingResolved(id=finding.id) for finding in of_hand]
        subject = subject_of(desk.db, entry)
        desk.journal.append(ev.EntryAmended, subject, events, signoff, purpose="resolution")
    if not still_open:
        return "Already resolved." if findings else "No open finding matches."
    return f"Resolved {len(still_open)} finding{'s' * (len(still_open) > 1)}."
