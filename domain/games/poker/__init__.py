"""Poker of any variant: players contest a pot, and the house rakes it."""

from domain.accounting.flows import CONTRIBUTED, FEES, FLOWS, Flow
from domain.entries.actions import ACTIONS, Action
from domain.findings import FINDING_KINDS, FindingKind
from domain.games.game import Game
from domain.games.poker.events import BlindPosted, JackpotDropped, PotRaked

ACTIONS.register(
    Action("blind", BlindPosted, "posts", ("small blind", "big blind", "straddle", "bring-in")),
    Action("rake", PotRaked, "the house rakes"),
    Action("jackpot-drop", JackpotDropped, "the jackpot gets"),
)
FLOWS.register(
    Flow("blind", "wagered"),
    Flow("rake", figures=(FEES,)),
    Flow("jackpot-drop", figures=(CONTRIBUTED,)),
)
FINDING_KINDS.register(
    FindingKind("wrong-rake", "charge"), FindingKind("wrong-jackpot-drop", "charge")
)

_PLAYERS_ACTIONS = ("ante", "blind", "bet", "fold", "deal", "payout", "jackpot-payout")

GAME = Game(
    name="poker",
    title="poker",
    rules=f"{__name__}.rules:PokerRules",
    first_edition=f"{__name__}.first_edition:FirstPokerRules",
    actions=frozenset({*_PLAYERS_ACTIONS, "rake", "jackpot-drop"}),
    player_counts=range(2, 11),
    seated_by=_PLAYERS_ACTIONS,
    dealer_actions=frozenset({"deal"}),  # the board, as some logs have it
    has_board=True,
    derives_payouts=False,
    has_fee_box=True,
)
