"""What a row of a play log can say. Its event gives its cells and its postings."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from msgspec.structs import fields

from domain import events as ev
from domain.accounting.holdings import IN_CASH
from domain.registry import Registry

CELLS = ("player", "amount", "cards")


@dataclass(frozen=True)
class Action:
    name: str
    event: type[ev.Played]
    wording: str  # in a hand's story, after the player
    spellings: tuple[str, ...] = ()  # other names that files use
    is_slip: bool = False  # it stands outside hands, as an entry of its own
    may_stand_alone: bool = False  # as a slip, at a table with no hand log
    at_table: bool = True
    ends_hand: bool = False
    dealer_event: type[ev.Played] | None = None  # if the house hand's differs
    board_event: type[ev.Played] | None = None  # if it may name no player, being for them all
    # If it differs at the cage: with no table, or else when it is not in cash.
    cage_event: type[ev.Played] | None = None
    needs_ref: bool = False
    is_for_rated: bool = False  # an unrated player cannot make it
    cash_goes: Literal["in", "out"] | None = None  # from or to its player, when it is in cash

    def __post_init__(self) -> None:
        for event in self.events:
            if not event.topic:
                raise TypeError(f"{self.name}'s event has no topic, and so no declared postings")

    @property
    def events(self) -> list[type[ev.Played]]:
        events = self.event, self.dealer_event, self.board_event, self.cage_event
        return [event for event in events if event]

    @property
    def needs_table(self) -> bool:
        return self.at_table and not self.cage_event

    @cached_property
    def tenders(self) -> tuple[str, ...]:
        """Cash, and those that its events can name. None if it has no choice of tender."""
        named = [
            field.type for event in self.events for field in fields(event) if field.name == "tender"
        ]
        return tuple(dict.fromkeys([IN_CASH, *get_args(named[0])])) if named else ()

    def event_for(self, table: str, tender: str) -> type[ev.Played]:
        is_at_cage = not table if self.at_table else tender != IN_CASH
        return self.cage_event if self.cage_event and is_at_cage else self.event

    @cached_property
    def cells(self) -> Mapping[str, bool]:
        """The cells that its row may have, and whether each is needed."""
        return {field.name: field.required for field in fields(self.event) if field.name in CELLS}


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
    ),
    Action("end", ev.HandEnded, "the hand ends", ends_hand=True),
    Action("void", ev.HandVoided, "the hand is void", ("misdeal",), ends_hand=True),
    Action(
        "buy-in",
        ev.ChipsBought,
        "buys in",
        is_slip=True,
        cage_event=ev.ChipsBoughtAtCage,
        cash_goes="in",
    ),
    Action(
        "cash-out",
        ev.ChipsCashed,
        "cashes out",
        is_slip=True,
        at_table=False,
        cage_event=ev.ChipsCashedByBank,
        cash_goes="out",
    ),
    Action("tip", ev.TipGiven, "tips", ("toke",), is_slip=True),
    Action("fill", ev.TrayFilled, "the tray is filled", is_slip=True),
    Action("credit", ev.TrayCredited, "the tray is credited", is_slip=True),
    Action(
        "void-slip",
        ev.SlipVoided,
        "a slip is spoiled",
        is_slip=True,
        cage_event=ev.SlipVoided,
        needs_ref=True,
    ),
    Action(
        "marker",
        ev.MarkerIssued,
        "signs a marker",
        ("marker issue",),
        is_slip=True,
        cage_event=ev.MarkerIssuedAtCage,
        needs_ref=True,
        is_for_rated=True,
    ),
    Action(
        "marker-payment",
        ev.MarkerPaid,
        "pays on a marker",
        ("marker redemption",),
        is_slip=True,
        at_table=False,
        is_for_rated=True,
        cash_goes="in",
    ),
    Action("bank-deposit", ev.DepositMade, "the cage banks", is_slip=True, at_table=False),
    Action("bank-withdrawal", ev.CashWithdrawn, "the cage draws", is_slip=True, at_table=False),
    Action("tips-paid", ev.TipsPaid, "the dealers are paid", is_slip=True, at_table=False),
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
