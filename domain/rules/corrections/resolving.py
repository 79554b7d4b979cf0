"""Resolving findings: two people close one, and give their reason."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking, Decision, Draft, Subject
from domain.ids import id_key
from domain.problems import Problem, ProblemList
from domain.signoff import Signoff
from domain.steps import step, words


class KnownFinding(NamedTuple):
    """A finding in the ledger, with the hand that it is about."""

    raised: ev.FindingRaised  # as it now reads
    status: str  # open, resolved or withdrawn
    hand: Subject
    bookings: Sequence[Booking] = ()  # of the version of the hand that stands
    cost: int | None = None  # what the house lost, or if negative gained; None if not about that


def no_such_finding(name: str) -> Problem:
    return Problem(f"there is no finding {name}", words("Copy its id from: ", step("findings")))


def findings_named(names: Sequence[str], known: Mapping[str, KnownFinding]) -> list[KnownFinding]:
    problems = ProblemList()
    for name in names:
        if name not in known:
            problems.extend([no_such_finding(name)])
        elif known[name].status == "withdrawn":
            remedy = "Leave it out: its cause has gone, and it needs nothing."
            problems.extend([Problem(f"finding {name} was withdrawn", remedy)])
    problems.refuse_if_any()
    return [known[name] for name in names]


def decide_resolution(findings: Sequence[KnownFinding], by: str, signoff: Signoff) -> Decision:
    still_open = [finding for finding in findings if finding.status == "open"]
    still_open.sort(key=lambda finding: finding.hand.entry)
    problems = ProblemList()
    for finding in still_open:
        problems.extend(_dealers_among([by, signoff.approved_by], finding))
    problems.refuse_if_any()

    due = [finding for finding in still_open if not _is_a_retry(finding, signoff)]
    drafts = [
        resolution_of(hand, [ev.FindingResolved(id=finding.raised.id) for finding in of_hand])
        for hand, of_hand in groupby(due, key=lambda finding: finding.hand)
    ]
    warnings = []
    if left := len(still_open) - len(due):
        warnings.append(
            f"left {left} open that changed after being resolved for this same reason;"
            " look at the new figures, and give a new reason"
        )
    if not due:
        summary = "Already resolved." if findings else "No open finding matches."
    else:
        summary = f"Resolved {len(due)} finding{'s' * (len(due) > 1)}."
    return Decision(summary, None, drafts, warnings)


def resolution_of(hand: Subject, events: Sequence[ev.Event]) -> Draft:
    return Draft(hand, events, ev.EntryAmended, {"purpose": "resolution"})


def _dealers_among(signers: Sequence[str | None], finding: KnownFinding) -> Iterator[Problem]:
    """Nobody signs for a finding in a hand that they dealt."""
    rows = (row for first in finding.bookings[:1] for row in (first.heading, *first.events))
    dealers = {id_key(dealer) for row in rows if (dealer := getattr(row, "dealer", None))}
    hand = finding.hand
    for name in signers:
        if name and id_key(name) in dealers:
            yield Problem(
                f"{name} dealt hand {hand.label} at {hand.table} on {hand.day},"
                f" and so cannot sign for finding {finding.raised.id}",
                "Have two other people resolve it.",
            )


def _is_a_retry(finding: KnownFinding, signoff: Signoff) -> bool:
    """A retry must not sign for figures that were restated after anyone looked at them."""
    resolved = ev.FindingResolved(id=finding.raised.id)
    return any(signoff.is_on(past.heading) and resolved in past.events for past in finding.bookings)
