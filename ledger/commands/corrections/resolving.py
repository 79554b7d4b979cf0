"""Closing findings."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from domain import events as ev
from domain.booking import since_last_reversal
from domain.calendar import Period
from domain.ids import id_key
from domain.problems import Problem, ProblemList
from ledger.commands.writing.writer import Writer
from ledger.signoff import Signoff
from projections.models.findings import StoredFinding, findings_where
from projections.models.register import subject_of
from projections.reports.review.findings import select_findings


def resolve_named(writer: Writer, signoff: Signoff, ids: Sequence[str]) -> tuple[str, None]:
    problems = ProblemList()
    named = []
    for finding_id in dict.fromkeys(name.strip().upper() for name in ids):
        found = findings_where(writer.db, "id = ?", finding_id)
        named += found
        if not found:
            remedy = "Copy its id from: pitledger findings"
            problems.extend([Problem(f"there is no finding {finding_id}", remedy)])
        elif found[0].status == "withdrawn":
            remedy = "Leave it out: its cause has gone, and it needs nothing."
            problems.extend([Problem(f"finding {finding_id} was withdrawn", remedy)])
    problems.refuse_if_any()
    return _resolve(writer, named, signoff), None


def resolve_matching(
    writer: Writer, signoff: Signoff, first: str, last: str, **filters: Any
) -> tuple[str, None]:
    findings = select_findings(writer.books, Period(first, last), **filters)
    return _resolve(writer, findings, signoff), None


def require_fit_signers(
    writer: Writer, signoff: Signoff, findings: Sequence[StoredFinding]
) -> None:
    """Neither of the two people who resolve a finding may have dealt its hand."""
    problems = ProblemList()
    for finding in findings:
        hand, *_ = since_last_reversal(writer.journal.log.history(finding.entry))
        named = (getattr(event, "dealer", None) for event in (hand.heading, *hand.events))
        dealers = {id_key(dealer) for dealer in named if dealer}
        problems.extend(
            Problem(
                f"{name} dealt hand {finding.hand} at {finding.table_name} on {finding.day},"
                f" and so cannot sign for finding {finding.id}",
                "Have two other people resolve it.",
            )
            for name in (writer.journal.by, signoff.approved_by)
            if name and id_key(name) in dealers
        )
    problems.refuse_if_any()


def _resolve(writer: Writer, findings: Sequence[StoredFinding], signoff: Signoff) -> str:
    by_hand = attrgetter("entry")
    still_open = sorted((finding for finding in findings if finding.status == "open"), key=by_hand)
    require_fit_signers(writer, signoff, still_open)
    resolved = 0
    for entry, of_hand in groupby(still_open, key=by_hand):
        repeats = set(_resolved_before(writer, entry, signoff))
        ids = (finding.id for finding in of_hand if finding.id not in repeats)
        if events := [ev.FindingResolved(id=finding_id) for finding_id in ids]:
            subject = subject_of(writer.db, entry)
            writer.journal.append(ev.EntryAmended, subject, events, signoff, purpose="resolution")
            resolved += len(events)
    if resolved < len(still_open):
        writer.warnings.append(
            f"left {len(still_open) - resolved} open that changed after being resolved for this"
            " same reason; look at the new figures, and give a new reason"
        )
    if not resolved:
        return "Already resolved." if findings else "No open finding matches."
    return f"Resolved {resolved} finding{'s' * (resolved > 1)}."


def _resolved_before(writer: Writer, entry: str, signoff: Signoff) -> Iterator[str]:
    """A retry must not sign for figures that were restated after anyone looked."""
    for booking in since_last_reversal(writer.journal.log.history(entry)):
        if Signoff(booking.heading.reason, booking.heading.approved_by) == signoff:
            yield from (
                event.id for event in booking.events if isinstance(event, ev.FindingResolved)
            )
