"""Jackpot funds that several tables share.

A hand posts to its table's own jackpot account, as at any table. The events here then pass those
amounts on to the fund, so the table's account ends empty and still shows the table's part.
"""

from typing import NamedTuple

from domain.accounting.accounts import (
    OPENING,
    Places,
    Transfer,
    Transfers,
    meter_of,
    player_account,
    reserve_of,
)
from domain.events.base import Event, MovesNothing
from domain.events.corrections import ChipsMoved
from domain.ids import ANONYMOUS
from domain.money import Cents


class FundOpened(Event, topic="FundOpened/1"):
    """A jackpot fund came into the ledger. A second one corrects the openings by this much."""

    needs_approval = True

    fund: str
    opening: Cents
    opening_reserve: Cents

    def postings(self, at: Places) -> Transfers:
        return _that_move(
            Transfer("opening", OPENING, meter_of(self.fund), self.opening),
            Transfer("opening", OPENING, reserve_of(self.fund), self.opening_reserve),
        )


class ReserveRulesSet(MovesNothing, topic="ReserveRulesSet/1"):
    """How a fund fills its reserve and draws on it, from the heading's day on."""

    needs_approval = True

    fund: str
    percent: int  # of each contribution, in hundredths
    reseed: Cents


class FundJoined(Event, topic="FundJoined/1"):
    """The heading's table plays for a fund from the heading's day on."""

    needs_approval = True

    fund: str
    opening: Cents = 0  # the table's opening jackpot, if it is in the fund from the very start

    def postings(self, at: Places) -> Transfers:
        return _that_move(Transfer("opening", at.jackpot, meter_of(self.fund), self.opening))


class BalanceBrought(Event, topic="BalanceBrought/1"):
    """What a table's own jackpot held when it joined a fund, or a later change in that amount."""

    fund: str
    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("brought", at.jackpot, meter_of(self.fund), self.amount)]


class Contribution(NamedTuple):
    at: str
    amount: Cents
    reserved: Cents  # the part of the amount that went to the reserve


class FundFed(Event, topic="FundFed/1"):
    """A hand's contributions went on to the fund, each at the time when it was made."""

    fund: str
    contributions: tuple[Contribution, ...]

    def postings(self, at: Places) -> Transfers:
        meter, reserve = meter_of(self.fund), reserve_of(self.fund)
        return _that_move(
            Transfer("fund-fed", at.jackpot, meter, sum(c.amount for c in self.contributions)),
            Transfer("reserved", meter, reserve, sum(c.reserved for c in self.contributions)),
        )


class FundClaimed(Event, topic="FundClaimed/1"):
    """The fund paid for a hand's awards, and was reseeded. In a restatement, these are changes."""

    fund: str
    at: str  # when the hand ended
    paid: Cents = 0
    house_won: Cents = 0
    reseeded: Cents = 0
    meter: Cents  # what the meter was then known to hold, before the awards
    reserve: Cents  # and the reserve

    def postings(self, at: Places) -> Transfers:
        meter = meter_of(self.fund)
        return _that_move(
            Transfer("fund-award", meter, at.jackpot, self.paid),
            Transfer("fund-to-house", meter, at.jackpot, self.house_won),
            Transfer("reseed", reserve_of(self.fund), meter, self.reseeded),
        )


class FundTakingsPosted(Event, topic="FundTakingsPosted/1"):
    """The contributions that a fund's count shows from its tables with no hand log.

    Each amount is the change since the last such event.
    """

    fund: str
    amount: Cents
    reserved: Cents  # the part of the amount that went to the reserve

    def postings(self, at: Places) -> Transfers:
        meter = meter_of(self.fund)
        return _that_move(
            Transfer("counted-jackpot", player_account(ANONYMOUS), meter, self.amount),
            Transfer("counted-reserve", meter, reserve_of(self.fund), self.reserved),
        )


class SeedMoved(ChipsMoved, topic="SeedMoved/1"):
    """The house put its own money into a shared fund, or took that money back."""

    def postings(self, at: Places) -> Transfers:
        return [Transfer("seed", self.source, self.target, self.amount)]


def _that_move(*transfers: Transfer) -> Transfers:
    return [transfer for transfer in transfers if transfer.cents]
