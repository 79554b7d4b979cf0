"""Loads the facts by which corrections are judged."""

from collections.abc import Iterable

from domain import events as ev
from domain.booking import History, Subject, since_last_reversal
from domain.rules.corrections.adjusting import EarlierVersions
from domain.rules.corrections.resolving import KnownFinding
from domain.rules.corrections.reversing import ReversalFacts, entry_spellings
from domain.rules.credit import DEBT_KINDS, write_off_entry
from projections.models.acceptances import ACCEPTANCE
from projections.models.findings import StoredFinding, findings_of
from projections.models.queries import corrections as queries
from projections.models.register import look_up, subject_of
from projections.store.database import Database


def known_finding(db: Database, history: History, stored: StoredFinding) -> KnownFinding:
    raised = {name: getattr(stored, name) for name in ev.FindingRaised.__struct_fields__}
    hand, bookings = subject_of(db, stored.entry), since_last_reversal(history(stored.entry))
    return KnownFinding(ev.FindingRaised(**raised), stored.status, hand, bookings, stored.cost)


def known_findings(db: Database, history: History, ids: Iterable[str]) -> dict[str, KnownFinding]:
    """Ids that the ledger does not have are left out."""
    stored = filter(None, (queries.finding_with_id(db, finding_id) for finding_id in ids))
    return {finding.id: known_finding(db, history, finding) for finding in stored}


def payments_for(
    db: Database, history: History, table: str, finding_ids: Iterable[str]
) -> dict[str, ev.HandMadeGood]:
    """The adjustments that made these findings good and still stand, by entry."""
    wanted = set(finding_ids)
    entries = queries.standing_adjustments_at(db, table) if wanted else ()
    moves = {entry: since_last_reversal(history(entry))[0].events[0] for entry in entries}
    return {
        entry: move
        for entry, move in moves.items()
        if isinstance(move, ev.HandMadeGood) and move.finding in wanted
    }


def earlier_versions(db: Database, entry: str) -> EarlierVersions:
    known = look_up(db, [entry]).get(entry)
    standing = known.fingerprint if known and known.status != "reversed" else None
    return EarlierVersions(standing, queries.fingerprints_of(db, entry))


def reversal_facts(
    db: Database, history: History, name: str, first_open_day: str
) -> ReversalFacts | None:
    """None if no entry that can be reversed has this name."""
    subject = _subject_named(db, history, name)
    if subject is None:
        return None
    bookings, findings = history(subject.entry), findings_of(db, subject.entry)
    moves = (event for past in since_last_reversal(bookings)[:1] for event in past.events[:1])
    made_good = (move.finding for move in moves if isinstance(move, ev.HandMadeGood))
    write_offs = look_up(db, [write_off_entry(subject.entry)] if subject.kind in DEBT_KINDS else [])
    return ReversalFacts(
        subject,
        bookings,
        first_open_day,
        [finding.id for finding in findings if finding.status != "withdrawn"],
        list(payments_for(db, history, subject.table or "", (finding.id for finding in findings))),
        next(iter(known_findings(db, history, made_good).values()), None),
        next((entry for entry, found in write_offs.items() if found.status != "reversed"), None),
    )


def _subject_named(db: Database, history: History, name: str) -> Subject | None:
    copied, typed = entry_spellings(name)
    if typed.startswith(f"{ACCEPTANCE}/") and (bookings := history(typed)):
        first = bookings[0].heading
        return Subject(typed, ACCEPTANCE, first.day, first.table)
    found = look_up(db, [copied, typed])
    return next((found[entry].subject for entry in (copied, typed) if entry in found), None)
