"""Booking a bank statement. The rules are in domain/rules/bank/booking.py."""

from pathlib import Path

from domain.calendar import Period
from domain.money import dollars
from domain.rules.bank.booking import BookedBefore, decide_statement
from domain.signoff import Signoff
from domain.steps import parameter, words
from ledger.commands.writing.writer import open_writer
from ledger.reading import ReadOptions
from ledger.reading.bank.statement import read_statement
from ledger.results import StatementResult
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
) -> StatementResult:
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
    told: list[str] = [words(f"{file.source.name}: ", notice) for notice in notices]
    if count := decision.stay_reversed:
        remark = f"{count} of the duplicates had been reversed; only "
        told.append(words(remark, parameter("rebook"), " brings a reversed line back"))
    amounts = [line.amount for _, line in file.lines]
    return StatementResult(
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
