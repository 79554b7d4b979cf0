"""Approving and declining requests. Several are decided together, or none is."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial

from domain import events as ev
from domain.problems import Refused, refusal
from domain.rules import approvals as rules
from domain.steps import joined, step, with_keys, words
from ledger.commands.approvals.effects import effects_of
from ledger.commands.approvals.signatures import figures_of
from ledger.commands.approvals.steps import (
    UNKNOWN_APPROVER,
    Asker,
    book,
    look_up,
    sign,
    waiting_before,
)
from ledger.commands.house.staffing import staff_now
from ledger.commands.writing.writer import Writer, open_writer
from ledger.files.keys import PrivateKey
from ledger.log.log import Log
from ledger.results import Outcome
from ledger.session import Session, Watch


def approve(session: Session, names: Sequence[str], *, dry_run: bool) -> Outcome:
    """With `dry_run` and no key, anyone may see what the requests would book."""
    key = None if dry_run and session.sign_with is None else session.signing_key()
    decide = partial(_approve, key, session.watch)
    return _decide(session, names, ev.RequestApproved, decide, keep=not dry_run)


def decline(session: Session, names: Sequence[str], reason: str | None) -> Outcome:
    decide = partial(_decline, session.signing_key(), reason)
    return _decide(session, names, ev.RequestDeclined, decide, keep=True)


def _decide(
    session: Session,
    names: Sequence[str],
    fate: type[ev.RequestStep],
    decide: Callable[[Writer, rules.Asked], Outcome],
    *,
    keep: bool,
) -> Outcome:
    if not names:
        raise refusal("no request was named", words("Copy its id from: ", step("requests")))
    outcomes = []
    with session.writing(keep=keep) as head:
        found = [look_up(Log(session.db, head), name) for name in names]
        requests = {asked.id: asked for asked, _ in found}
        decisions = {asked.id: decision for asked, decision in found}
        for asked in rules.in_turn(requests.values()):
            if decision := decisions[asked.id]:
                outcomes.append(Outcome(rules.already_decided(decision, fate)))
                continue
            # Each has a writer of its own, so that it sees all that followed from the one before.
            with open_writer(session._replace(inside=head)) as writer:
                told = decide(writer, asked)
            outcome = writer.outcome(told.summary, told.entry)
            outcomes.append(replace(outcome, effects=told.effects, asked=told.asked))
            head = writer.journal.head
    outcomes = [replace(each, warnings=tuple(map(with_keys, each.warnings))) for each in outcomes]
    return outcomes[0] if len(outcomes) == 1 else _together(outcomes)


def _approve(
    key: PrivateKey | None, watch: Watch | None, writer: Writer, asked: rules.Asked
) -> Outcome:
    journal, log, request = writer.journal, writer.journal.log, asked.request
    approver = UNKNOWN_APPROVER
    if key:
        approver = rules.decide_approver(asked, key.public.line, staff_now(log), str(key.path))
    first, to_go_first = log.position + 1, waiting_before(log, request)
    try:
        summary, entry, bookings = book(writer, request, Asker.of(asked), approver)
    except Refused as error:
        raise rules.cannot_be_booked(asked, error, to_go_first) from None
    if figures_of(log, bookings) != request.figures:
        raise rules.not_as_asked(asked, None if bookings else summary, to_go_first, writer.warnings)
    effects = tuple(effects_of(journal, bookings))
    if watch:
        watch(writer, asked.id, summary, bookings)
    journal.by = approver
    sign(journal, key, asked.booking.entry, ev.RequestApproved(first=first))
    return Outcome(summary, entry, effects=effects, asked=asked.in_words)


def _decline(key: PrivateKey, reason: str | None, writer: Writer, asked: rules.Asked) -> Outcome:
    journal = writer.journal
    in_force = staff_now(journal.log)
    journal.by = rules.decide_decliner(asked, key.public.line, in_force, str(key.path))
    sign(journal, key, asked.booking.entry, ev.RequestDeclined(reason=reason))
    return Outcome(f"Declined {asked.id}. Nothing was booked.")


def _together(outcomes: Sequence[Outcome]) -> Outcome:
    closed = tuple(day for each in outcomes for day in each.closed)
    return Outcome(
        joined("\n", (each.summary for each in outcomes)),
        events=sum(each.events for each in outcomes),
        restated=sum(each.restated for each in outcomes),
        warnings=tuple(warning for each in outcomes for warning in each.warnings),
        effects=tuple(effect for each in outcomes for effect in each.effects),
        asked="\n".join(each.asked for each in outcomes if each.asked) or None,
        closed=closed,
        over_short=sum((day.over_short for day in closed), Decimal()) if closed else None,
        each=tuple(outcomes),
    )
