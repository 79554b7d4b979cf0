"""The places where value sits, and the flows that move it between them."""

from functools import lru_cache
from typing import NamedTuple

from domain.ids import ANONYMOUS, is_anonymous

CAGE = "cage"
TIPS = "tips"  # the dealers' toke box
PATRONS = "patrons"  # cash outside the casino: where buy-ins come from and cash-outs go
OPENING = "opening"  # where what was there before the ledger came from
PLAYER = "player:"

# (flow, source account, target account, cents). Negative cents undo that much of the flow.
# A plain tuple, because a replay makes one for most events.
Transfer = tuple[str, str, str, int]

WAGER_FLOWS = ("ante", "bet", "jackpot-bet", "draw")
WIN_FLOWS = ("pot-cleared", "jackpot-to-house", "jackpot-cover")  # as they reach a tray
ADJUSTMENT_FLOWS = ("adjustment", "seed")
OVER_SHORT_FLOWS = ("over-short", "absorbed")
CLOSED_DAY_FLOWS = ("absorbed", "box-emptied")  # what an entry gains only by coming after its close


class Places(NamedTuple):
    """One table's accounts."""

    pot: str
    tray: str
    fee_box: str
    drop_box: str
    jackpot: str
    over_short: str


@lru_cache(maxsize=4096)
def places(table: str) -> Places:
    return Places(*(f"{field.replace('_', '-')}:{table}" for field in Places._fields))


@lru_cache(maxsize=65536)
def player_account(player: str) -> str:
    return PLAYER + (ANONYMOUS if is_anonymous(player) else player)


def split_account(account: str) -> tuple[str, str]:
    """`tray:CD1` is the place `tray` of the owner `CD1`; `cage` has no owner."""
    place, _, owner = account.partition(":")
    return place, owner
