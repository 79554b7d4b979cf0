"""Newer versions of the cage's events, which add a field for the cage or the tender.

A released event can never gain a field, so each of these is a subclass with its own topic.
"""

from typing import Literal

from domain.accounting.accounts import (
    CAGE,
    OPENING,
    PATRONS,
    Places,
    Transfer,
    Transfers,
    player_account,
)
from domain.accounting.holdings import CASH, CHIPS, MARKERS_HELD, OTHER_CHIPS, at_cage
from domain.events import cage as released
from domain.events.cage_slips import paid_from
from domain.events.play import JackpotPaid
from domain.events.slips import ChipsCashed, TrayCredited, TrayFilled
from domain.money import Cents


class NamedCageOpened(released.CageOpened, topic="NamedCageOpened/1"):
    """This cage was counted as the heading's day began. Patrons held `outstanding` in chips."""

    cage: str
    outstanding: Cents = 0

    def postings(self, at: Places) -> Transfers:
        out = [Transfer("cage-opening", OPENING, OTHER_CHIPS, self.outstanding)]
        return [*at_cage(self.cage, super().postings(at)), *(out if self.outstanding else ())]


class ChipsBoughtAtNamedCage(released.ChipsBoughtAtCage, topic="ChipsBoughtAtNamedCage/1"):
    """A buy-in at this cage."""

    cage: str

    def postings(self, at: Places) -> Transfers:
        return at_cage(self.cage, super().postings(at))


class ChipsCashedAtNamedCage(ChipsCashed, topic="ChipsCashedAtNamedCage/1"):
    """A cash-out at this cage."""

    cage: str
    tender: Literal["cash", "check", "wire"]

    def postings(self, at: Places) -> Transfers:
        return _exchanged("cage-cash-out", self.player, self.amount, self.tender, self.cage)


class TrayFilledByNamedCage(TrayFilled, topic="TrayFilledByNamedCage/1"):
    """Chips came from this cage to the tray."""

    cage: str

    def postings(self, at: Places) -> Transfers:
        return at_cage(self.cage, super().postings(at))


class TrayCreditedToNamedCage(TrayCredited, topic="TrayCreditedToNamedCage/1"):
    """Chips went from the tray to this cage."""

    cage: str

    def postings(self, at: Places) -> Transfers:
        return at_cage(self.cage, super().postings(at))


class MarkerIssuedAtNamedCage(released.MarkerIssuedAtCage, topic="MarkerIssuedAtNamedCage/1"):
    """A player signed for chips or cash from this cage. The main cage holds the marker."""

    cage: str = CAGE
    tender: Literal["chips", "cash"]

    def postings(self, at: Places) -> Transfers:
        player = player_account(self.player)
        in_cash = [
            Transfer("marker", CASH, player, self.amount),
            Transfer("marker", player, MARKERS_HELD, self.amount),
        ]
        return at_cage(self.cage, in_cash if self.tender == "cash" else super().postings(at))


class NamedMarkerPaid(released.MarkerPaid, topic="NamedMarkerPaid/1"):
    """A player paid at this cage. `pays` is the ref of the marker that is to be paid first."""

    cage: str = CAGE
    pays: str | None = None

    def postings(self, at: Places) -> Transfers:
        return at_cage(self.cage, super().postings(at))


class DepositMadeByNamedCage(released.DepositMade, topic="DepositMadeByNamedCage/1"):
    """Cash or checks went from this cage to the bank."""

    cage: str

    def postings(self, at: Places) -> Transfers:
        return at_cage(self.cage, super().postings(at))


class CashWithdrawnByNamedCage(released.CashWithdrawn, topic="CashWithdrawnByNamedCage/1"):
    """Cash came from the bank to this cage."""

    cage: str

    def postings(self, at: Places) -> Transfers:
        return at_cage(self.cage, super().postings(at))


class TipsPaidByNamedCage(released.TipsPaid, topic="TipsPaidByNamedCage/1"):
    """This cage took the toke box's chips, and paid the dealers in cash."""

    cage: str

    def postings(self, at: Places) -> Transfers:
        return at_cage(self.cage, super().postings(at))


class JackpotPaidAtCage(JackpotPaid, topic="JackpotPaidAtCage/1"):
    """A cage paid the table's jackpot in cash or by check, and took the jackpot's chips."""

    cage: str = CAGE
    tender: Literal["cash", "check"]

    def postings(self, at: Places) -> Transfers:
        paid = _exchanged("jackpot-cashed", self.player, self.amount, self.tender, self.cage)
        return [*super().postings(at), *paid]


def _exchanged(flow: str, player: str, cents: int, tender: str, cage: str) -> Transfers:
    """A player's chips go into a cage, which pays for them."""
    chips = Transfer(flow, player_account(player), CHIPS, cents)
    return at_cage(cage, [chips, Transfer(flow, paid_from(tender), PATRONS, cents)])
