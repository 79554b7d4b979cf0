"""The one mapping from an event to its postings. A released event's postings never change."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from domain import events as ev
from domain.accounts import (
    CAGE,
    OPENING,
    PATRONS,
    TIPS,
    Places,
    Transfer,
    places,
    player_account,
    split_account,
)
from domain.ids import DEALER

Transfers = Sequence[Transfer]


def transfers_of(events: Iterable[ev.Event], table: str | None) -> list[Transfer]:
    """What these events, booked under a heading for this table, move."""
    at = places(table or "")
    transfers: list[Transfer] = []
    for event in events:
        if post := _POSTINGS.get(type(event)):
            transfers += post(event, at)
    return transfers


def net_by_account(transfers: Iterable[Transfer]) -> dict[str, int]:
    net: dict[str, int] = {}
    for _, source, target, cents in transfers:
        net[source] = net.get(source, 0) - cents
        net[target] = net.get(target, 0) + cents
    return net


def mirrors(transfers: Iterable[Transfer], mirror: type[ev.Mirror]) -> list[ev.Event]:
    return [
        mirror(flow=flow, source=source, target=target, amount=cents)
        for flow, source, target, cents in transfers
    ]


def _award(player: str, cents: int, at: Places) -> Transfer:
    if player == DEALER:
        return ("jackpot-to-house", at.jackpot, at.tray, cents)
    return ("jackpot-award", at.jackpot, player_account(player), cents)


def _cover(player: str, cents: int, at: Places) -> Transfer:
    if player == DEALER:  # the house cannot win more than there was
        return ("jackpot-to-house", at.jackpot, at.tray, -cents)
    return ("jackpot-cover", at.tray, at.jackpot, cents)


def _restatement(event: ev.JackpotRestated, at: Places) -> Transfers:
    both = (_award(event.player, event.amount, at), _cover(event.player, event.covered, at))
    return [transfer for transfer in both if transfer[3]]


def _buy_in(event: ev.ChipsBought, at: Places) -> Transfers:
    return [
        ("buy-in", PATRONS, at.drop_box, event.amount),
        ("buy-in", at.tray, player_account(event.player), event.amount),
    ]


def _adjustment(event: ev.ChipsMoved, _: Places) -> Transfers:
    source, target = split_account(event.source)[0], split_account(event.target)[0]
    is_seed = target == "jackpot" and source in (CAGE, "tray")
    return [("seed" if is_seed else "adjustment", event.source, event.target, event.amount)]


def _openings(event: ev.TableOpened, at: Places) -> Transfers:
    amounts = ((at.tray, event.opening_tray), (at.jackpot, event.opening_jackpot))
    return [("opening", OPENING, account, cents) for account, cents in amounts if cents]


def _over_short_of(account: str) -> str:
    return places(split_account(account)[1]).over_short


def _undo(event: ev.Mirror, _: Places) -> Transfers:
    return [(event.flow, event.source, event.target, -event.amount)]


_POSTINGS: dict[type[ev.Event], Callable[[Any, Places], Transfers]] = {
    ev.AntePlaced: lambda e, at: [("ante", player_account(e.player), at.pot, e.amount)],
    ev.BetPlaced: lambda e, at: [("bet", player_account(e.player), at.pot, e.amount)],
    ev.FeeCollected: lambda e, at: [("fee", player_account(e.player), at.fee_box, e.amount)],
    ev.JackpotBetPlaced: lambda e, at: [
        ("jackpot-bet", player_account(e.player), at.jackpot, e.amount)
    ],
    ev.CardsBought: lambda e, at: [("draw", player_account(e.player), at.jackpot, e.amount)],
    ev.PayoutMade: lambda e, at: [("payout", at.pot, player_account(e.player), e.amount)],
    ev.PotCleared: lambda e, at: [("pot-cleared", at.pot, at.tray, e.amount)],
    ev.JackpotPaid: lambda e, at: [_award(e.player, e.amount, at)],
    ev.JackpotCovered: lambda e, at: [_cover(e.player, e.amount, at)],
    ev.JackpotRestated: _restatement,
    ev.StakeReturned: _undo,
    ev.PostingReversed: _undo,
    ev.ChipsBought: _buy_in,
    ev.ChipsCashed: lambda e, _: [("cash-out", player_account(e.player), PATRONS, e.amount)],
    ev.TipGiven: lambda e, _: [("tip", player_account(e.player), TIPS, e.amount)],
    ev.TrayFilled: lambda e, at: [("fill", CAGE, at.tray, e.amount)],
    ev.TrayCredited: lambda e, at: [("credit", at.tray, CAGE, e.amount)],
    ev.ChipsMoved: _adjustment,
    ev.OverShortPosted: lambda e, _: [
        ("over-short", _over_short_of(e.account), e.account, e.amount)
    ],
    ev.BoxEmptied: lambda e, _: [("box-emptied", e.account, CAGE, e.amount)],
    ev.LegAbsorbed: lambda e, _: [("absorbed", e.account, _over_short_of(e.account), e.amount)],
    ev.TableOpened: _openings,
}
