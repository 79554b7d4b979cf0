"""One gaming day's counts and movements, by table and shift, each read in one query."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from domain.accounting.flows import FLOWS, Figure, flows_of
from domain.calendar import BEGINNING, FOREVER, Period, add_days
from domain.house.shifts import Shift
from domain.rules.jackpots.paying import Pending
from projections.books import Books
from projections.models.moves import moved_after, moved_between, movement_flows, moves_by_shift
from projections.models.queries.counts import counts_of_day, last_counts_before
from projections.models.totals import account_change, totals_of_day

_ByAccount = Mapping[str, Mapping[str, int]]  # then by flow


class OpeningBalance(NamedTuple):
    """What a place should hold as a day begins, going by its last count."""

    cents: int
    counted_at: str  # where that count stands in play order; empty if there is none
    counted_late_in: Shift | None = None  # its shift or day, if that count came after the close


@FLOWS.derived
def _not_movements() -> list[str]:
    return [flow.name for flow in FLOWS.values() if not flow.is_movement]


class DayBook:
    """One gaming day's counts and movements, as they were posted while the day was open.

    Closing the day makes those final. With `posted_by`, the day is restated: it also holds the
    late entries and late counts that were posted on or before that later day.
    """

    def __init__(self, books: Books, day: str, posted_by: str | None = None) -> None:
        self.books = books
        self.day = day
        self.posted_by = posted_by
        self.whole = books.house.whole_day(day)
        self.shifts = books.house.shifts_on(day)
        self.pending_awards: dict[tuple[str, str], list[Pending]] = {}  # see pending_awards.py

    def shifts_at(self, table: str) -> Sequence[Shift]:
        """The parts in which a table's day is counted."""
        is_by_shift = any((table, shift.name) in self._counts for shift in self.shifts)
        return self.shifts if is_by_shift else [self.whole]

    def is_counted(self, table: str) -> bool:
        return any((table, shift.name) in self._counts for shift in (self.whole, *self.shifts))

    def counted(self, table: str, shift: Shift) -> Mapping[str, int]:
        return self._counts.get((table, shift.name), {})

    def flows(self, account: str, shift: Shift) -> Mapping[str, int]:
        """What each flow added to a place in a shift, leaving out the close's own postings."""
        moves = self._by_shift[shift.name] if shift.name else self._whole_day
        return moves.get(account, {})

    def moved(self, account: str, shift: Shift) -> int:
        return sum(self.flows(account, shift).values())

    def figure(self, table: str, figure: Figure, shift: Shift) -> int:
        flows = self.flows(f"{figure.place}:{table}", shift)
        return figure.sign * sum(flows.get(flow, 0) for flow in flows_of(figure)) if flows else 0

    def standing(
        self, account: str, table: str, cells: Sequence[str], opening: int
    ) -> OpeningBalance:
        """`cells` count the place at a shift's end, or, if named `opener`, at its start."""
        last = max(self._last_counts(table, cells), default=None)
        if last is None:
            return OpeningBalance(opening + self._since(account, BEGINNING), "")
        order, _, cell, shift, cents, is_late = last
        if cell == "opener" or shift.ends < self.books.house.whole_day(shift.day).ends:
            moment = shift.starts if cell == "opener" else shift.ends
            cents += moved_after(
                self.books.db, account, shift.day, moment, self.posted_by or shift.day
            )
        cents += self._since(account, add_days(shift.day, 1))
        return OpeningBalance(cents, order, shift if is_late else None)

    def _last_counts(
        self, table: str, cells: Iterable[str]
    ) -> Iterable[tuple[str, bool, str, Shift, int, bool]]:
        """Each cell's latest count, in a form that sorts the latest of all to the end."""
        for cell in cells:
            for row in last_counts_before(self.books.db, table, cell, self.day, self.posted_by):
                shift = self.books.house.shift(row.day, row.shift or None)
                order = shift.start_order if cell == "opener" else shift.end_order
                # One shift's closer and the next one's opener tie, and the opener is the later.
                yield order, cell == "opener", cell, shift, row.cents, row.posting_day > row.day

    def _since(self, account: str, first: str) -> int:
        """What entered a place from the start of an earlier day to the start of this one."""
        db = self.books.db
        if self.posted_by:
            return moved_between(db, account, first, self.day, self.posted_by)
        # What late entries left in the place is there before the day's own play begins.
        cents = self._late.get(account, 0)
        if first < self.day:
            earlier = Period(first, add_days(self.day, -1))
            cents += account_change(db, account, earlier, without=_not_movements())
        return cents

    @cached_property
    def _counts(self) -> Mapping[tuple[str, str | None], Mapping[str, int]]:
        counts: dict[tuple[str, str | None], dict[str, int]] = {}
        for row in counts_of_day(self.books.db, self.day, self.posted_by):
            counts.setdefault((row.table_name, row.shift or None), {})[row.cell] = row.cents
        return counts

    @cached_property
    def totals(self) -> list[tuple[str, str, int, int]]:
        return totals_of_day(self.books.db, self.day)

    @cached_property
    def _late(self) -> Mapping[str, int]:
        late: Counter[str] = Counter()
        for account, flow, is_late, cents in self.totals:
            if is_late and FLOWS[flow].is_movement:
                late[account] += cents
        return late

    @cached_property
    def _whole_day(self) -> _ByAccount:
        if self.posted_by:
            return self._moves([self.whole])[None]
        flows: dict[str, dict[str, int]] = defaultdict(dict)
        for account, flow, is_late, cents in self.totals:
            if not is_late and flow in movement_flows():
                flows[account][flow] = cents
        return flows

    @cached_property
    def _by_shift(self) -> Mapping[str | None, _ByAccount]:
        return self._moves(self.shifts)

    def _moves(self, shifts: Sequence[Shift]) -> Mapping[str | None, _ByAccount]:
        moves: dict[str | None, dict[str, dict[str, int]]] = {shift.name: {} for shift in shifts}
        for shift, account, flow, cents in moves_by_shift(
            self.books.db, shifts, self.posted_by or self.day
        ):
            moves[shift.name].setdefault(account, {})[flow] = cents
        return moves


def restated(books: Books, day: str) -> DayBook:
    """The day with all that is now known of it."""
    return DayBook(books, day, FOREVER)
