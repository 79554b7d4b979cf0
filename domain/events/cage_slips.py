"""The slips that a cashier writes. To add one, declare its event here under `@cage_slip`.

The event's fields are the row's cells, and a field with no default is a cell that the row needs.
Its `tender` field lists the tenders that it takes, the default first. Reading, refusals, the
journal, the cage's report and the cash worklist all follow from the declaration.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, ClassVar, Literal, TypeVar

from domain.accounting.accounts import (
    CAGE,
    OPENING,
    PATRONS,
    Places,
    Transfer,
    Transfers,
    player_account,
)
from domain.accounting.flows import FLOWS, TRAY_ADJUSTMENTS, Figure, Flow
from domain.accounting.holdings import (
    BANK,
    CASH,
    CHECKS,
    FRONT_MONEY,
    IN_CHIPS,
    MARKERS_HELD,
    PAID_OUT,
    PRIZE_POOL,
    PROMOTIONS,
    RETURNED_CHECKS,
    TENDERS,
    TOURNAMENT_FEES,
    at_cage,
    holdings_of,
)
from domain.events.action import Action
from domain.events.play import Played
from domain.ids import ANONYMOUS
from domain.money import Cents


class CageSlip(Played):
    flow: ClassVar[str]  # its action's name

    amount: Cents

    def _moves(self, *accounts: str) -> Transfers:
        """The amount passes from each account to the next."""
        steps = pairwise(accounts)
        return [Transfer(self.flow, source, target, self.amount) for source, target in steps]


class WindowSlip(CageSlip):
    """A slip at a cage's window. Only chips change a player's balance; the rest passes through."""

    cage: str = CAGE

    def _taken_in(self, tender: str, player: str, owed_as: str) -> Transfers:
        patron, kept_in = player_account(player), TENDERS[tender]
        if tender == IN_CHIPS:
            return at_cage(
                self.cage, [*self._moves(owed_as, PATRONS), *self._moves(patron, kept_in)]
            )
        return at_cage(self.cage, self._moves(owed_as, patron, kept_in))

    def _paid_out(self, tender: str, player: str, charged_to: str) -> Transfers:
        patron = player_account(player)
        if tender == IN_CHIPS:
            chips = self._moves(TENDERS[tender], patron)
            return at_cage(self.cage, [*chips, *self._moves(PATRONS, charged_to)])
        return at_cage(self.cage, self._moves(paid_from(tender), patron, charged_to))


def paid_from(tender: str) -> str:
    """The house's own checks are drawn on the bank. The checks in a cage are patrons'."""
    return BANK if tender == "check" else TENDERS[tender]


CAGE_ACTIONS: list[Action] = []
_Slip = TypeVar("_Slip", bound=type[CageSlip])


def cage_slip(
    name: str,
    wording: str,
    *,
    journal: str,
    cage_field: str | None = None,
    player_column: str = "adjustments",
    figures: tuple[Figure, ...] = (),
    **options: Any,
) -> Callable[[_Slip], _Slip]:
    """Declares the slip's flow and its action. `options` are further fields of the action."""

    def declare(event: _Slip) -> _Slip:
        event.flow = name
        FLOWS.register(Flow(name, player_column, figures, journal, cage_field=cage_field))
        described: dict[str, Any] = {"at_table": False, **options}
        CAGE_ACTIONS.append(Action(name, event, wording, is_slip=True, **described))
        return event

    return declare


@cage_slip("transfer", "one cage sends another", journal="Cage transfers", cage_field="transfers")
class SentToCage(WindowSlip, topic="SentToCage/1"):
    """Cash, chips or checks went from one cage to another."""

    to: str
    tender: Literal["cash", "chips", "check"]

    def postings(self, at: Places) -> Transfers:
        holding = "checks" if self.tender == "check" else self.tender
        return self._moves(holdings_of(self.cage)[holding], holdings_of(self.to)[holding])


@cage_slip(
    "front-money",
    "deposits front money",
    journal="Front money",
    cage_field="front_money_in",
    player_column="cash_outs",
    spellings=("front money in",),
    goes="in",
    is_for_rated=True,
)
class FrontMoneyDeposited(WindowSlip, topic="FrontMoneyDeposited/1"):
    """A player left money with the house, which owes it back."""

    player: str
    tender: Literal["cash", "chips", "check", "wire"]

    def postings(self, at: Places) -> Transfers:
        return self._taken_in(self.tender, self.player, f"{FRONT_MONEY}:{self.player}")


@cage_slip(
    "front-money-out",
    "takes out front money",
    journal="Front money",
    cage_field="front_money_out",
    player_column="buy_ins",
    goes="out",
    is_for_rated=True,
)
class FrontMoneyWithdrawn(WindowSlip, topic="FrontMoneyWithdrawn/1"):
    """A player took back money that they had left with the house."""

    player: str
    tender: Literal["cash", "chips", "check", "wire"]

    def postings(self, at: Places) -> Transfers:
        return self._paid_out(self.tender, self.player, f"{FRONT_MONEY}:{self.player}")


@cage_slip(
    "check-cashed",
    "cashes a check",
    journal="Checks cashed",
    cage_field="checks_cashed",
    goes="out",
    takes_in="check",
)
class CheckCashed(WindowSlip, topic="CheckCashed/1"):
    """A player gave a check, and took cash."""

    only_tender = "cash"

    player: str

    def postings(self, at: Places) -> Transfers:
        return at_cage(self.cage, self._moves(CASH, player_account(self.player), CHECKS))


@cage_slip(
    "returned-check",
    "has a check returned",
    journal="Returned checks",
    needs_ref=True,
    is_for_rated=True,
)
class CheckReturned(CageSlip, topic="CheckReturned/1"):
    """The bank took back what it had credited for a player's check. The player owes it."""

    only_tender = "check"

    player: str

    def postings(self, at: Places) -> Transfers:
        return self._moves(BANK, player_account(self.player), RETURNED_CHECKS)


@cage_slip(
    "promotion",
    "is given a promotion",
    journal="Promotions",
    cage_field="promotions",
    figures=(TRAY_ADJUSTMENTS,),  # so that a table's counted win allows for it
    goes="out",
    at_table=True,
    table_is_optional=True,
)
class PromotionPaid(WindowSlip, topic="PromotionPaid/1"):
    """The house gave away cash or chips: from a cage, or in chips from the heading's table."""

    player: str | None = None
    account: str | None = None
    tender: Literal["cash", "chips"]

    def postings(self, at: Places) -> Transfers:
        player, expense = self.player or ANONYMOUS, f"{PROMOTIONS}:{self.account or ''}"
        if at.is_of_table:
            return [*self._moves(at.tray, player_account(player)), *self._moves(PATRONS, expense)]
        return self._paid_out(self.tender, player, expense)


@cage_slip("paid-out", "the cage pays out", journal="Paid-outs", cage_field="paid_outs", goes="out")
class ExpensePaid(WindowSlip, topic="ExpensePaid/1"):
    """A cage paid one of the house's expenses."""

    account: str
    tender: Literal["cash", "check"]

    def postings(self, at: Places) -> Transfers:
        return at_cage(self.cage, self._moves(paid_from(self.tender), f"{PAID_OUT}:{self.account}"))


class TournamentSlip(WindowSlip):
    player: str
    tournament: str
    tender: Literal["cash", "chips", "check"]


@cage_slip(
    "tournament-entry",
    "enters a tournament",
    journal="Tournaments",
    cage_field="tournament_entries",
    player_column="cash_outs",
    goes="in",
)
class TournamentEntered(TournamentSlip, topic="TournamentEntered/1"):
    """A player paid into a tournament's prize pool."""

    def postings(self, at: Places) -> Transfers:
        return self._taken_in(self.tender, self.player, f"{PRIZE_POOL}:{self.tournament}")


@cage_slip(
    "tournament-fee",
    "pays a tournament's fee",
    journal="Tournaments",
    cage_field="tournament_fees",
    player_column="cash_outs",
    goes="in",
)
class TournamentFeePaid(TournamentSlip, topic="TournamentFeePaid/1"):
    """A player paid the house's fee for a tournament, which is revenue."""

    def postings(self, at: Places) -> Transfers:
        return self._taken_in(self.tender, self.player, f"{TOURNAMENT_FEES}:{self.tournament}")


@cage_slip(
    "tournament-prize",
    "wins a tournament prize",
    journal="Tournaments",
    cage_field="tournament_prizes",
    player_column="buy_ins",
    goes="out",
)
class PrizePaid(TournamentSlip, topic="PrizePaid/1"):
    """A player was paid from a tournament's prize pool."""

    def postings(self, at: Places) -> Transfers:
        return self._paid_out(self.tender, self.player, f"{PRIZE_POOL}:{self.tournament}")


@cage_slip(
    "opening-marker",
    "owed a marker when the ledger began",
    journal="Debts from before the ledger",
    cage_field="opening_markers",
    needs_ref=True,
    is_for_rated=True,
    is_opening=True,
)
class MarkerBroughtForward(CageSlip, topic="MarkerBroughtForward/1"):
    """A player owed this marker before the ledger began. `at` is when it was issued."""

    player: str

    def postings(self, at: Places) -> Transfers:
        return self._moves(OPENING, player_account(self.player), MARKERS_HELD)


@cage_slip(
    "opening-front-money",
    "had front money when the ledger began",
    journal="Debts from before the ledger",
    needs_ref=True,
    is_for_rated=True,
    is_opening=True,
)
class FrontMoneyBroughtForward(CageSlip, topic="FrontMoneyBroughtForward/1"):
    """The house held this much for a player before the ledger began."""

    only_tender = "cash"

    player: str

    def postings(self, at: Places) -> Transfers:
        return self._moves(f"{FRONT_MONEY}:{self.player}", player_account(self.player), OPENING)
