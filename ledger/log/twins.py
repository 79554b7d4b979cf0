"""Most events have an earlier twin that differs only in its time and cards, and can stand in.

A stand-in has the right type, player and amount, which is all that postings and read models use.
So the model's own validation and serialising run once for each shape, not once for each row.
The bytes that are stored, and the bytes that are accepted, are exactly the model's own.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from domain.entries import Row
from domain.events import Event
from domain.rows import dealer_of, events_of
from ledger.log.application import StoredRow
from ledger.log.codec import Encoded, decoder, encoded

_MOST_TWINS = 50_000
_TIME, _CARDS = "\0at", "\0cards"  # no id can hold a NUL
_TIME_JSON, _CARDS_JSON = "\\u0000at", "\\u0000cards"
_USUAL_TIME = re.compile(rb'\{"at":"[0-9T:+-]{25}"')
_USUAL_TIME_BYTES = 33


def encode_rows(rows: Sequence[Row]) -> tuple[list[Event], list[Encoded]]:
    """A stand-in for each row's event, and the stored form of the event itself."""
    usual_dealer = dealer_of(rows)
    events, states = [], []
    for at, action, player, amount, cards, dealer, ref, note, _ in rows:
        if ref or note or (dealer != usual_dealer and dealer):
            events = events_of(rows)
            return events, list(map(encoded, events))
        event, topic, before, between, after = _shape(action, player, amount, not cards)
        events.append(event)
        # Times and cards are in their normal form here, so they need no escaping.
        states.append((topic, f"{before}{at}{between}{cards}{after}".encode()))
    return events, states


@lru_cache(maxsize=_MOST_TWINS)
def _shape(
    action: str, player: str, amount: int | None, cardless: bool
) -> tuple[Event, str, str, str, str]:
    [event] = events_of([Row(_TIME, action, player, amount, "" if cardless else _CARDS)])
    topic, state = encoded(event)
    before, _, rest = state.decode().partition(_TIME_JSON)
    between, _, after = (rest, "", "") if cardless else rest.rpartition(_CARDS_JSON)
    return event, topic, before, between, after


class TwinDecoder:
    """Decodes pages for a replay. An event may come back with the time of its twin."""

    def __init__(self) -> None:
        self._twins: dict[tuple[str, bytes], Event] = {}

    def __call__(self, page: Sequence[StoredRow]) -> list[Event]:
        twins, has_usual_time = self._twins, _USUAL_TIME.match
        if len(twins) > _MOST_TWINS:
            twins.clear()
        events: list[Event] = []
        event: Event | None
        for _, _, _, topic, state, _ in page:
            if topic.startswith("Cards") or not has_usual_time(state):  # cards seldom repeat
                event = decoder(topic)(state)
            elif (event := twins.get(key := (topic, state[_USUAL_TIME_BYTES:]))) is None:
                event = twins[key] = decoder(topic)(state)
            events.append(event)
        return events
