"""The bank reconciliation."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from domain.accounting.holdings import BANK
from domain.calendar import FOREVER, Period, add_days
from domain.money import dollars
from domain.rules.bank import bridge as rules
from domain.rules.bank.bridge import MATCHED, Bridge, Standing
from domain.rules.bank.matching import DAYS_BY_REF
from domain.rules.bank.records import BankLine, days_covered
from domain.rules.status.bank_items import bank_items, unmatched_id
from domain.steps import Blank, step, words
from projections.books import Books
from projections.facts.bank import BankFacts, bank_facts, standing_statements
from projections.models.totals import account_change, up_to
from projections.report import Column, Option, Report, Value, money, tabulate

_COLUMNS = (
    Column("day", "day"),
    money("amount", totalled=False),
    Column("ref"),
    Column("state"),
    Column("cleared", "day"),
    Column("description", below=True),  # the bank's words, or else the slip's action
    Column("matched_by", minor=1),
    Column("entry", minor=1),
    Column("bank_entry", minor=1),
)
_BRIDGE_COLUMNS = (Column("line"), money("amount", totalled=False))
_BridgeOption = Annotated[bool, Option("Show only the bridge from the books to the bank, as rows.")]
_UnmatchedOption = Annotated[bool, Option("Leave out the matched items.")]


def bank_report(
    books: Books,
    period: Period,
    *,
    unmatched: _UnmatchedOption = False,
    bridge: _BridgeOption = False,
) -> Report:
    """Match the books to the bank statement, line by line.

    Each state is as the period ended. Money that left the bank is negative. Older slips and lines
    are listed for as long as they are unmatched.
    """
    db, last = books.db, period.last
    statements = standing_statements(db)
    covered = days_covered(statements)
    first = min(period.first, add_days(covered.first, -DAYS_BY_REF)) if covered else period.first
    facts = bank_facts(db, first)
    items = list(rules.standings(facts.matching, facts.slips, statements, last))
    lines: list[tuple[str, int | None]] = []
    if covered and covered.first <= last:
        in_books = account_change(db, BANK, up_to(last))
        figures = rules.bridge(in_books, items, facts.lines, statements, last)
        lines = list(_bridge_lines(figures, covered, last))
        notes = list(_verdict(figures, facts, covered, last))
    else:
        command = step("import-statement", Blank("FILE"))
        notes = [words("No statement covers these days, so nothing is checked. Run: ", command)]
    if bridge:
        return tabulate(f"Bridge to the bank, {period}", _BRIDGE_COLUMNS, lines, notes)
    listed = [item for item in items if _is_listed(item, period, facts)]
    listed = [item for item in listed if not (unmatched and item.state == MATCHED)]
    listed.sort(key=lambda item: (item.day, item.slip or (), item.line or ()))
    told = [f"{name}: {dollars(cents):,}" for name, cents in lines if cents is not None]
    rows = (_row(item, facts) for item in listed)
    return tabulate(f"Bank reconciliation, {period}", _COLUMNS, rows, [*told, *notes])


def _is_listed(item: Standing, period: Period, facts: BankFacts) -> bool:
    """An older line that was accepted as not the cage's stays in the bridge, and is not listed."""
    if item.line and not item.slip and item.day < period.first:
        return unmatched_id(item.line) not in facts.accepted_ids
    return rules.is_listed(item, period)


def _row(item: Standing, facts: BankFacts) -> Sequence[Value]:
    slip, line = item.slip, item.line
    return (
        item.day,
        item.cents,
        (slip.ref if slip else None) or (line.ref if line else None),
        item.state,
        item.cleared,
        (line.description if line else None) or (slip.action if slip else None),
        item.by or _why_unmatched(line, facts),
        slip.entry if slip else None,
        line.entry if line else None,
    )


def _why_unmatched(line: BankLine | None, facts: BankFacts) -> str | None:
    return "nothing: a tie" if line in facts.matching.ties else None


def _bridge_lines(bridge: Bridge, covered: Period, last: str) -> Iterator[tuple[str, int | None]]:
    yield "Balance in the books", bridge.in_books
    if bridge.unchecked:
        yield f"Slips from before {covered.first}, taken out", bridge.unchecked
    yield f"In the bank before {covered.first}", bridge.brought_forward
    yield "Deposits in transit", bridge.in_transit
    yield "Payments outstanding", bridge.outstanding
    yield "Lines not in the books", bridge.not_in_books
    if bridge.at_bank is None:
        yield "Sum of the statements' lines", bridge.expected
    else:
        yield "Balance that the bank should show", bridge.expected
    yield f"Balance at the bank on {min(last, covered.last)}", bridge.at_bank
    yield "Unexplained", bridge.unexplained


def _verdict(bridge: Bridge, facts: BankFacts, covered: Period, last: str) -> Iterator[str]:
    if bridge.at_bank is None:
        yield "No statement gave a balance, so a missing line or statement would not show."
    elif bridge.unexplained:
        yield "The bridge does not tie. A statement is missing, or a true line was reversed."
    if covered.last < last < FOREVER:
        yield f"The statements end on {covered.last}, so later slips are not checked yet."
    rows = (row for row in bank_items(facts.matching, covered) if row.day <= last)
    if waiting := sum(row.id not in facts.accepted_ids for row in rows):
        told = "1 item needs" if waiting == 1 else f"{waiting:,} items need"
        yield words(f"{told} a person. See: ", step("status"))
