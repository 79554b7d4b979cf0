"""The rows outside hands."""

from domain.accounting.accounts import (
    CAGE,
    PATRONS,
    TIPS,
    Places,
    Transfer,
    Transfers,
    player_account,
)
from domain.events.base import MovesNothing
from domain.events.play import Played, PlayerMoney
from domain.money import Cents


class ChipsBought(PlayerMoney, topic="ChipsBought/1"):
    """A buy-in: cash into the drop box, chips from the tray."""

    only_tender = "cash"
    at_table = True

    def postings(self, at: Places) -> Transfers:
        cash = Transfer("buy-in", PATRONS, at.drop_box, self.amount)
        return [cash, Transfer("buy-in", at.tray, player_account(self.player), self.amount)]


class ChipsCashed(PlayerMoney, topic="ChipsCashed/1"):
    """A cash-out at the cage."""

    only_tender = "cash"

    def postings(self, at: Places) -> Transfers:
        return [Transfer("cash-out", player_account(self.player), PATRONS, self.amount)]


class TipGiven(PlayerMoney, topic="TipGiven/1"):
    """A player tipped the dealers."""

    def postings(self, at: Places) -> Transfers:
        return [Transfer("tip", player_account(self.player), TIPS, self.amount)]


class TrayFilled(Played, topic="TrayFilled/1"):
    """Chips came from the cage to the tray."""

    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("fill", CAGE, at.tray, self.amount)]


class TrayCredited(Played, topic="TrayCredited/1"):
    """Chips went from the tray to the cage."""

    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("credit", at.tray, CAGE, self.amount)]


class SlipVoided(Played, MovesNothing, topic="SlipVoided/1"):
    """A numbered slip was spoiled. Any amount is only what had been written on it."""

    amount: Cents | None = None
