"""The rows that only poker has."""

from domain.accounting.accounts import Places, Transfer, Transfers, player_account
from domain.events import Played, PlayerMoney
from domain.money import Cents


class BlindPosted(PlayerMoney, topic="BlindPosted/1"):
    """A player made a forced bet, live or dead."""

    def postings(self, at: Places) -> Transfers:
        return [Transfer("blind", player_account(self.player), at.pot, self.amount)]


class PotRaked(Played, topic="PotRaked/1"):
    """The house took its share of the pot."""

    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("rake", at.pot, at.fee_box, self.amount)]


class JackpotDropped(Played, topic="JackpotDropped/1"):
    """Chips went from the pot to the jackpot."""

    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("jackpot-drop", at.pot, at.jackpot, self.amount)]
