"""Booking a statement so that each of its lines is in the ledger once, however statements overlap.

Banks number no lines, and word the same line differently from one download to the next. So a line
is known by its date and its amount. Each booked line answers for one line of a file: two deposits
of 500 on one day are two lines. Only different references prove that such lines are not the same.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from domain import events as ev
from domain.booking import Draft, Subject
from domain.entries.entries import Source
from domain.ids import entry_id, label_key
from domain.money import dollars
from domain.problems import Problem, Refused
from domain.rules.bank.records import BankLine, Statement
from domain.steps import parameter, words


class StatementFile(NamedTuple):
    source: Source
    summary: ev.BankStatementRead
    lines: Sequence[tuple[int, ev.BankLineRead]]  # each with its line number in the file


class BookedBefore(NamedTuple):
    """What the ledger has for the statement's days, reversed or not."""

    lines: Sequence[BankLine]
    statements: Sequence[Statement]
    reversed: frozenset[str]  # the ids of those that are reversed
    first_open_day: str
    today: str


class StatementDecision(NamedTuple):
    drafts: list[Draft]
    lines: int  # how many are booked
    duplicates: int
    stay_reversed: int  # of the duplicates


def decide_statement(
    file: StatementFile, before: BookedBefore, *, rebook: bool
) -> StatementDecision:
    _refuse_future_lines(file, before.today)

    def draft(entry: str, kind: str, day: str, event: ev.Event, line: int | None) -> Draft:
        source = {"file": file.source.name, "file_sha256": file.source.sha256, "line": line}
        subject = Subject(entry, kind, max(day, before.first_open_day))
        rebooked = entry in before.reversed or None
        return Draft(subject, [event], details={**source, "rebooked": rebooked})

    known = {record.entry for records in (before.lines, before.statements) for record in records}
    skipped = known - before.reversed if rebook else known
    named = list(_named_lines(file.lines, before))
    drafts = [
        draft(entry, ev.BANK_LINE, line.date, line, number)
        for entry, number, line in named
        if entry not in skipped
    ]
    booked = len(drafts)
    stay_reversed = 0 if rebook else sum(entry in before.reversed for entry, _, _ in named)
    if (entry := _statement_id(file.summary, before.statements)) not in skipped:
        drafts.append(draft(entry, ev.BANK_STATEMENT, file.summary.last, file.summary, None))
    return StatementDecision(drafts, booked, len(named) - booked, stay_reversed)


def _refuse_future_lines(file: StatementFile, today: str) -> None:
    for number, line in file.lines:
        if line.date > today:
            remedy = words("Correct the date, or give the right ", parameter("date_order"), ".")
            raise Refused(
                Problem(f"{line.date} has not come yet", remedy, file.source.name, number)
            )


def _named_lines(
    lines: Iterable[tuple[int, ev.BankLineRead]], before: BookedBefore
) -> Iterator[tuple[str, int, ev.BankLineRead]]:
    """Each line with its id: that of the booked line which it repeats, or else a new one."""
    booked: dict[tuple[str, int], list[BankLine]] = defaultdict(list)
    for old in sorted(before.lines, key=lambda old: (old.entry in before.reversed, old.entry)):
        booked[old.day, old.cents].append(old)
    alike: dict[tuple[str, int], list[tuple[int, ev.BankLineRead]]] = defaultdict(list)
    # Sorted, so that a file with its newest line first gives the same ids.
    for number, line in sorted(lines, key=lambda pair: (pair[1].ref or "", pair[1].description)):
        alike[line.date, line.amount].append((number, line))
    for day, cents in sorted(alike):
        free, waiting = booked[day, cents], alike[day, cents]
        taken = len(free)
        for is_same in (_has_same_ref, _has_same_words, _lacks_a_ref):
            unknown = []
            for number, line in waiting:
                if repeated := next((old for old in free if is_same(old, line)), None):
                    free.remove(repeated)
                    yield repeated.entry, number, line
                else:
                    unknown.append((number, line))
            waiting = unknown
        for serial, (number, line) in enumerate(waiting, taken + 1):
            yield entry_id(ev.BANK_LINE, day, str(dollars(cents)), str(serial)), number, line


def _has_same_ref(old: BankLine, new: ev.BankLineRead) -> bool:
    return bool(old.ref and new.ref and label_key(old.ref) == label_key(new.ref))


def _has_same_words(old: BankLine, new: ev.BankLineRead) -> bool:
    return _lacks_a_ref(old, new) and old.description == new.description


def _lacks_a_ref(old: BankLine, new: ev.BankLineRead) -> bool:
    return not (old.ref and new.ref)


def _statement_id(new: ev.BankStatementRead, booked: Sequence[Statement]) -> str:
    same_days = [old for old in booked if (old.first, old.last) == (new.first, new.last)]
    for old in same_days:
        if old[3:] == (new.opening, new.closing, new.states_period):
            return old.entry
    return entry_id(ev.BANK_STATEMENT, new.first, new.last, str(len(same_days) + 1))
