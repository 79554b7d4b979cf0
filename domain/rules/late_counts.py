"""Counts of closed days that are out: because they came late, or because a late entry did.

A closed day's reconciliation never changes. So the day is checked again with all that is now
known, and whatever the close did not sign for is a *late variance*.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import places
from domain.booking import Booking
from domain.calendar import utc_text
from domain.house.shifts import Shift
from domain.ids import id_key
from domain.money import dollars
from domain.rules.counts import Check
from domain.rules.status.rows import StatusRow, row_id
from domain.steps import step

# The cells that a check depends on, where that is more than its own.
_CELLS_OF_CHECK = {"tray": {"opener", "closer"}, "win": {"opener", "closer", "drop", "win"}}
_BOXES = ("drop", "fees")


class ReachedDay(NamedTuple):
    """A closed day that later entries have affected."""

    day: str
    signed: Sequence[Check]  # its checks as the close signed them
    restated: Sequence[Check]  # its checks with every late entry and late count
    late_cells: Mapping[tuple[str, str | None], Set[str]]  # by table and shift
    changed: Set[str]  # the accounts whose signed counts a late entry has reached
    threshold: int  # a variance of up to this many cents needs no review
    is_from_earlier_release: bool = False  # whether release 1 or 2 closed it


class LateVariance(NamedTuple):
    day: str
    check: Check
    is_late_count: bool  # if not, the count was signed, and a late entry has put it out
    needs_adjustment: bool = False  # if so, its difference has not been posted

    @property
    def row(self) -> StatusRow:
        day, check = self.day, self.check
        name = row_id("L", day, id_key(check.table), check.shift, check.name, check.variance)
        why, advice = "with the entries that came after the close", "mend it, or accept it"
        if self.is_late_count:
            why = "and came after the close"
        if self.needs_adjustment:
            advice = "mend it; or, as no close will post it, adjust for it and then accept it"
        elif self.is_late_count and check.is_of_place:
            advice += "; it goes to over/short by itself, so do not adjust for it"
        detail = f"{described(check, day)}, {why}"
        investigate = step("investigate", day=day, table=check.table)
        return StatusRow(name, day, check.table, check.variance, detail, advice, investigate)


def late_variances_of(closed: ReachedDay) -> Iterator[LateVariance]:
    """One late item can answer another, so only what is still out is listed."""
    signed = {(check.table, check.shift, check.name): check.variance for check in closed.signed}
    for check in closed.restated:
        if check.variance is None or not check.needs_review(closed.threshold):
            continue
        was = signed.get((check.table, check.shift, check.name))
        # Fills, credits and the win all pass through the tray.
        account = check.account if check.is_of_place else places(check.table).tray
        if was == check.variance:
            continue  # the close signed for just this
        if depends_on(check, closed.late_cells.get((check.table, check.shift), set())):
            is_left = closed.is_from_earlier_release and check.name in _BOXES
            yield LateVariance(closed.day, check, True, needs_adjustment=is_left)
        elif was is not None and account in closed.changed:
            yield LateVariance(closed.day, check, False)


def depends_on(check: Check, cells: Set[str]) -> bool:
    return not cells.isdisjoint(_CELLS_OF_CHECK.get(check.name, {check.cell}))


def described(check: Check, day: str) -> str:
    when = f"the {check.shift} shift of {day}" if check.shift else day
    what = f"the {check.name} {'count' if check.is_of_place else 'figure'}"
    return (
        f"{what} of {check.table} for {when} is {dollars(check.counted or 0):,},"
        f" against {dollars(check.expected):,} in the books"
    )


def may_change_late_counts(booking: Booking) -> bool:
    """Whether late counts must be held to the books again, now that this has been booked.

    An earlier release left a late count's difference to the next close, and requests may have been
    signed on those figures. Accepting a row or resolving a finding must not move it.
    """
    return booking.is_late and (bool(booking.transfers) or booking.heading.kind == "count")


def late_over_short(
    account: str, shift: Shift, *, by_count: int, by_books: int
) -> ev.LegAbsorbed | None:
    """Bring a tray or a jackpot to a count of `shift` that came after its day had closed.

    The amounts are what the place should hold as the first open day begins. No close will post
    the difference between them, and left in the books it would be blamed on the next crew.
    """
    if by_count == by_books:
        return None
    # Such an event moves its amount out of the place and into over/short.
    short = by_books - by_count
    if shift.name:
        ends = utc_text(shift.ends)
        return ev.LegAbsorbedInShift(account=account, amount=short, counted_on=shift.day, ends=ends)
    return ev.LegAbsorbed(account=account, amount=short, counted_on=shift.day)


def late_boxes(closed: ReachedDay, table: str, posted: Sequence[ev.Event]) -> list[ev.Event]:
    """Bring a table's boxes to their late counts. `posted` is what this has given before.

    The close sent each uncounted box to the cage at what the books expected. The cage really got
    what was counted, and the difference is the table's over/short.
    """
    if closed.is_from_earlier_release:  # whose users may have adjusted for it by hand
        return []
    over: Counter[str] = Counter()
    for check in closed.restated:
        is_late = check.name in closed.late_cells.get((table, check.shift), ())
        if check.table == table and check.name in _BOXES and is_late:
            over[check.account] += check.over_short
    for event in posted:
        if isinstance(event, ev.LegAbsorbed) and event.account in over:
            over[event.account] += event.amount
    return [
        event
        for box, cents in over.items()
        if cents
        for event in (
            ev.LegAbsorbed(account=box, amount=-cents, counted_on=closed.day),
            ev.BoxEmptied(account=box, amount=cents),
        )
    ]
