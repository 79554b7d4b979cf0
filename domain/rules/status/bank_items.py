"""What the bank statement and the books disagree about.

A slip or a line has seven days of statement in which to find its match. A tie is listed at once.
Once a house has imported a statement, every later month needs one.
A statement usually comes after its days have closed, so the row for a closed day holds the first
open day instead, as a late entry's does. No figure of a closed day changes.
"""

from collections.abc import Iterable, Iterator, Sequence

from domain.calendar import Period, add_days, days_between, month_end, months_before
from domain.ids import label_key
from domain.money import dollars
from domain.rules.bank.bridge import Break
from domain.rules.bank.matching import DAYS_BY_AMOUNT, Matching, refs_of
from domain.rules.bank.records import BankLine, BankSlip, Statement
from domain.rules.status.rows import StatusRow, row_id

_DAYS_TO_SEND_A_STATEMENT = 15
_MOST_SLIPS_NAMED = 4
_CORRECT_THE_SLIP = "if the slip is wrong, reverse it and import the right one"


def tie_id(line: BankLine) -> str:
    return row_id("Q", line.day, "tie", line.entry)


def unmatched_id(item: BankLine | BankSlip) -> str:
    return row_id("Q", item.day, item.entry, item.cents)


def bank_items(matching: Matching, covered: Period) -> Iterator[StatusRow]:
    due_by = add_days(covered.last, -DAYS_BY_AMOUNT)
    tied = {slip for slips in matching.ties.values() for slip in slips}
    lines = [line for line in matching.lines if line not in matching.ties]
    slips = [slip for slip in matching.slips if slip not in tied and slip.day >= covered.first]
    yield from (_tie(line, choices) for line, choices in matching.ties.items())
    by_ref = {ref: line for line in lines for ref in refs_of(line)}
    for slip in slips:
        if slip.day <= due_by:
            yield _missing_at_bank(slip, by_ref.get(label_key(slip.ref or "")), covered.last)
    slips_by_ref = {label_key(slip.ref): slip for slip in slips if slip.ref}
    for line in lines:
        if line.day <= due_by:
            named = (slips_by_ref[ref] for ref in sorted(refs_of(line) & slips_by_ref.keys()))
            yield _not_in_books(line, next(named, None))


def balance_breaks(breaks: Iterable[Break]) -> Iterator[StatusRow]:
    for earlier, later, cents in breaks:
        yield StatusRow(
            row_id("Q", later.first, later.entry, cents),
            later.first,
            None,
            cents,
            f"the statement from {later.first} opens with {dollars(abs(cents)):,}"
            f" {'more' if cents > 0 else 'less'} than the lines since {earlier.first} lead to",
            "import any statement that is missing between them. If this one is of another"
            f" account, reverse {later.entry}",
        )


def missing_statements(statements: Sequence[Statement], today: str) -> Iterator[StatusRow]:
    """A row on the last day of each month that no statement reaches, once one is overdue."""
    reached = {month for each in statements for month in months_before(each.first, each.last)}
    reached.update(each.last[:7] for each in statements)
    first = min(each.first for each in statements)
    for month in months_before(first, add_days(today, -_DAYS_TO_SEND_A_STATEMENT)):
        if month not in reached:
            day = month_end(month)
            detail = f"no bank statement has been imported for {month}"
            advice = "import it, or accept this row if there is none"
            yield StatusRow(row_id("Q", day, "no statement"), day, None, None, detail, advice)


def _told(line: BankLine) -> str:
    named = ", ".join(filter(None, (line.description, line.ref and f"ref {line.ref}")))
    return f"{line.entry} ({named})" if named else line.entry


def _tie(line: BankLine, slips: list[BankSlip]) -> StatusRow:
    named = [f"{slip.entry} of {slip.day}" for slip in slips[:_MOST_SLIPS_NAMED]]
    if len(slips) > _MOST_SLIPS_NAMED:
        named.append(f"{len(slips) - _MOST_SLIPS_NAMED} more")
    rival = ", but so could another line" if len(slips) == 1 else ""
    detail = f"{_told(line)} could be {' or '.join(named)}{rival}"
    advice = f"accept this row to pair the line with {'that slip' if rival else 'the oldest one'}"
    return StatusRow(tie_id(line), line.day, None, line.cents, detail, advice)


def _missing_at_bank(slip: BankSlip, same_ref: BankLine | None, last: str) -> StatusRow:
    detail = f"{slip.entry} is not on the bank statement after {days_between(slip.day, last)} days"
    advice = "ask the bank, and check that no statement is missing"
    if same_ref and (same_ref.cents > 0) == (slip.cents > 0):
        detail += f". On {same_ref.day} the bank has this ref for {dollars(same_ref.cents):,}"
        advice = _CORRECT_THE_SLIP
    elif slip.cents < 0:
        advice = "if this is a check that has not been cashed yet, accept this row"
    return StatusRow(unmatched_id(slip), slip.day, None, slip.cents, detail, advice)


def _not_in_books(line: BankLine, same_ref: BankSlip | None) -> StatusRow:
    detail = f"no slip matches {_told(line)}"
    usual = ", such as a returned-check, or a paid-out by check for a fee" * (line.cents < 0)
    advice = f"import its slip{usual}. If the money is not the cage's, accept this row"
    if same_ref and (same_ref.cents > 0) == (line.cents > 0):
        detail += f". The books have {same_ref.entry} for {dollars(same_ref.cents):,}"
        advice = _CORRECT_THE_SLIP
    return StatusRow(unmatched_id(line), line.day, None, line.cents, detail, advice)
