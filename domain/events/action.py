"""An action: one thing that a row of a play log can say, and the events that record it."""

from collections.abc import Collection, Mapping
from functools import cache, cached_property
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import fields

from domain.events.play import Played

CELLS = ("player", "amount", "cards")


@cache
def tenders_of(event: type[Played]) -> tuple[str, ...]:
    """The tenders that an event can record: its `tender` field's choices, or its only one."""
    named = (get_args(field.type) for field in fields(event) if field.name == "tender")
    return next(named, (event.only_tender,))


class Action(Struct, frozen=True, dict=True):
    name: str
    event: type[Played]
    wording: str  # in a hand's story, after the player
    spellings: tuple[str, ...] = ()  # other names that files use
    is_slip: bool = False  # it stands outside hands, as an entry of its own
    may_stand_alone: bool = False  # as a slip, at a table with no hand log
    at_table: bool = True  # whether its row may name a table
    table_is_optional: bool = False  # if its row names none, it happened at a cage
    ends_hand: bool = False
    # Used in place of `event` when the player is the dealer.
    dealer_event: type[Played] | None = None
    # Used when the row names no player, as for shared cards.
    board_event: type[Played] | None = None
    # A released event cannot gain a field, so these record the slips that `event` cannot.
    other_events: tuple[type[Played], ...] = ()
    needs_ref: bool = False
    is_for_rated: bool = False  # the row must name a known player, and not `anon`
    # Whether the house takes the tender in, or pays it out.
    goes: Literal["in", "out"] | None = None
    is_opening: bool = False  # it tells of a debt from before the ledger began
    takes_in: str | None = None  # the tender that is taken in exchange, as a check is for cash

    def __post_init__(self) -> None:
        for event in self.events:
            if not event.topic:
                raise TypeError(f"{self.name}'s event has no topic, and so no declared postings")

    @property
    def events(self) -> list[type[Played]]:
        events = self.event, self.dealer_event, self.board_event, *self.other_events
        return [event for event in events if event]

    @property
    def needs_table(self) -> bool:
        return self.at_table and not self.table_is_optional

    @cached_property
    def tenders(self) -> tuple[str, ...]:
        """Every tender that the action takes. The first is the default."""
        return tuple(dict.fromkeys(one for event in self.events for one in tenders_of(event)))

    def events_for(self, table: str, tender: str) -> list[type[Played]]:
        """The event types that can record a slip in this tender. An empty `table` means a cage."""
        return [
            event
            for event in (self.event, *self.other_events)
            if tender in tenders_of(event) and event.at_table in (None, bool(table))
        ]

    def event_for(self, table: str, tender: str, columns: Collection[str] = ()) -> type[Played]:
        """The first of `events_for` that has a field for every one of `columns`."""
        events = self.events_for(table, tender)
        return next(event for event in events if set(columns) <= set(event.__struct_fields__))

    @cached_property
    def cells(self) -> Mapping[str, bool]:
        """The cells that its row may have, and whether each is needed."""
        return {field.name: field.required for field in fields(self.event) if field.name in CELLS}
