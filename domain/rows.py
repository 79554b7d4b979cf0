"""Rows as events, and back: the log keeps all that a row said."""

from collections.abc import Iterable, Sequence
from typing import Any

from domain import events as ev
from domain.entries import Row
from domain.ids import DEALER, id_key

_EVENT_OF_ACTION: dict[str, type[ev.Played]] = {
    "ante": ev.AntePlaced,
    "fee": ev.FeeCollected,
    "jackpot-bet": ev.JackpotBetPlaced,
    "deal": ev.CardsDealt,
    "bet": ev.BetPlaced,
    "fold": ev.PlayerFolded,
    "fury": ev.FuryTurned,
    "discard": ev.CardsDiscarded,
    "draw": ev.CardsBought,
    "payout": ev.PayoutMade,
    "jackpot-payout": ev.JackpotPaid,
    "end": ev.HandEnded,
    "void": ev.HandVoided,
    "buy-in": ev.ChipsBought,
    "cash-out": ev.ChipsCashed,
    "tip": ev.TipGiven,
    "fill": ev.TrayFilled,
    "credit": ev.TrayCredited,
}
ACTION_OF_EVENT: dict[type[ev.Event], str] = {
    **{event: action for action, event in _EVENT_OF_ACTION.items()},
    ev.DealerDrew: "draw",
}


def dealer_of(rows: Iterable[Row]) -> str:
    """An entry's dealer is the first one named. A row that names none is theirs too."""
    return next((row.dealer for row in rows if row.dealer), "")


def events_of(rows: Sequence[Row]) -> list[ev.Event]:
    usual_dealer = dealer_of(rows)
    events: list[ev.Event] = []
    for at, action, player, amount, cards, dealer, ref, note, _ in rows:
        event_type = _EVENT_OF_ACTION[action]
        fields: dict[str, Any] = {"at": at}
        if player == DEALER and action == "draw":
            event_type = ev.DealerDrew
        elif player:
            fields["player"] = player
        if amount is not None:
            fields["amount"] = amount
        if cards:
            fields["cards"] = cards
        if dealer and dealer != usual_dealer and id_key(dealer) != id_key(usual_dealer):
            fields["dealer"] = dealer
        if ref:
            fields["ref"] = ref
        if note:
            fields["note"] = note
        # The constructor's own validation, without its two Python calls.
        events.append(event_type.__pydantic_validator__.validate_python(fields))
    return events


def rows_of(events: Iterable[ev.Event], usual_dealer: str | None) -> list[Row]:
    """The rows that were logged, leaving out what the ledger derived."""
    return [
        Row(
            event.at,
            ACTION_OF_EVENT[type(event)],
            DEALER if isinstance(event, ev.DealerDrew) else getattr(event, "player", ""),
            getattr(event, "amount", None),
            getattr(event, "cards", None) or "",
            event.dealer or usual_dealer or "",
            event.ref or "",
            event.note or "",
        )
        for event in events
        if isinstance(event, ev.Played) and not getattr(event, "derived", None)
    ]
