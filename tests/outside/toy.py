"""A game, a slip, a read model and a report, which the product's source knows nothing of."""

from collections import Counter
from typing import Annotated, NamedTuple

from domain.accounting.accounts import CAGE, Transfer, player_account
from domain.accounting.flows import FLOWS, Flow
from domain.entries.actions import ACTIONS, Action
from domain.events import PlayerMoney, Verdict
from domain.findings import FINDING_KINDS, FindingKind
from domain.games import GAMES
from domain.games.game import Game
from domain.games.rules import GameRules
from domain.games.ruling import Ruling
from domain.settings import PositiveAmount
from projections.models import READ_MODELS
from projections.report import Column, Option, money, tabulate
from projections.reports import REPORTS, ReportType
from projections.store.read_model import ReadModel, RevisedTable


class CoinCalled(PlayerMoney, topic="CoinCalled/1"):
    def postings(self, at):
        return [Transfer("call", player_account(self.player), at.pot, self.amount)]


class CompGiven(PlayerMoney, topic="CompGiven/1"):
    def postings(self, at):
        return [Transfer("comp", CAGE, player_account(self.player), self.amount)]


class Rules(GameRules):
    """The first to call wins even money from the house, and the rest lose."""

    stake: PositiveAmount

    def rule(self, rows, seats):
        winner, *losers = seats
        verdicts = [Verdict(winner, None, None, "wins", 2 * seats[winner].total("call"))]
        verdicts += (Verdict(player, None, None, "loses", 0) for player in losers)
        checks = (seat.check("wrong-stake", "call", self.stake) for seat in seats.values())
        return Ruling(f"{winner} called first.", verdicts, [one for some in checks for one in some])


class Comp(NamedTuple):
    day: str
    player: str
    cents: int


COMPS = RevisedTable("comps", Comp, ["day", "player"])


def _given(event, booking, changes):
    changes.add(COMPS, Comp(booking.heading.posting_day, event.player, event.amount), "cents")


def comps_report(books, period, *, who: Annotated[str | None, Option("One player.", "ID")] = None):
    """List what each player was given."""
    given = Counter()
    for comp in COMPS.select(books.db, "day BETWEEN ? AND ?", period.first, period.last):
        given[comp.player] += comp.cents
    rows = sorted(row for row in given.items() if who in (None, row[0]))
    return tabulate(f"Comps, {period}", [Column("player"), money("given")], rows)


ACTIONS.register(
    Action("call", CoinCalled, "calls"),
    Action("comp", CompGiven, "is given", is_slip=True, at_table=False),
)
FLOWS.register(
    Flow("call", "wagered"),
    Flow("comp", "adjustments", journal="Comps", explained_by="Expenses:Comps"),
)
FINDING_KINDS.register(FindingKind("wrong-stake"))
GAMES.register(
    Game(
        name="coin",
        title="Coin",
        rules=f"{__name__}:Rules",
        actions=frozenset({"call", "payout"}),
        player_counts=range(1, 4),
        seated_by=("call",),
        is_banked=True,
    )
)
READ_MODELS.register(ReadModel("comps", 1, [COMPS], {CompGiven: _given}))
REPORTS.register(ReportType("comps", f"{__name__}:comps_report"))
