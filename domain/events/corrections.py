"""Postings undone, and chips that moved outside any log."""

from collections.abc import Iterable

from domain.accounting.accounts import CAGE, Places, Transfer, Transfers, split_account
from domain.events.base import Event, MovesNothing
from domain.money import Cents


class Mirror(Event):
    """Undoes one earlier transfer, by posting the same transfer with the opposite sign."""

    flow: str
    source: str
    target: str
    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer(self.flow, self.source, self.target, -self.amount)]


class StakeReturned(Mirror, topic="StakeReturned/1"):
    """A posting of a void hand was given back."""


class PostingReversed(Mirror, topic="PostingReversed/1"):
    """A posting of a reversed entry was undone."""

    needs_approval = True


class HandReversed(MovesNothing, topic="HandReversed/1"):
    """A hand that was played out no longer counts for the table or these players."""

    needs_approval = True

    players: tuple[str, ...]


class ChipsMoved(Event, topic="ChipsMoved/1"):
    """An adjustment: chips really moved between two accounts."""

    needs_approval = True

    source: str
    target: str
    amount: Cents

    def postings(self, at: Places) -> Transfers:
        (source, _), (target, _) = split_account(self.source), split_account(self.target)
        flow = "seed" if target == "jackpot" and source in (CAGE, "tray") else "adjustment"
        return [Transfer(flow, self.source, self.target, self.amount)]


class HandMadeGood(ChipsMoved, topic="HandMadeGood/1"):
    """Chips moved between a tray and a player to put a mispaid hand right. It counts as play."""

    finding: str

    def postings(self, at: Places) -> Transfers:
        return [Transfer("made-good", self.source, self.target, self.amount)]


def mirrors(transfers: Iterable[Transfer], mirror: type[Mirror]) -> list[Event]:
    return [
        mirror(flow=move.flow, source=move.source, target=move.target, amount=move.cents)
        for move in transfers
    ]
