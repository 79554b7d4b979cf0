"""Booking a bank statement. The rules are in domain/rules/bank/booking.py."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from domain.booking import Draft
from domain.calendar import Period
from domain.money import dollars
from domain.rules.bank.booking import BookedBefore, decide_statement
from domain.rules.status.left_out import InputSeen
from domain.signoff import Signoff
from domain.steps import parameter, words
from ledger.commands.importing.left_out import note_taken_in
from ledger.commands.writing.writer import open_writer
from ledger.reading import ReadOptions
from ledger.reading.bank.statement import read_statement
from ledger.results import Outcome, StatementResult
from ledger.session import Session
from projections.models.bank import all_statements, lines_in


def import_statement(
    session: Session,
    path: Path,
    options: ReadOptions,
    signoff: Signoff,
    *,
    dry_run: bool,
    rebook: bool,
    bring_back: Callable[[Sequence[Draft]], Outcome],
) -> StatementResult:
    """`bring_back` has two people undo the reversal of some lines, before any new one is booked."""
    if dry_run or not rebook:
        return _import(session, path, options, signoff, dry_run=dry_run, rebook=rebook)[0]
    whole, drafts = _import(session, path, options, signoff, dry_run=True, rebook=True)
    events = 0
    if reversed_lines := [draft for draft in drafts if draft.details["rebooked"]]:
        outcome = bring_back(reversed_lines)
        if outcome.request:
            return replace(
                whole, lines=0, events=outcome.events, dry_run=False, request=outcome.request
            )
        events = outcome.events
    new, _ = _import(session, path, options, signoff, dry_run=False, rebook=False)
    return replace(whole, events=events + new.events, dry_run=False)


def _import(
    session: Session,
    path: Path,
    options: ReadOptions,
    signoff: Signoff,
    *,
    dry_run: bool,
    rebook: bool,
) -> tuple[StatementResult, list[Draft]]:
    with open_writer(session, keep=not dry_run) as writer:
        journal = writer.journal
        today = journal.now.astimezone(writer.house.casino.calendar.zone).date().isoformat()
        file, notices = read_statement(path, writer.house, options, today)
        summary = file.summary
        lines = lines_in(writer.db, Period(summary.first, summary.last))
        statements = all_statements(writer.db)
        before = BookedBefore(
            [row.line for row in lines],
            [row.statement for row in statements],
            frozenset(
                row.entry for rows in (lines, statements) for row in rows if row.status != "live"
            ),
            journal.first_open_day,
            today,
        )
        decision = decide_statement(file, before, rebook=rebook)
        for draft in decision.drafts:
            journal.book(draft, signoff)
        # Its last day is given, so that next month's statement, under the same name, is not taken
        # for a mended copy of this month's.
        note_taken_in(writer, [InputSeen(file.source.name, file.source.sha256 or "", summary.last)])
    told: list[str] = [words(f"{file.source.name}: ", notice) for notice in notices]
    if count := decision.stay_reversed:
        remark = f"{count} of the duplicates had been reversed; only "
        told.append(words(remark, parameter("rebook"), " brings a reversed line back"))
    amounts = [line.amount for _, line in file.lines]
    result = StatementResult(
        lines=decision.lines,
        duplicates=decision.duplicates,
        events=journal.events_added,
        first_day=summary.first,
        last_day=summary.last,
        money_in=dollars(sum(cents for cents in amounts if cents > 0)),
        money_out=dollars(-sum(cents for cents in amounts if cents < 0)),
        opening=None if summary.opening is None else dollars(summary.opening),
        closing=None if summary.closing is None else dollars(summary.closing),
        notices=tuple(told),
        dry_run=dry_run,
    )
    return result, decision.drafts
