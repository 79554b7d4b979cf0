"""What a count sheet says beyond the totals that were counted."""

from domain.events.days import TableCounted
from domain.money import Cents


class TableCountedInFull(TableCounted, topic="TableCounted/2"):
    """A count with further figures. A cell that is absent was not on the sheet."""

    fills: Cents | None = None  # as the count team added them up, whatever slips are booked
    credits: Cents | None = None
    win: Cents | None = None  # negative for a loss
    coupons: Cents | None = None  # found in the drop box; never drop or revenue
    reserve: Cents | None = None  # of a jackpot fund
