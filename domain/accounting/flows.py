"""The flows: each reason for which money moves, such as a fill, a bet or a tip.

A flow declares the player's column, the table's figure and the journal line that it adds to.
Reports ask for figures, so a new flow appears in the right reports without changing them.
"""

from collections.abc import Mapping
from typing import NamedTuple

from domain.registry import Registry

# The sign with which chips that reach a player count in each of their columns.
PLAYER_SIGNS = {
    "wagered": -1,
    "fees": -1,
    "won": 1,
    "buy_ins": 1,
    "cash_outs": -1,
    "tips": -1,
    "adjustments": 1,
    "markers": 1,
}


class Figure(NamedTuple):
    """A figure in a table's reports, such as its fills: what some flows added to one place."""

    name: str
    place: str
    sign: int = 1
    revenue: str | None = None  # the general-ledger account that earns it


WIN = Figure("win", "tray", revenue="Revenue:Win")
FEES = Figure("fees", "fee-box", revenue="Revenue:Fees")
DROP = Figure("drop", "drop-box")
FILLS = Figure("fills", "tray")
CREDITS = Figure("credits", "tray", -1)
MARKERS = Figure("markers", "tray", -1)
TRAY_ADJUSTMENTS = Figure("adjustments", "tray")
DROP_ADJUSTMENTS = Figure("adjustments", "drop-box")
OVER_SHORT = Figure("over_short", "over-short", -1)
CONTRIBUTED = Figure("contributed", "jackpot")
JACKPOT_PAID = Figure("paid", "jackpot", -1)
HOUSE_WON = Figure("house_won", "jackpot", -1)
JACKPOT_ADJUSTMENTS = Figure("adjustments", "jackpot")
JACKPOT_OVER_SHORT = Figure("over_short", "jackpot")
TO_RESERVE = Figure("to_reserve", "jackpot", -1)
RESEEDED = Figure("reseeded", "jackpot")
JOINED = Figure("joined", "jackpot")
RESERVE_ADJUSTMENTS = Figure("reserve_adjustments", "reserve")
RESERVE_OVER_SHORT = Figure("reserve_over_short", "reserve")


class Flow(NamedTuple):
    name: str  # as postings store it
    player_column: str | None = None
    figures: tuple[Figure, ...] = ()
    # The journal transaction that it is in; the flows of one transaction must balance.
    journal: str = "Play"
    # If the flow changes what the house owes without any play or cash, this general-ledger account
    # takes the other side.
    explained_by: str | None = None
    is_movement: bool = True  # False for a bookkeeping step in which no chips move on the floor
    cage_field: str | None = None  # in the cage report, if it can move a holding
    is_from_closing: bool = False  # a late entry has this flow only because its day had closed


_ADJUSTED = (
    TRAY_ADJUSTMENTS,
    DROP_ADJUSTMENTS,
    JACKPOT_ADJUSTMENTS,
    RESERVE_ADJUSTMENTS,
    OVER_SHORT,
)
_OUT = (OVER_SHORT, JACKPOT_OVER_SHORT, RESERVE_OVER_SHORT)
# A jackpot pays out what was counted, so its shortages fall on the pool. This account offsets them
# in the house's over/short. If the house makes a shortage good, that seed is the only expense.
_POOL_VARIANCE = "Expenses:JackpotOverShort"

# In the order of a day's journal. Each slip in domain/events/cage_slips.py adds its own flow.
FLOWS = Registry(
    Flow("opening", journal="New tables", explained_by="Equity:Opening", is_movement=False),
    Flow(
        "cage-opening",
        journal="Opening count of the cage",
        explained_by="Equity:Opening",
        is_movement=False,
    ),
    Flow("bank-withdrawal", journal="Bank withdrawals", cage_field="withdrawals"),
    Flow("fill", figures=(FILLS,), journal="Fills", cage_field="fills"),
    Flow("buy-in", "buy_ins", (DROP,), "Buy-ins"),
    Flow("cage-buy-in", "buy_ins", journal="Buy-ins", cage_field="buy_ins"),
    Flow("marker", "markers", (MARKERS,), "Markers", cage_field="markers_issued"),
    Flow("ante", "wagered"),
    Flow("bet", "wagered"),
    Flow("fee", "fees", (FEES,)),
    Flow("jackpot-bet", "wagered", (CONTRIBUTED,)),
    Flow("draw", "wagered", (CONTRIBUTED,)),
    Flow("payout", "won"),
    Flow("pot-cleared", figures=(WIN,)),
    Flow("made-good", "won", (WIN,)),
    Flow("jackpot-award", "won", (JACKPOT_PAID,)),
    Flow("jackpot-cover", figures=(WIN, JACKPOT_PAID)),
    Flow("jackpot-to-house", figures=(WIN, HOUSE_WON)),
    # A table passes its contributions on to a shared fund, which pays for the table's awards. Each
    # figure then comes to nothing for the table's own jackpot, and shows for the fund.
    Flow("fund-fed", figures=(CONTRIBUTED,)),
    Flow("fund-award", figures=(JACKPOT_PAID,)),
    Flow("fund-to-house", figures=(HOUSE_WON,)),
    Flow("reserved", figures=(TO_RESERVE,)),
    Flow("reseed", figures=(RESEEDED,)),
    Flow("brought", figures=(JOINED,), journal="Jackpots brought to a fund"),
    # What the counts show at a table with no hand log. Unrated players take the other side.
    Flow("counted-drop", "buy_ins", (DROP,)),
    Flow("counted-win", "wagered", (WIN,)),
    Flow("counted-fees", "fees", (FEES,)),
    Flow("counted-jackpot", "wagered", (CONTRIBUTED,)),
    Flow("counted-reserve", figures=(TO_RESERVE,)),
    Flow("absorbed", figures=_OUT, explained_by=_POOL_VARIANCE, is_from_closing=True),
    Flow("opening-absorbed", explained_by="Equity:Opening", is_from_closing=True),
    Flow("tip", "tips", journal="Tips"),
    Flow("cash-out", "cash_outs", journal="Cash-outs", cage_field="cash_outs"),
    Flow("bank-cash-out", "cash_outs", journal="Cash-outs", cage_field="cash_outs"),
    Flow("cage-cash-out", "cash_outs", journal="Cash-outs", cage_field="cash_outs"),
    Flow("jackpot-cashed", "cash_outs", journal="Cash-outs", cage_field="jackpots_paid"),
    Flow("marker-payment", "markers", journal="Marker payments", cage_field="marker_payments"),
    Flow("check-repaid", journal="Marker payments", cage_field="marker_payments"),
    Flow("prize-added", journal="Tournaments"),
    Flow("write-off", "markers", journal="Write-offs", cage_field="write_offs"),
    Flow("tips-paid", journal="Tips paid", cage_field="tips_paid"),
    Flow("bank-deposit", journal="Bank deposits", cage_field="deposits"),
    Flow("credit", figures=(CREDITS,), journal="Credits", cage_field="credits"),
    Flow(
        "seed",
        "adjustments",
        _ADJUSTED,
        "Jackpot seed",
        "Expenses:JackpotSeed",
        cage_field="adjustments",
    ),
    Flow(
        "adjustment",
        "adjustments",
        _ADJUSTED,
        "Adjustments",
        "Expenses:Adjustments",
        cage_field="adjustments",
    ),
    Flow("over-short", None, _OUT, "Over and short", _POOL_VARIANCE, is_movement=False),
    Flow("box-emptied", journal="Boxes to the cage", is_movement=False, is_from_closing=True),
)


@FLOWS.derived
def _feeding() -> tuple[Mapping[Figure, list[str]], Mapping[tuple[str, str], Figure]]:
    pairs = [(flow.name, figure) for flow in FLOWS.values() for figure in flow.figures]
    flows = {wanted: [flow for flow, figure in pairs if figure == wanted] for _, wanted in pairs}
    return flows, {(flow, figure.place): figure for flow, figure in pairs}


def flows_of(figure: Figure) -> list[str]:
    flows, _ = _feeding()
    return flows.get(figure, [])


def figure_fed(flow: str, place: str) -> Figure | None:
    """The figure that a flow feeds when it reaches or leaves this kind of place."""
    _, figures = _feeding()
    return figures.get((flow, place))
