"""Turns a play log's rows into events, and events back into rows. Nothing in a row is lost."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import asdict

from domain import events as ev
from domain.entries.actions import ACTIONS, actions_by_event
from domain.entries.entries import SIGNERS, Row, Slip
from domain.ids import DEALER, id_key


def dealer_of(rows: Iterable[Row]) -> str:
    """An entry's dealer: the first one named. Rows that name no dealer belong to that dealer."""
    return next((row.dealer for row in rows if row.dealer), "")


def events_of(rows: Sequence[Row]) -> list[ev.Event]:
    usual_dealer = dealer_of(rows)
    events: list[ev.Event] = []
    for row in rows:
        action = ACTIONS[row.action]
        event_type: Any = action.event
        is_plain = row.dealer == usual_dealer and not (row.ref or row.note)
        if is_plain and row.player and row.player != DEALER:  # as most rows are
            if row.amount and not row.cards:
                events.append(event_type(at=row.at, player=row.player, amount=row.amount))
                continue
            if row.cards and row.amount is None:
                events.append(event_type(at=row.at, player=row.player, cards=row.cards))
                continue
        fields: dict[str, Any] = {"at": row.at}
        if row.player == DEALER and action.dealer_event:
            event_type = action.dealer_event
        elif row.player:
            fields["player"] = row.player
        else:
            event_type = action.board_event or event_type
        if row.amount is not None:
            fields["amount"] = row.amount
        if row.cards:
            fields["cards"] = row.cards
        if row.dealer and row.dealer != usual_dealer and id_key(row.dealer) != id_key(usual_dealer):
            fields["dealer"] = row.dealer
        if row.ref:
            fields["ref"] = row.ref
        if row.note:
            fields["note"] = row.note
        events.append(event_type(**fields))
    return events


def slip_event(slip: Slip) -> ev.Event:
    row, further = slip.row, slip.details.keys() - {"tender", *SIGNERS}
    event_type = ACTIONS[row.action].event_for(slip.table, slip.tender, further)
    # The heading has the dealer.
    cells: dict[str, Any] = {**asdict(row), **slip.details, "dealer": None, "tender": slip.tender}
    given = (name for name in event_type.__struct_fields__ if cells.get(name) not in (None, ""))
    return event_type(**{name: cells[name] for name in given})


def tender_of(event: ev.Event) -> str:
    tender: str = getattr(event, "tender", None) or getattr(event, "only_tender", "")
    return tender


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
