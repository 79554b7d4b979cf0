"""The rows of a hand."""

from typing import ClassVar

from domain.accounting.accounts import Places, Transfer, Transfers, player_account
from domain.events.base import Event, MovesNothing
from domain.ids import DEALER
from domain.money import Cents


class Played(Event):
    """A row of a play log. Its `player`, `amount` and `cards` fields are the row's cells."""

    only_tender: ClassVar[str] = "chips"  # what it is paid in, if it has no `tender` field
    at_table: ClassVar[bool | None] = None  # whether its heading names a table; None for either

    at: str
    dealer: str | None = None  # only where it is not the heading's
    ref: str | None = None
    note: str | None = None


class PlayerMoney(Played):
    player: str
    amount: Cents


class AntePlaced(PlayerMoney, topic="AntePlaced/1"):
    """A player anted, and so took a seat."""

    def postings(self, at: Places) -> Transfers:
        return [Transfer("ante", player_account(self.player), at.pot, self.amount)]


class FeeCollected(PlayerMoney, topic="FeeCollected/1"):
    """A player paid the house's fee."""

    def postings(self, at: Places) -> Transfers:
        return [Transfer("fee", player_account(self.player), at.fee_box, self.amount)]


class JackpotBetPlaced(PlayerMoney, topic="JackpotBetPlaced/1"):
    """A player bet on the jackpot."""

    def postings(self, at: Places) -> Transfers:
        return [Transfer("jackpot-bet", player_account(self.player), at.jackpot, self.amount)]


class BetPlaced(PlayerMoney, topic="BetPlaced/1"):
    """A player made the next bet."""

    def postings(self, at: Places) -> Transfers:
        return [Transfer("bet", player_account(self.player), at.pot, self.amount)]


class PlayerFolded(Played, MovesNothing, topic="PlayerFolded/1"):
    """A player gave up the hand."""

    player: str


class CardsDealt(Played, MovesNothing, topic="CardsDealt/1"):
    """A player, or the dealer, was dealt cards."""

    player: str
    cards: str


class BoardDealt(Played, MovesNothing, topic="BoardDealt/1"):
    """Cards were dealt for every player to share."""

    cards: str


class FuryTurned(Played, MovesNothing, topic="FuryTurned/1"):
    """The Fury of the Dragon card was turned up."""

    cards: str


class CardsDiscarded(Played, MovesNothing, topic="CardsDiscarded/1"):
    """A player, or the dealer, threw cards away."""

    player: str
    cards: str


class CardsBought(PlayerMoney, topic="CardsBought/1"):
    """A player paid for draw cards."""

    cards: str | None = None

    def postings(self, at: Places) -> Transfers:
        return [Transfer("draw", player_account(self.player), at.jackpot, self.amount)]


class DealerDrew(Played, MovesNothing, topic="DealerDrew/1"):
    """The dealer drew, free."""

    cards: str | None = None


class PayoutMade(PlayerMoney, topic="PayoutMade/1"):
    """Chips were pushed to a player, returned stakes included."""

    derived: bool | None = None  # true if worked out from the cards, not logged

    def postings(self, at: Places) -> Transfers:
        return [Transfer("payout", at.pot, player_account(self.player), self.amount)]


class JackpotPaid(PlayerMoney, topic="JackpotPaid/1"):
    """The jackpot was paid to a player, or to `dealer` for the house."""

    derived: bool | None = None

    def postings(self, at: Places) -> Transfers:
        return [award(self.player, self.amount, at)]


class HandEnded(Played, MovesNothing, topic="HandEnded/1"):
    """The hand was played out."""


class HandVoided(Played, MovesNothing, topic="HandVoided/1"):
    """The hand was a misdeal."""


def award(player: str, cents: int, at: Places) -> Transfer:
    if player == DEALER:
        return Transfer("jackpot-to-house", at.jackpot, at.tray, cents)
    return Transfer("jackpot-award", at.jackpot, player_account(player), cents)
