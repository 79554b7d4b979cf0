"""Who a player really is, and which of their forms have been filed."""

from domain.events.base import MovesNothing
from domain.money import Cents


class PlayersMerged(MovesNothing, topic="PlayersMerged/1"):
    """Two ids are one person, who goes by the second."""

    needs_approval = True

    player: str
    into: str


class ItemFiled(MovesNothing, topic="ItemFiled/1"):
    """A worklist's item, which the heading's label names, was filed at this amount."""

    needs_approval = True

    player: str
    about: str  # for cash, `in` or `out`; for an award, its hand's entry
    amount: Cents
    ref: str
