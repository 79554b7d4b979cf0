"""Counts, and the signing off of a gaming day."""

from domain.accounts import CAGE, Places, Transfer, Transfers, places, split_account
from domain.events.base import Event, MovesNothing
from domain.money import Cents


class TableCounted(MovesNothing, topic="TableCounted/1"):
    """Places were physically counted. A cell that is absent was not."""

    opener: Cents | None = None
    closer: Cents | None = None
    drop: Cents | None = None
    fees: Cents | None = None
    jackpot: Cents | None = None


class CountChecked(MovesNothing, topic="CountChecked/1"):
    """One line of the reconciliation, as signed off."""

    table: str
    check: str
    expected: Cents
    counted: Cents | None = None


class OverShortPosted(Event, topic="OverShortPosted/1"):
    """A place was brought to its count. The amount is counted less book."""

    account: str
    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("over-short", _over_short_of(self.account), self.account, self.amount)]


class BoxEmptied(Event, topic="BoxEmptied/1"):
    """A drop or fee box went to the cage."""

    account: str
    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("box-emptied", self.account, CAGE, self.amount)]


class LegAbsorbed(Event, topic="LegAbsorbed/1"):
    """A closed count already held this much of a late entry, so it goes to over/short."""

    account: str
    amount: Cents
    counted_on: str

    def postings(self, at: Places) -> Transfers:
        return [Transfer("absorbed", self.account, _over_short_of(self.account), self.amount)]


class DayClosed(MovesNothing, topic="DayClosed/1"):
    """The heading's day, and every day before it, was signed off."""

    variance_threshold: Cents
    open_findings: int
    accepted_variances: bool


def _over_short_of(account: str) -> str:
    _, table = split_account(account)
    return places(table).over_short
