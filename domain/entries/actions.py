"""What a row of a play log can say. Its event gives its cells and its postings."""

from collections.abc import Mapping

from domain import events as ev
from domain.events.action import CELLS as CELLS
from domain.events.action import Action as Action
from domain.events.cage_slips import CAGE_ACTIONS
from domain.registry import Registry

ACTIONS = Registry(
    Action("ante", ev.AntePlaced, "antes", ("ante bet",)),
    Action("fee", ev.FeeCollected, "pays the fee", ("collection", "collection fee", "house fee")),
    Action("jackpot-bet", ev.JackpotBetPlaced, "bets on the jackpot", ("dynamite bet",)),
    Action("deal", ev.CardsDealt, "is dealt", board_event=ev.BoardDealt),
    Action("bet", ev.BetPlaced, "bets", ("play", "play bet")),
    Action("fold", ev.PlayerFolded, "folds"),
    Action(
        "fury",
        ev.FuryTurned,
        "the Fury is",
        ("fury card", "fury of the dragon", "fury of the dragon card"),
    ),
    Action("discard", ev.CardsDiscarded, "throws"),
    Action("draw", ev.CardsBought, "draws", dealer_event=ev.DealerDrew),
    Action("payout", ev.PayoutMade, "is paid"),
    Action(
        "jackpot-payout",
        ev.JackpotPaid,
        "takes the jackpot",
        ("dynamite payout",),
        may_stand_alone=True,
        other_events=(ev.JackpotPaidAtCage,),
        goes="out",
    ),
    Action("end", ev.HandEnded, "the hand ends", ends_hand=True),
    Action("void", ev.HandVoided, "the hand is void", ("misdeal",), ends_hand=True),
    Action(
        "buy-in",
        ev.ChipsBought,
        "buys in",
        is_slip=True,
        table_is_optional=True,
        other_events=(ev.ChipsBoughtAtCage, ev.ChipsBoughtAtNamedCage),
        goes="in",
    ),
    Action(
        "cash-out",
        ev.ChipsCashed,
        "cashes out",
        is_slip=True,
        at_table=False,
        other_events=(ev.ChipsCashedByBank, ev.ChipsCashedAtNamedCage),
        goes="out",
    ),
    Action("tip", ev.TipGiven, "tips", ("toke",), is_slip=True),
    Action(
        "fill",
        ev.TrayFilled,
        "the tray is filled",
        is_slip=True,
        other_events=(ev.TrayFilledByNamedCage,),
    ),
    Action(
        "credit",
        ev.TrayCredited,
        "the tray is credited",
        is_slip=True,
        other_events=(ev.TrayCreditedToNamedCage,),
    ),
    Action(
        "void-slip",
        ev.SlipVoided,
        "a slip is spoiled",
        is_slip=True,
        table_is_optional=True,
        needs_ref=True,
    ),
    Action(
        "marker",
        ev.MarkerIssued,
        "signs a marker",
        ("marker issue",),
        is_slip=True,
        table_is_optional=True,
        other_events=(ev.MarkerIssuedAtCage, ev.MarkerIssuedAtNamedCage),
        goes="out",
        needs_ref=True,
        is_for_rated=True,
    ),
    Action(
        "marker-payment",
        ev.MarkerPaid,
        "pays on a marker",
        ("marker redemption",),
        other_events=(ev.NamedMarkerPaid,),
        is_slip=True,
        at_table=False,
        is_for_rated=True,
        goes="in",
    ),
    Action(
        "bank-deposit",
        ev.DepositMade,
        "the cage banks",
        is_slip=True,
        at_table=False,
        other_events=(ev.DepositMadeByNamedCage,),
    ),
    Action(
        "bank-withdrawal",
        ev.CashWithdrawn,
        "the cage draws",
        is_slip=True,
        at_table=False,
        other_events=(ev.CashWithdrawnByNamedCage,),
    ),
    Action(
        "tips-paid",
        ev.TipsPaid,
        "the dealers are paid",
        is_slip=True,
        at_table=False,
        other_events=(ev.TipsPaidByNamedCage,),
    ),
    *CAGE_ACTIONS,
)


@ACTIONS.derived
def slip_actions() -> tuple[str, ...]:
    return tuple(action.name for action in ACTIONS.values() if action.is_slip)


@ACTIONS.derived
def slip_kinds() -> tuple[str, ...]:
    """The actions that can be entries of their own."""
    return (*slip_actions(), *(name for name in ACTIONS if ACTIONS[name].may_stand_alone))


@ACTIONS.derived
def actions_by_event() -> Mapping[type[ev.Event], Action]:
    return {event: action for action in ACTIONS.values() for event in action.events}


@ACTIONS.derived
def opening_kinds() -> tuple[str, ...]:
    """The slips that tell of a debt from before the ledger began."""
    return tuple(action.name for action in ACTIONS.values() if action.is_opening)
