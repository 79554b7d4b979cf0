"""A period's gross revenue: the one figure that tax, master, revenue and the audit page all give.

It is made of three things:

- Each table's gross revenue by its count (takings.py).
- Where a day was closed without a count, the table's revenue by the books. It stands in for good,
  because a closed day never changes.
- What late slips and late counts changed in closed days. Each change belongs to the day on which
  it was posted.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from domain.rules.takings import TableDay, known_sum


class Earnings(NamedTuple):
    """What some tables earned over some days, in cents."""

    gross_revenue: int | None = 0  # None while an open day waits for a count
    counted_drop: int | None = 0  # with markers; None likewise
    win: int = 0  # this and the next three are by the books
    fees: int = 0
    buy_ins: int = 0
    markers: int = 0
    uncounted: int = 0  # how many shifts or days lack a count that these figures need

    @property
    def revenue(self) -> int:
        return self.win + self.fees


def added(parts: Iterable[Earnings]) -> Earnings:
    return Earnings(*map(known_sum, zip(*parts, strict=True)))  # type: ignore[arg-type]


def earnings_of(line: TableDay, *, is_closed: bool) -> Earnings:
    gross, drop, booked = line.gross_revenue, line.counted_drop, line.booked
    is_uncounted = gross is None or drop is None
    if is_closed:
        gross, drop = line.taxable, line.best_drop
    by_books = booked["win"], booked["fees"], booked["drop"], booked["markers"]
    return Earnings(gross, drop, *by_books, int(is_uncounted))


class CountedPart(NamedTuple):
    """A table's day as the master game report has it, with the counts and the books kept apart."""

    gross_revenue: int | None  # None if nothing was counted, or an open day waits for a count
    counted_drop: int | None  # likewise
    stand_in: int  # the rest of the day's gross revenue, which no whole count vouches for


def counted_only(lines: Sequence[TableDay], *, is_closed: bool) -> CountedPart:
    def total(amounts: list[int | None]) -> int | None:
        known = [cents for cents in amounts if cents is not None]
        return sum(known) if known and (is_closed or len(known) == len(amounts)) else None

    gross = total([line.gross_revenue for line in lines])
    drop = total([line.counted_drop for line in lines])
    return CountedPart(gross, drop, sum(line.taxable for line in lines) - (gross or 0))


class LateChange(NamedTuple):
    """What the late slips and counts posted on one day changed in one closed day of a table."""

    posting_day: str
    day: str
    table: str
    gross_revenue: int
    counted_drop: int


def late_change(before: Sequence[TableDay], after: Sequence[TableDay]) -> tuple[int, int]:
    """The change in a table's gross revenue and drop between two states of one closed day."""
    return (
        sum(line.taxable for line in after) - sum(line.taxable for line in before),
        sum(line.best_drop for line in after) - sum(line.best_drop for line in before),
    )


class GrossRevenue(NamedTuple):
    """A period's gross revenue, with the bridge to it from the books."""

    lines: Sequence[TableDay]  # the period's own days, without what came after they closed
    prior: Sequence[LateChange]  # posted in the period, and so part of it
    later: Sequence[LateChange]  # of the period's days but posted after it, and so no part of it
    waiting: Sequence[TableDay]  # those whose count has still not come
    open_from: str | None  # the period's first open day, if it has one

    @property
    def book_revenue(self) -> int:
        return sum(line.revenue for line in self.lines)

    @property
    def count_differences(self) -> int:
        return sum(line.taxable - line.revenue for line in self.lines)

    @property
    def prior_period(self) -> int:
        return sum(change.gross_revenue for change in self.prior)

    @property
    def total(self) -> int:
        """With the books standing in for every missing count, on open days too."""
        return self.book_revenue + self.count_differences + self.prior_period

    @property
    def is_final(self) -> bool:
        return self.open_from is None and not self.waiting

    def uncounted(self, *, closed: bool) -> list[TableDay]:
        """The lines of closed days, or of open days, for which the books stand in."""
        return [
            line
            for line in self.lines
            if line.gross_revenue is None
            and closed == (self.open_from is None or line.shift.day < self.open_from)
        ]


class RevenueChange(NamedTuple):
    """A change in gross revenue between two periods. Its two parts add up to it exactly."""

    from_drop: int  # what the change in drop would have brought, at the earlier hold
    from_hold: int  # the rest: the change in hold, on the later drop


def split_change(before: Earnings, now: Earnings) -> RevenueChange | None:
    """None while either period waits for a count."""
    gross, drop = before.gross_revenue, before.counted_drop
    if gross is None or drop is None or now.gross_revenue is None or now.counted_drop is None:
        return None
    change = now.gross_revenue - gross
    if drop:
        from_drop = round(Fraction((now.counted_drop - drop) * gross, drop))
    else:  # there is no earlier hold, so all that came with the new drop is put down to the drop
        from_drop = change if now.counted_drop else 0
    return RevenueChange(from_drop, change - from_drop)
