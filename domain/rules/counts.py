"""Comparing each count with what the books expect.

What a place should hold runs on from its last count, and not from its balance in the books. So a
shortage shows in one day or shift only, whether or not that day has been closed.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from domain.house.house import Table
from domain.rules.takings import TableDay

# Figures that a count sheet may state beside its counts. They are compared with the slips, but no
# chips are over or short because of them.
SHEET_FIGURES = ("fills", "credits", "win")
_PLACE_OF_CHECK = {"opener": "tray", "drop": "drop-box", "fees": "fee-box"}  # others: its own name


class Check(NamedTuple):
    """One line of a day's reconciliation. Amounts are in cents."""

    table: str  # the name of the table, cage or jackpot fund
    name: str  # what was counted: opener, tray, drop, fees, jackpot, cash...
    expected: int
    counted: int | None  # None if the count is missing
    shift: str | None = None  # None for a whole day
    is_compared: bool = True  # False where `expected` was itself taken from this count

    @property
    def cell(self) -> str:
        """The check's column on the count sheet."""
        return "closer" if self.name == "tray" else self.name

    @property
    def is_of_place(self) -> bool:
        """Whether chips or cash were counted. If not, the check is of a figure on the sheet."""
        return self.name not in SHEET_FIGURES

    @property
    def account(self) -> str:
        """The account that was counted, such as `tray:BJ1`."""
        return f"{_PLACE_OF_CHECK.get(self.name, self.name)}:{self.table}"

    @property
    def variance(self) -> int | None:
        return None if self.counted is None else self.counted - self.expected

    @property
    def over_short(self) -> int:
        """What closing the day posts to over/short for this check."""
        return (self.variance or 0) if self.is_of_place else 0

    @property
    def own_over_short(self) -> int:
        """What the shift's own staff answer for. A wrong opener arose before the shift began."""
        return 0 if self.name == "opener" else self.over_short

    @property
    def status(self) -> str:
        if self.variance is None:
            return "not-counted"
        if self.variance:
            return "over" if self.variance > 0 else "short"
        return "ok" if self.is_compared else "unchecked"

    def needs_review(self, threshold: int) -> bool:
        return self.variance is None or abs(self.variance) > threshold


class PlaceShift(NamedTuple):
    """One place, such as a jackpot, through one shift or a whole day."""

    shift: str | None
    moved: int  # what the entries added to the place; negative if they took from it
    counted: int | None  # what it held at the end, if it was counted


def running_checks(
    owner: str, name: str, opening: int, shifts: Iterable[PlaceShift]
) -> Iterator[Check]:
    """The checks of a place that keeps what it holds from one shift to the next."""
    held = opening
    for shift, moved, counted in shifts:
        yield Check(owner, name, held + moved, counted, shift)
        held = held + moved if counted is None else counted


class TableShift(NamedTuple):
    """One table through one shift in which it was in use, or through a whole day."""

    line: TableDay  # its count sheet, and its figures by the books
    moved: Mapping[str, int]  # what the entries added to its tray, drop, fees and jackpot


class TableFacts(NamedTuple):
    """All that one table's checks for one day depend on."""

    table: Table
    tray: int  # what the tray should hold as the day begins, going by its last count
    jackpot: int | None  # the same for the jackpot; None if none is counted at this table
    shifts: Sequence[TableShift]  # in order


def table_checks(facts: TableFacts) -> list[Check]:
    """A table's part of the day's reconciliation."""
    checks = []
    for (line, _), of_places in zip(facts.shifts, checks_of_places(facts), strict=True):
        for check in of_places:
            is_waiting = check.name == "tray" and _waits_for_drop(line)
            checks.append(check._replace(expected=check.counted or 0) if is_waiting else check)
        checks += _sheet_checks(line)
    if not checks:
        return []
    return marked_unchecked(checks, facts.table, facts.shifts[0].line.shift.day)


def checks_of_places(facts: TableFacts) -> Iterator[list[Check]]:
    """For each shift in turn, the table's tray, boxes and jackpot against the books."""
    table, in_tray = facts.table, facts.tray
    jackpot_shifts = (
        PlaceShift(line.shift.name, moved["jackpot"], line.counted.get("jackpot"))
        for line, moved in facts.shifts
    )
    jackpots = running_checks(table.name, "jackpot", facts.jackpot or 0, jackpot_shifts)
    for line, moved in facts.shifts:
        counted, shift = line.counted, line.shift.name
        closer = counted.get("opener", in_tray) + moved["tray"]
        checks = [
            Check(table.name, "opener", in_tray, counted.get("opener"), shift),
            Check(table.name, "tray", closer, counted.get("closer"), shift),
            Check(table.name, "drop", moved["drop"], counted.get("drop"), shift),
        ]
        if table.has_fee_box:
            checks.append(Check(table.name, "fees", moved["fees"], counted.get("fees"), shift))
        if facts.jackpot is not None:
            checks.append(next(jackpots))
        in_tray = counted.get("closer", closer)
        yield checks


def _waits_for_drop(line: TableDay) -> bool:
    """A counted table's win is unknown without its drop, so its closer cannot be over or short."""
    is_counted_table = line.table.is_banked and not line.table.is_logged_on(line.shift.day)
    return is_counted_table and "closer" in line.counted and "drop" not in line.counted


def _sheet_checks(line: TableDay) -> Iterator[Check]:
    """The fills, credits and win that the sheet states, against the slips."""
    for name in SHEET_FIGURES:
        if (stated := line.counted.get(name)) is not None:
            expected = _win_by_slips(line, stated) if name == "win" else line.booked[name]
            expected = stated if expected is None else expected  # and then it is unchecked
            yield Check(line.table.name, name, expected, stated, line.shift.name)


def _win_by_slips(line: TableDay, stated: int) -> int | None:
    """Some sheets include the fees in their win and some do not, so either figure agrees."""
    if stated in (line.counted_win, line.gross_revenue):
        return stated
    return line.counted_win if line.table.is_banked else line.gross_revenue


def marked_unchecked(checks: Sequence[Check], table: Table, day: str) -> list[Check]:
    """Mark the checks of one table that have nothing to be compared with.

    A counted table's books were made from its counts. Its opener is still compared with the last
    closer. So is the closer of a game that the house does not bank, since that tray only sells
    chips. At any table, the sheet's win cannot be checked while a count that it needs is missing.
    """
    from_counts = {"drop", "fees", "jackpot", *(["tray"] if table.is_banked else [])}
    for_the_win = ("opener", "tray", "drop") if table.is_banked else ("fees",)
    no_win = {one.shift for one in checks if one.name in for_the_win and one.counted is None}

    def is_compared(check: Check) -> bool:
        if check.name == "win":
            return check.shift not in no_win
        return check.name not in from_counts or table.is_logged_on(day)

    return [check if is_compared(check) else check._replace(is_compared=False) for check in checks]
