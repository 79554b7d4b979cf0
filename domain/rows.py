"""Rows as events, and back: the log keeps all that a row said."""

from collections.abc import Iterable, Sequence
from typing import Any

from domain import events as ev
from domain.actions import ACTIONS, actions_by_event
from domain.cage import IN_CASH
from domain.entries import Row, Slip
from domain.ids import DEALER, id_key


def dealer_of(rows: Iterable[Row]) -> str:
    """An entry's dealer is the first one named. A row that names none is theirs too."""
    return next((row.dealer for row in rows if row.dealer), "")


def events_of(rows: Sequence[Row]) -> list[ev.Event]:
    usual_dealer = dealer_of(rows)
    events: list[ev.Event] = []
    for at, action, player, amount, cards, dealer, ref, note, _ in rows:
        event_type = ACTIONS[action].event
        fields: dict[str, Any] = {"at": at}
        if player == DEALER and (dealer_event := ACTIONS[action].dealer_event):
            event_type = dealer_event
        elif player:
            fields["player"] = player
        else:
            event_type = ACTIONS[action].board_event or event_type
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
        events.append(event_type(**fields))
    return events


def slip_event(slip: Slip) -> ev.Event:
    row = slip.row
    event_type = ACTIONS[row.action].event_for(slip.table, slip.tender)
    cells: dict[str, Any] = row._asdict() | {
        "dealer": None,
        "tender": slip.tender,
    }  # the heading has the dealer
    given = (name for name in event_type.__struct_fields__ if cells.get(name) not in (None, ""))
    return event_type(**{name: cells[name] for name in given})


def tender_of(event: ev.Event) -> str:
    return getattr(event, "tender", IN_CASH)


def rows_of(events: Iterable[ev.Event], usual_dealer: str | None) -> list[Row]:
    """The rows that were logged, leaving out what the ledger derived."""
    return [
        Row(
            event.at,
            actions_by_event()[type(event)].name,
            player_of(event) or "",
            getattr(event, "amount", None),
            getattr(event, "cards", None) or "",
            event.dealer or usual_dealer or "",
            event.ref or "",
            event.note or "",
        )
        for event in events
        if isinstance(event, ev.Played) and not getattr(event, "derived", None)
    ]


def player_of(event: ev.Event) -> str | None:
    action = actions_by_event().get(type(event))
    is_dealers = action is not None and action.dealer_event is type(event)
    return DEALER if is_dealers else getattr(event, "player", None)
