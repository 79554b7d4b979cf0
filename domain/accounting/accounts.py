"""The places where value sits, and a movement between two of them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from domain.ids import ANONYMOUS, is_anonymous

CAGE = "cage"
TIPS = "tips"  # the dealers' toke box
PATRONS = "patrons"  # cash outside the casino: where buy-ins come from and cash-outs go
OPENING = "opening"  # where what was there before the ledger came from
PLAYER = "player:"
FUND_PLACES = ("jackpot", "reserve")  # a jackpot fund's meter, and what is set aside to reseed it
ALL_PLAYERS = "players"  # every player's account together, in totals


class Transfer(Struct, frozen=True, array_like=True, gc=False):
    flow: str
    source: str
    target: str
    cents: int  # if negative, it undoes that much of the flow


Transfers = Sequence[Transfer]


class Places(NamedTuple):
    """One table's accounts."""

    pot: str
    tray: str
    fee_box: str
    drop_box: str
    jackpot: str
    over_short: str

    @property
    def is_of_table(self) -> bool:
        """False for an entry that names no table."""
        return not self.tray.endswith(":")


@lru_cache(maxsize=4096)
def places(table: str) -> Places:
    return Places(*(f"{field.replace('_', '-')}:{table}" for field in Places._fields))


def meter_of(fund: str) -> str:
    return f"jackpot:{fund}"


def reserve_of(fund: str) -> str:
    return f"reserve:{fund}"


@lru_cache(maxsize=65536)
def player_account(player: str) -> str:
    return PLAYER + (ANONYMOUS if is_anonymous(player) else player)


def split_account(account: str) -> tuple[str, str]:
    """`tray:CD1` is the place `tray` of the owner `CD1`; `cage` has no owner."""
    place, _, owner = account.partition(":")
    return place, owner


def net_by_account(transfers: Iterable[Transfer]) -> dict[str, int]:
    net: dict[str, int] = {}
    for move in transfers:
        net[move.source] = net.get(move.source, 0) - move.cents
        net[move.target] = net.get(move.target, 0) + move.cents
    return net
