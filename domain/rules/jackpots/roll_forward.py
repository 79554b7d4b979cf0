"""A jackpot fund from its opening to its closing balance, with a reason for every decrease.

Every line stands on the day on which it was posted, so the lines of a closed day never change.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from msgspec.structs import astuple

from domain import events as ev
from domain.accounting.accounts import FUND_PLACES, PLAYER, split_account
from domain.accounting.flows import CONTRIBUTED, FLOWS
from domain.booking import Booking, since_last_reversal
from domain.calendar import Period
from domain.house.house import House
from domain.play_order import count_order, instant_of, moment_order, play_order
from domain.rules.jackpots.fund_steps import began_order, claim_order
from domain.rules.jackpots.paying import Balance

CONTRIBUTIONS, TO_RESERVE = "contributions", "to-reserve"
_BEFORE_PLAY = " "  # sorts after an opening, and before any place in play order
# The flows that get a line for each entry: the movement, and its reason.
_ITEMISED = {
    "jackpot-award": ("award", "won by {other} in hand {label}"),
    "jackpot-to-house": ("dealer-win", "to the house in hand {label}"),
    "jackpot-cover": ("tray-cover", "the tray's share of the payout in hand {label}"),
    "reseed": ("reseed", "from the reserve, after hand {label}"),
    "seed": ("seed", "{direction} {other}"),
    "adjustment": ("adjustment", "{direction} {other}"),
    "brought": ("joined", "{table} brought its own jackpot to the fund {fund}"),
}
_OF_PLAY = ("jackpot-award", "jackpot-to-house", "jackpot-cover", "reseed")
_WITHOUT_A_HAND = {"jackpot-award": "won by {other}", "reseed": "from the reserve, after a payout"}


class RollForwardLine(NamedTuple):
    """One movement of one fund."""

    fund: str
    day: str  # the posting day
    order: str  # its place among that day's lines
    movement: str
    table: str  # the table that gave or won it; otherwise the fund's own name
    change: Balance
    reason: str = ""
    player: str | None = None
    approved_by: str | None = None
    entry: str | None = None
    position: int = 0  # of the booking that was approved
    earliest: str | None = None  # for money in: how much sooner in play order it may have come


def rolled_forward(
    house: House, opening: Balance, lines: Iterable[RollForwardLine]
) -> Iterator[tuple[RollForwardLine, Balance]]:
    """One fund's lines in order, each with the balance that it left."""
    held = opening
    for _, of_day in groupby(sorted(lines, key=_place), lambda line: line.day):
        for is_play, run in groupby(_paid_for_first(held, list(of_day)), _is_contribution):
            for line in _summed(house, list(run)) if is_play else run:
                held = held.plus(line.change)
                yield line, held


def _paid_for_first(held: Balance, day: list[RollForwardLine]) -> list[RollForwardLine]:
    """A count shows only that contributions came at some time in its shift.

    They are listed where the count was taken, unless an award in that shift needed them first.
    Likewise, of two adjustments at one instant, the one that pays for the other comes first.
    """
    meters = accumulate(line.change.meter for line in day)
    left = (meter for line, meter in zip(day, meters, strict=True) if not _is_contribution(line))
    if held.meter + min(left, default=0) >= 0:
        return day
    return sorted((line._replace(order=line.earliest or line.order) for line in day), key=_place)


def _place(line: RollForwardLine) -> tuple[object, ...]:
    return line.day, line.order, line.movement, line.table, line.change, line.reason


def _is_contribution(line: RollForwardLine) -> bool:
    return line.movement == CONTRIBUTIONS


def _summed(house: House, run: Sequence[RollForwardLine]) -> Iterator[RollForwardLine]:
    """A run of contributions becomes one line for each table, and one for the reserve."""
    first = run[0]
    given: Counter[str] = Counter()
    for line in run:
        given[line.table] += line.change.meter + line.change.reserve
    for name, cents in sorted(given.items()):
        if cents:
            reason = _how_given(house, name, first.day)
            yield first._replace(table=name, change=Balance(cents), reason=reason, entry=None)
    if reserved := sum(line.change.reserve for line in run):
        change, reason = Balance(-reserved, reserved), "the reserve's share of the contributions"
        yield RollForwardLine(
            first.fund, first.day, first.order, TO_RESERVE, first.fund, change, reason
        )


def _how_given(house: House, name: str, day: str) -> str:
    if house.is_shared_fund(name):
        return "as counted, at the tables with no hand log"
    if not (table := house.table(name)).is_logged_on(day):
        return "as counted"
    return "jackpot bets and draws" if table.is_banked else "dropped from the pots"


class PlayPosting(NamedTuple):
    """What one booking of play added to a fund's meter or reserve, on its own gaming day."""

    account: str
    entry: str
    kind: str  # hand, jackpot-payout, or takings for what a count showed
    day: str
    table: str
    label: str | None  # for takings, the shift
    played_at: str
    cents: int


def contribution(house: House, posting: PlayPosting) -> RollForwardLine:
    """This is net of the hand's awards. `entry_lines` adds those back, which leaves the bets."""
    place, fund = split_account(posting.account)
    order = play_order(posting.entry, posting.day, posting.played_at)
    line = RollForwardLine(
        fund, posting.day, order, CONTRIBUTIONS, posting.table, _at(place, posting.cents)
    )
    if posting.kind != "takings":
        return line._replace(entry=posting.entry)
    shifts = (shift for shift in house.shifts_on(posting.day) if shift.name == posting.label)
    return line._replace(earliest=next(shifts, house.whole_day(posting.day)).start_order)


def hands_astride_wins(lines: Sequence[RollForwardLine]) -> set[str]:
    """The hands that may have been in play, at any table, as a shared fund was won."""
    given: Counter[tuple[str, str, str]] = Counter()
    for line in filter(_is_contribution, lines):
        given[line.order, line.table, line.entry or ""] += sum(line.change)
    began = [hand for hand, cents in given.items() if cents and hand[2]]
    wins = {(line.order, "", "") for line in lines if not _is_contribution(line) and line.entry}
    latest: dict[str, str] = {}  # by table
    astride: set[str] = set()
    for _, table, entry in sorted([*began, *wins]):
        if entry:
            latest[table] = entry
        else:
            astride.update(latest.values())
    return astride


def timed_contributions(history: Sequence[Booking]) -> Iterator[RollForwardLine]:
    """Move each of a hand's contributions from the hand's start to the moment when it was made."""
    on_time = [booking for booking in history if not booking.is_late]
    for booking in since_last_reversal(on_time):
        heading, began = booking.heading, began_order(booking)
        for fed in (event for event in booking.events if isinstance(event, ev.FundFed)):
            for at, amount, reserved in fed.contributions:
                change = Balance(amount - reserved, reserved)
                line = RollForwardLine(
                    fed.fund, heading.day, began, CONTRIBUTIONS, heading.table or "", change
                )
                yield line._replace(change=Balance().less(change))
                yield line._replace(order=moment_order(began, at))


class DayTotal(NamedTuple):
    """What one flow added to a meter or a reserve on one posting day."""

    day: str
    account: str
    flow: str
    is_late: bool
    cents: int
    close_reason: str | None = None  # of that day's close, if it has one
    close_approved_by: str | None = None
    close_position: int = 0


def totalled_lines(house: House, totals: Iterable[DayTotal]) -> Iterator[RollForwardLine]:
    """The lines that are no single entry's: openings, late bets, and what counts found."""
    sums: dict[RollForwardLine, Balance] = {}
    for total in totals:
        for line in _totalled(house, total):
            key = line._replace(change=Balance())
            sums[key] = sums.get(key, Balance()).plus(line.change)
    return (line._replace(change=change) for line, change in sums.items() if any(change))


def _totalled(house: House, total: DayTotal) -> Iterator[RollForwardLine]:
    place, name = split_account(total.account)
    line = RollForwardLine(
        name, total.day, count_order(total.day), "over-short", name, _at(place, total.cents)
    )
    if total.flow == "opening":
        what = "fund" if house.is_shared_fund(name) else "table"
        yield line._replace(order="", movement="opening", reason=f"carried in with the {what}")
    elif total.flow == "absorbed":
        yield line._replace(reason="a closed count already held these late items")
    elif total.flow == "over-short":
        reason = ": ".join(filter(None, ("brought to its count", total.close_reason)))
        yield line._replace(
            reason=reason, approved_by=total.close_approved_by, position=total.close_position
        )
    elif total.is_late and total.flow in ("reserved", "counted-reserve"):
        reason = "the reserve's share of the bets of closed days"
        yield line._replace(order=_BEFORE_PLAY * 2, movement=TO_RESERVE, reason=reason)
    elif total.is_late and CONTRIBUTED in FLOWS[total.flow].figures:
        line = line._replace(
            order=_BEFORE_PLAY, movement="prior-period", reason="bets of closed days"
        )
        if total.flow != "fund-fed":
            yield line
        elif fund := house.fund_joined_by(name):  # only the table's side says which table gave it
            yield line
            yield line._replace(fund=fund.name, change=Balance(-total.cents))


def entry_lines(
    house: House, history: Sequence[Booking], period: Period, person: Callable[[str], str]
) -> Iterator[RollForwardLine]:
    """What one entry's awards or adjustment did. Changes posted on one day are shown net."""
    sums: dict[tuple[str, str, str, str], Balance] = {}
    telling: dict[tuple[str, str, str, str], Booking] = {}
    for booking in history:
        if period.first <= (day := booking.heading.posting_day) <= period.last:
            for fund, flow, other, change in _legs(house, booking):
                if other.startswith(PLAYER):  # merged ids are one person
                    other = PLAYER + person(other.removeprefix(PLAYER))
                key = fund, day, flow, other
                if not any(so_far := sums.get(key, Balance())):
                    telling[key] = booking
                sums[key] = so_far.plus(change)
    for key, change in sums.items():
        if any(change):
            fund, _, flow, other = key
            yield from _itemised(history, telling[key], fund, flow, other, change)


def _legs(house: House, booking: Booking) -> Iterator[tuple[str, str, str, Balance]]:
    """(fund, flow, the other account, the change in the fund)."""
    for flow, source, target, cents in map(astuple, booking.transfers):
        for account, other, gained in ((source, target, -cents), (target, source, cents)):
            place, name = split_account(account)
            if flow in _ITEMISED and place in FUND_PLACES:
                # An award is posted at its table, and names the winner only there.
                fund = (
                    house.fund_terms(name, booking.heading.day).fund if flow in _OF_PLAY else name
                )
                yield fund, flow, "" if flow == "reseed" else other, _at(place, gained)


def _itemised(
    history: Sequence[Booking], booking: Booking, fund: str, flow: str, other: str, change: Balance
) -> Iterator[RollForwardLine]:
    heading, order = booking.heading, began_order(booking)
    table = heading.table if heading.table and flow in (*_OF_PLAY, "brought") else fund
    if flow in _OF_PLAY and not booking.is_late:
        added_back = Balance().less(change)
        yield RollForwardLine(
            fund, heading.day, order, CONTRIBUTIONS, table, added_back, entry=booking.entry
        )
    if flow == "brought":
        order = heading.day  # before anything else that day
    so_far = (
        event for past in history if past.position <= booking.position for event in past.events
    )
    later = (event for past in history for event in past.events)
    ends = [event.at for event in so_far if isinstance(event, ev.FundClaimed)][-1:]
    if ends := ends or [event.at for event in later if isinstance(event, ev.FundClaimed)]:
        order = claim_order(order, ends[0])
    # The tray's cover comes before the award that needed it, and the reseed comes last.
    order += " 2" if flow == "reseed" else f" {int(sum(change) < 0)}"
    player = other.removeprefix(PLAYER) if other.startswith(PLAYER) else None
    reason = _reason(booking, flow, player or other, is_gain=sum(change) > 0)
    about = player, heading.approved_by, booking.entry, booking.position
    line = RollForwardLine(
        fund, heading.posting_day, order, _ITEMISED[flow][0], table, change, reason, *about
    )
    is_money_in = heading.kind == "adjustment" and change.meter > 0
    yield line._replace(earliest=instant_of(order)) if is_money_in else line


def _reason(booking: Booking, flow: str, other: str, *, is_gain: bool) -> str:
    heading = booking.heading
    is_reversal = isinstance(heading, ev.EntryReversed)
    wording = _ITEMISED[flow][1] if heading.kind != "jackpot-payout" else _WITHOUT_A_HAND[flow]
    brought_to = (
        split_account(move.target)[1] for move in booking.transfers if move.flow == "brought"
    )
    reason = wording.format(
        other=other,
        label=heading.label,
        direction="from" if is_gain != is_reversal else "to",
        table=heading.table,
        fund=next(brought_to, ""),
    )
    if booking.is_late:
        reason += f" on {heading.day}"
    if booking.is_late and not isinstance(heading, ev.EntryBooked):
        reason += ", reversed" if is_reversal else ", restated"
    if heading.reason and (is_reversal or heading.kind == "adjustment"):
        reason += f": {heading.reason}"
    return reason


def _at(place: str, cents: int) -> Balance:
    return Balance(reserve=cents) if place == "reserve" else Balance(cents)
