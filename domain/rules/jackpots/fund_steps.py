"""Where in play order each booking moves a jackpot fund.

A fund's balance at any moment is the sum of its steps up to that moment.
"""

from collections.abc import Iterator
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import FUND_PLACES, net_by_account, split_account
from domain.booking import REPOSTING, UNPOSTING, Booking
from domain.play_order import count_order, moment_order, play_order
from domain.rules.jackpots.paying import Balance, given_by

_FUND_ACCOUNTS = tuple(f"{place}:" for place in FUND_PLACES)
_CLAIM = "~claim"  # an id never holds a tilde
_CLAIMS = frozenset({ev.JackpotClaimed, ev.JackpotShared, ev.JackpotSharedWrongly})
_TIMED = frozenset({ev.FundFed, ev.FundClaimed})


class FundStep(NamedTuple):
    fund: str
    order: str
    meter: int  # the change, in cents
    reserve: int = 0


def began_order(booking: Booking) -> str:
    return play_order(booking.entry, booking.heading.day, booking.heading.at or "")


def claim_order(began: str, ended_at: str) -> str:
    """Where a hand claims a shared fund: after all its own contributions."""
    return moment_order(began, ended_at) + _CLAIM


def is_claim_order(order: str) -> bool:
    return order.endswith(_CLAIM)


def fund_changes(booking: Booking) -> dict[str, Balance]:
    """What a booking adds to each fund. What a closed count absorbed belongs to that count."""
    net = booking.net
    if booking.is_late:
        net = net_by_account(move for move in booking.transfers if move.flow != "absorbed")
    changes: dict[str, Balance] = {}
    for account, cents in net.items():
        if account.startswith(_FUND_ACCOUNTS):
            fund, change = _change_in(account, cents)
            changes[fund] = changes[fund].plus(change) if fund in changes else change
    return changes


def steps_in_play(booking: Booking) -> list[FundStep]:
    """An opening has no place in play, and neither has moving a booking to another posting day."""
    if not booking.heading.at or not (changes := fund_changes(booking)):
        return []
    if booking.act in (UNPOSTING, REPOSTING):
        return []
    began = began_order(booking)
    if _TIMED.isdisjoint(booking.types):
        return [FundStep(fund, began, *change) for fund, change in changes.items()]
    steps = [step for step in _timed_steps(booking, began) if step.meter or step.reserve]
    # The table's own jackpot is left with a change only when a hand that is booked joins a fund.
    own = changes.get(table := booking.heading.table or "", Balance())
    return [*steps, FundStep(table, began, *own)] if own.meter else steps


def _timed_steps(booking: Booking, began: str) -> Iterator[FundStep]:
    for event in booking.events:
        if isinstance(event, ev.FundFed):
            for at, amount, reserved in event.contributions:
                yield FundStep(event.fund, moment_order(began, at), amount - reserved, reserved)
        elif isinstance(event, ev.FundClaimed):
            meter = event.reseeded - event.paid - event.house_won
            yield FundStep(event.fund, claim_order(began, event.at), meter, -event.reseeded)


def claim_in(booking: Booking) -> tuple[str, str] | None:
    """The fund and the place in play order of the claim that a booking makes or restates."""
    if ev.FundClaimed in booking.types:
        [claimed] = (event for event in booking.events if isinstance(event, ev.FundClaimed))
        return claimed.fund, claim_order(began_order(booking), claimed.at)
    if not _CLAIMS.isdisjoint(booking.types):
        return booking.heading.table or "", began_order(booking)
    return None


def known_before(hand: Booking) -> Balance:
    """What the fund held without a hand, as far as was known when the hand was booked."""
    for event in hand.events:
        if isinstance(event, ev.FundClaimed):
            return Balance(event.meter, event.reserve).less(given_by(hand.events))
    left = sum(event.balance for event in hand.events if isinstance(event, ev.JackpotCarriedOver))
    return Balance(left - sum(change.meter for change in fund_changes(hand).values()))


def counted_steps(close: Booking) -> Iterator[FundStep]:
    """A close brings each fund to its counts.

    Hands at a shared fund's tables run across the end of a shift, so no moment divides the hands
    that a shift's count holds from the rest. Its over/short reaches the meter when the day ends.
    """
    checks = [event for event in close.events if isinstance(event, ev.CountChecked)]
    tables = {check.table for check in checks if check.check == "tray"}
    for check in checks:
        if check.check in FUND_PLACES and check.counted is not None:
            ends = getattr(check, "ends", None) if check.table in tables else None
            fund, change = _change_in(
                f"{check.check}:{check.table}", check.counted - check.expected
            )
            yield FundStep(fund, count_order(close.heading.day, ends), *change)


def absorbed_step(leg: ev.LegAbsorbed) -> FundStep | None:
    """A closed count already held part of a late entry, or came late itself."""
    if not leg.account.startswith(_FUND_ACCOUNTS):
        return None
    fund, change = _change_in(leg.account, -leg.amount)
    return FundStep(fund, count_order(leg.counted_on, getattr(leg, "ends", None)), *change)


def _change_in(account: str, cents: int) -> tuple[str, Balance]:
    place, fund = split_account(account)
    return fund, Balance(reserve=cents) if place == "reserve" else Balance(cents)
