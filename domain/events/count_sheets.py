"""What a count sheet says beyond the totals that were counted."""

from domain.events.base import MovesNothing
from domain.events.days import TableCounted
from domain.money import Cents


class TableCountedInFull(TableCounted, topic="TableCounted/2"):
    """A count with further figures. A cell that is absent was not on the sheet."""

    fills: Cents | None = None  # as the count team added them up, whatever slips are booked
    credits: Cents | None = None
    win: Cents | None = None  # negative for a loss
    coupons: Cents | None = None  # found in the drop box; never drop or revenue
    reserve: Cents | None = None  # of a jackpot fund


class PileCounted(MovesNothing, topic="PileCounted/1"):
    """One denomination of a cell of the count before it. A cell's piles add up to the cell."""

    cell: str
    denomination: Cents  # loose coin is given as so many single cents
    pieces: int
