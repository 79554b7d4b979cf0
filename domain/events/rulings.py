"""What the ledger ruled on a hand."""

from typing import NamedTuple

from domain.accounting.accounts import Places, Transfer, Transfers
from domain.events.base import Event, MovesNothing
from domain.events.play import award
from domain.ids import DEALER
from domain.money import Cents


class Verdict(NamedTuple):
    player: str
    cards: str | None  # held at the end, if known
    worth: str | None  # "9", "4-high"
    outcome: str
    due: int | None


class HandRuled(MovesNothing, topic="HandRuled/1"):
    """Who won and why, as ruled at booking."""

    why: str
    verdicts: tuple[Verdict, ...]


class PotCleared(Event, topic="PotCleared/1"):
    """What was left in the pot went to the tray; if negative, the tray made it up."""

    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("pot-cleared", at.pot, at.tray, self.amount)]


class JackpotClaimed(MovesNothing, topic="JackpotClaimed/1"):
    """Who, if anyone, was due the jackpot in a hand where it was due or paid."""

    winner: str | None = None
    derived: bool


class JackpotShared(JackpotClaimed, topic="JackpotShared/1"):
    """A claim in which each logged award is a share. Shares are due up to the jackpot's balance."""


class JackpotSharedWrongly(JackpotShared, topic="JackpotShared/2"):
    """As JackpotShared, but these parties had no right to the part that they were paid."""

    undue: tuple[str, ...]


class JackpotCovered(Event, topic="JackpotCovered/1"):
    """More was paid than the jackpot held, and the tray made up the difference."""

    player: str
    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [_cover(self.player, self.amount, at)]


class JackpotCarriedOver(MovesNothing, topic="JackpotCarriedOver/1"):
    """The jackpot went on to the next hand, with its balance as then known."""

    balance: Cents


class JackpotRestated(Event, topic="JackpotRestated/1"):
    """An earlier entry changed what the jackpot held at this hand, and so changed the award.

    `amount` and `covered` are differences from what had been booked.
    """

    player: str
    amount: Cents
    covered: Cents
    balance: Cents  # what the jackpot is now known to have held

    def postings(self, at: Places) -> Transfers:
        both = award(self.player, self.amount, at), _cover(self.player, self.covered, at)
        return [transfer for transfer in both if transfer.cents]


class FindingRaised(MovesNothing, topic="FindingRaised/1"):
    """A rule was broken. Raised again under the same id, it is restated and open."""

    id: str
    kind: str
    player: str | None = None
    expected: Cents | str  # cents, or text
    actual: Cents | str
    detail: str


class FindingResolved(MovesNothing, topic="FindingResolved/1"):
    """A person closed a finding, for the heading's reason."""

    needs_approval = True

    id: str


class FindingWithdrawn(MovesNothing, topic="FindingWithdrawn/1"):
    """A finding no longer applies, because its hand was reversed or a late hand explains it."""

    id: str


def _cover(player: str, cents: int, at: Places) -> Transfer:
    if player == DEALER:  # the house cannot win more than there was
        return award(DEALER, -cents, at)
    return Transfer("jackpot-cover", at.tray, at.jackpot, cents)
