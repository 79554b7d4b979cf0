"""Undoing an entry, by booking the mirror of all that it posted."""

from collections.abc import Sequence
from typing import NamedTuple

from domain import events as ev
from domain.accounting.flows import FLOWS
from domain.booking import Booking, Decision, Draft, Subject, since_last_reversal
from domain.ids import DEALER, entry_id, id_key, label_key
from domain.problems import Refused, refusal
from domain.rules.corrections.resolving import KnownFinding, resolution_of
from domain.signoff import Signoff
from domain.steps import Blank, NextStep, step, words

# What two people must add to a correction that is suggested to them.
TWO_PEOPLE = {"reason": Blank("REASON"), "approved_by": Blank("NAME")}


class ReversalFacts(NamedTuple):
    subject: Subject
    history: Sequence[Booking]  # every booking of the entry
    first_open_day: str
    findings: Sequence[str] = ()  # the ids of the entry's own, unless they were withdrawn
    made_good_by: Sequence[str] = ()  # the adjustments that stand and made those findings good
    finding_made_good: KnownFinding | None = None  # if the entry is such an adjustment itself
    write_off: str | None = None  # the entry that wrote this marker off, if it stands


def reversal_step(entry: str) -> NextStep:
    return step("reverse", entry=entry, **TWO_PEOPLE)


def entry_spellings(name: str) -> tuple[str, str]:
    """An id may be copied from a report, or be typed with a ref as its slip shows it."""
    kind, _, label = name.strip().partition("/")
    return id_key(name), entry_id(id_key(kind), label_key(label))


def nothing_to_reverse(name: str) -> Refused:
    kind, _, label = name.strip().partition("/")
    if id_key(kind) == "close":
        remedy = "Correct the day's entries, as prior-period items. Or run: "
        reopen = step("reopen-day", label, **TWO_PEOPLE)
        return refusal("a close cannot be undone by reverse", words(remedy, reopen))
    return refusal(
        f"there is no entry {name} that can be reversed",
        words("List the entries and their ids with: ", step("entries", day=Blank("DAY"))),
    )


def decide_reversal(facts: ReversalFacts, signoff: Signoff) -> Decision:
    subject, standing = facts.subject, since_last_reversal(facts.history)
    entry = subject.entry
    if not any(
        isinstance(past.heading, ev.EntryBooked) or _is_acceptance(past) for past in standing
    ):
        return Decision(f"{entry} is already reversed.", entry)
    if _is_a_retry(facts.history, signoff) and not getattr(standing[0].heading, "rebooked", None):
        # A retry must not undo the corrected entry that has been imported since.
        warning = (
            "it was corrected since, and the correction stands. To reverse that, give a new reason"
        )
        return Decision(f"{entry} was already reversed for this reason.", entry, (), [warning])
    _refuse_what_must_stand(facts, standing[0])

    withdrawn = [ev.FindingWithdrawn(id=finding) for finding in sorted(facts.findings)]
    drafts = [Draft(subject, [*_mirror_of(standing), *withdrawn], ev.EntryReversed)]
    if (finding := facts.finding_made_good) and finding.status == "resolved":
        drafts.append(resolution_of(finding.hand, [finding.raised]))  # which opens it again
    warnings = [
        words(f"{adjustment} made this hand good, and still stands.")
        + words(" If the corrected hand includes it: ", reversal_step(adjustment))
        for adjustment in facts.made_good_by
    ]
    is_late = subject.day < facts.first_open_day
    late = f" as a prior-period item on {facts.first_open_day}" if is_late else ""
    return Decision(f"Reversed {entry}{late}.", entry, drafts, warnings)


def _is_acceptance(booking: Booking) -> bool:
    return booking.heading.kind == "acceptance"


def _is_a_retry(history: Sequence[Booking], signoff: Signoff) -> bool:
    headings = (past.heading for past in history)
    return any(isinstance(each, ev.EntryReversed) and signoff.is_on(each) for each in headings)


def _refuse_what_must_stand(facts: ReversalFacts, booked: Booking) -> None:
    subject, posted = facts.subject, booked.heading.posting_day
    if subject.kind == "count" and subject.day < facts.first_open_day:
        raise refusal(
            f"{subject.day} is closed, so its counts can no longer change",
            "Record any chips that were found or lost since as an adjustment.",
        )
    if _is_acceptance(booked) and posted < facts.first_open_day:
        raise refusal(
            f"this acceptance was signed for with the close of {posted}",
            words("To take it back, first run: ", step("reopen-day", posted, **TWO_PEOPLE)),
        )
    # Without its marker, a write-off would pass for a payment on the player's other markers.
    if facts.write_off:
        remedy = words("Reverse that first: ", reversal_step(facts.write_off))
        raise refusal(f"{subject.entry} has been written off", remedy)


def _mirror_of(standing: Sequence[Booking]) -> list[ev.Event]:
    # What closed counts absorbed is left out. The journal works that out afresh, since more days
    # may have closed.
    transfers = (move for booking in standing for move in booking.transfers)
    own = (move for move in transfers if not FLOWS[move.flow].is_from_closing)
    events = ev.mirrors(own, ev.PostingReversed)
    for event in standing[0].events:
        if isinstance(event, ev.HandRuled):
            players = (verdict.player for verdict in event.verdicts if verdict.player != DEALER)
            events.append(ev.HandReversed(players=tuple(players)))
    return events
