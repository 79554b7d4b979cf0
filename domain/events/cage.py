"""The cage: its opening and counts, the slips at its window, and markers."""

from typing import ClassVar, Literal

from domain.accounting.accounts import (
    OPENING,
    PATRONS,
    TIPS,
    Places,
    Transfer,
    Transfers,
    player_account,
)
from domain.accounting.holdings import (
    BAD_DEBT,
    BANK,
    CASH,
    CHIPS,
    MARKERS_HELD,
    PROMOTIONS,
    RETURNED_CHECKS,
    TENDERS,
)
from domain.events.base import Event
from domain.events.days import Counted, LegAbsorbed
from domain.events.play import Played, PlayerMoney
from domain.ids import ANONYMOUS
from domain.money import Cents


class CageOpened(Event, topic="CageOpened/1"):
    """The cage's opening count, as the heading's day began. Its cash and chips start here."""

    needs_approval = True

    cash: Cents
    chips: Cents

    def postings(self, at: Places) -> Transfers:
        amounts = (CASH, self.cash), (CHIPS, self.chips)
        return [Transfer("cage-opening", OPENING, *amount) for amount in amounts if amount[1]]


class OpeningAbsorbed(LegAbsorbed, topic="OpeningAbsorbed/1"):
    """A late entry's money was already in the cage's opening count, so it is not added again."""

    def postings(self, at: Places) -> Transfers:
        return [Transfer("absorbed", self.account, OPENING, self.amount)]


class OpeningChipsAbsorbed(OpeningAbsorbed, topic="OpeningChipsAbsorbed/1"):
    """The same for chips. Its own flow shows that none was lost or found, so no debt changes."""

    def postings(self, at: Places) -> Transfers:
        return [Transfer("opening-absorbed", self.account, OPENING, self.amount)]


class CageCounted(Counted, topic="CageCounted/1"):
    """The cage's holdings were physically counted. One that is absent was not."""

    cash: Cents | None = None
    chips: Cents | None = None
    checks: Cents | None = None
    markers: Cents | None = None


class ChipsBoughtAtCage(PlayerMoney, topic="ChipsBoughtAtCage/1"):
    """A buy-in at the cage: the tender in, the cage's chips out."""

    at_table = False

    tender: Literal["cash", "check", "wire"]

    def postings(self, at: Places) -> Transfers:
        return [
            Transfer("cage-buy-in", PATRONS, TENDERS[self.tender], self.amount),
            Transfer("cage-buy-in", CHIPS, player_account(self.player), self.amount),
        ]


class ChipsCashedByBank(PlayerMoney, topic="ChipsCashedByBank/1"):
    """A cash-out that was paid from the bank."""

    tender: Literal["check", "wire"]

    def postings(self, at: Places) -> Transfers:
        return [
            Transfer("bank-cash-out", player_account(self.player), CHIPS, self.amount),
            Transfer("bank-cash-out", BANK, PATRONS, self.amount),
        ]


class MarkerIssued(PlayerMoney, topic="MarkerIssued/1"):
    """A player signed for chips from a tray. The cage holds the marker."""

    at_table: ClassVar[bool | None] = True

    def postings(self, at: Places) -> Transfers:
        return self._lent_from(at.tray)

    def _lent_from(self, chips: str) -> Transfers:
        return [
            Transfer("marker", PATRONS, MARKERS_HELD, self.amount),
            Transfer("marker", chips, player_account(self.player), self.amount),
        ]


class MarkerIssuedAtCage(MarkerIssued, topic="MarkerIssuedAtCage/1"):
    """A player signed for chips from the cage."""

    at_table = False

    def postings(self, at: Places) -> Transfers:
        return self._lent_from(CHIPS)


class MarkerPaid(PlayerMoney, topic="MarkerPaid/1"):
    """A player paid on their markers. It passes through their account, which only chips change."""

    tender: Literal["cash", "check", "wire", "chips"]

    def postings(self, at: Places) -> Transfers:
        player, holding = player_account(self.player), TENDERS[self.tender]
        return [
            Transfer(
                "marker-payment", MARKERS_HELD, PATRONS if holding == CHIPS else player, self.amount
            ),
            Transfer("marker-payment", player, holding, self.amount),
        ]


class MarkerWrittenOff(Event, topic="MarkerWrittenOff/1"):
    """What was outstanding on a marker became bad debt. `marker` is the marker's entry."""

    needs_approval = True

    marker: str
    player: str
    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return self._given_up(MARKERS_HELD)

    def _given_up(self, debts: str) -> Transfers:
        player = player_account(self.player)
        return [
            Transfer("write-off", debts, player, self.amount),
            Transfer("write-off", player, BAD_DEBT, self.amount),
        ]


class CheckWrittenOff(MarkerWrittenOff, topic="CheckWrittenOff/1"):
    """What was outstanding on a returned check became bad debt. `marker` is the check's entry."""

    def postings(self, at: Places) -> Transfers:
        return self._given_up(RETURNED_CHECKS)


class DepositMade(Played, topic="DepositMade/1"):
    """Cash or checks went from the cage to the bank."""

    amount: Cents
    tender: Literal["cash", "check"]

    def postings(self, at: Places) -> Transfers:
        return [Transfer("bank-deposit", TENDERS[self.tender], BANK, self.amount)]


class CashWithdrawn(Played, topic="CashWithdrawn/1"):
    """Cash came from the bank to the cage."""

    only_tender = "cash"

    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("bank-withdrawal", BANK, CASH, self.amount)]


class TipsPaid(Played, topic="TipsPaid/1"):
    """The cage took the toke box's chips, and paid the dealers in cash."""

    only_tender = "cash"

    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [
            Transfer("tips-paid", TIPS, CHIPS, self.amount),
            Transfer("tips-paid", CASH, PATRONS, self.amount),
        ]


class PaymentApplied(Event, topic="PaymentApplied/1"):
    """This much more of a marker payment went to a returned check, and so freed no marker."""

    amount: Cents

    def postings(self, at: Places) -> Transfers:
        return [Transfer("check-repaid", RETURNED_CHECKS, MARKERS_HELD, self.amount)]


class ShortfallCovered(Event, topic="ShortfallCovered/1"):
    """The toke box or a prize pool paid out this much more than it held.

    Unrated players gave the rest of the tips. The rest of a prize is a promotion.
    """

    account: str
    amount: Cents

    def postings(self, at: Places) -> Transfers:
        if self.account == TIPS:
            return [Transfer("tip", player_account(ANONYMOUS), TIPS, self.amount)]
        return [Transfer("prize-added", self.account, f"{PROMOTIONS}:", self.amount)]
