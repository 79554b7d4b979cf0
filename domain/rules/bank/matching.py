"""Which line of the bank statement is which slip in the books.

A line and a slip always have the same amount. They are paired, in this order:

1. By reference: the slip's ref is the line's reference, or a word of its description. A check can
   take months to clear, so the line may come up to 180 days after the slip.
2. By amount alone, within seven days, where neither side has another to choose from.
3. One line with all of a day's deposits, where cash and checks went to the bank together.

A line that could be any of several slips, or that shares a slip with another line, is a tie. Once
two people have accepted the tie, the line takes the oldest of those slips.

Nothing is stored, so the order in which statements and slips arrived makes no difference.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from domain.calendar import add_days, days_between
from domain.ids import label_key
from domain.rules.bank.records import BankLine, BankSlip

DAYS_BY_AMOUNT = 7
DAYS_BY_REF = 180
_BETWEEN_WORDS = re.compile(r"[\s#:,;*()]+")

Slips = tuple[BankSlip, ...]  # one slip, or a day's deposits


class Match(NamedTuple):
    line: BankLine
    slips: Slips
    by: str  # ref, amount, deposits or acceptance


class Matching(NamedTuple):
    matches: list[Match]
    ties: dict[BankLine, list[BankSlip]]  # each tied line, with the slips that it could be
    lines: list[BankLine]  # unmatched, the tied ones too
    slips: list[BankSlip]  # likewise


def match(
    lines: Iterable[BankLine],
    slips: Iterable[BankSlip],
    is_accepted_tie: Callable[[BankLine], bool] = lambda _: False,
) -> Matching:
    free = _Unmatched(lines, (slip for slip in slips if not slip.reversed_on))
    for line, slip in _pairs_by_ref(free.lines, free.slips):
        free.pair(line, (slip,), "ref")
    free.pair_where_certain(_singly(free.slips), "amount")
    for line, choices in _choices(filter(is_accepted_tie, free.lines), _singly(free.slips)).items():
        for choice in choices:
            free.pair(line, choice, "acceptance")
    free.pair_where_certain(_singly(free.slips), "amount")
    free.pair_where_certain(_deposits_by_day(free.slips), "deposits")
    tied = _choices(free.lines, _singly(free.slips))
    ties = {line: [slip for (slip,) in choices] for line, choices in tied.items()}
    return Matching(free.matches, ties, list(free.lines), list(free.slips))


def refs_of(line: BankLine) -> set[str]:
    words = _BETWEEN_WORDS.split(f"{line.ref or ''} {line.description}")
    return {label_key(word) for word in (line.ref, *words) if word}


class _Unmatched:
    """Both sides, oldest first. A dict keeps that order, and lets go of one item quickly."""

    def __init__(self, lines: Iterable[BankLine], slips: Iterable[BankSlip]) -> None:
        self.lines = dict.fromkeys(sorted(lines, key=lambda line: (line.day, line.entry)))
        self.slips = dict.fromkeys(sorted(slips, key=lambda slip: (slip.day, slip.entry)))
        self.matches: list[Match] = []

    def pair(self, line: BankLine, slips: Slips, by: str) -> None:
        """Does nothing if either side has been paired already."""
        if line in self.lines and all(slip in self.slips for slip in slips):
            del self.lines[line]
            for slip in slips:
                del self.slips[slip]
            self.matches.append(Match(line, slips, by))

    def pair_where_certain(self, offered: Sequence[Slips], by: str) -> None:
        choices = _choices(self.lines, offered)
        wanted = Counter(choice for of_line in choices.values() for choice in of_line)
        for line, (choice, *others) in choices.items():
            if not others and wanted[choice] == 1:
                self.pair(line, choice, by)


def _pairs_by_ref(
    lines: Iterable[BankLine], slips: Iterable[BankSlip]
) -> Iterator[tuple[BankLine, BankSlip]]:
    """Every possible pair, the best first: by the line's own reference, then by nearness."""
    by_ref: dict[tuple[str, int], list[BankSlip]] = defaultdict(list)
    for slip in slips:
        if slip.ref:
            by_ref[label_key(slip.ref), slip.cents].append(slip)
    ranked = sorted(
        (ref != label_key(line.ref or ""), abs(days), line, slip)
        for line in lines
        for ref in refs_of(line)
        for slip in by_ref.get((ref, line.cents), ())
        if -DAYS_BY_AMOUNT <= (days := days_between(slip.day, line.day)) <= DAYS_BY_REF
    )
    return ((line, slip) for _, _, line, slip in ranked)


def _singly(slips: Iterable[BankSlip]) -> list[Slips]:
    return [(slip,) for slip in slips]


def _deposits_by_day(slips: Iterable[BankSlip]) -> list[Slips]:
    by_day: dict[str, list[BankSlip]] = defaultdict(list)
    for slip in slips:
        if slip.action == "bank-deposit":
            by_day[slip.day].append(slip)
    return [tuple(of_day) for of_day in by_day.values() if len(of_day) > 1]


def _choices(lines: Iterable[BankLine], offered: Sequence[Slips]) -> dict[BankLine, list[Slips]]:
    """For each line that has any: what has its amount and is near enough, oldest first."""
    by_amount: dict[int, list[Slips]] = defaultdict(list)
    for slips in offered:
        by_amount[sum(slip.cents for slip in slips)].append(slips)
    choices = {}
    for line in lines:
        if same := by_amount.get(line.cents):
            start = bisect_left(same, add_days(line.day, -DAYS_BY_AMOUNT), key=_day_of)
            end = bisect_right(same, add_days(line.day, DAYS_BY_AMOUNT), key=_day_of)
            if start < end:
                choices[line] = same[start:end]
    return choices


def _day_of(slips: Slips) -> str:
    return slips[0].day
