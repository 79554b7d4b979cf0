"""Events as stored bytes, over a closed registry: a stored row can never name code to import."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import Mapper, StoredEvent

from domain.events import EVENT_TYPES, Event

TOPICS = {kind: f"{kind.__name__}/{kind.schema_version}" for kind in EVENT_TYPES}
_TYPES = {topic: kind for kind, topic in TOPICS.items()}


Encoded = tuple[str, bytes]  # topic and state


def encode(event: Event) -> bytes:
    return event.__pydantic_serializer__.to_json(event, exclude_none=True)


def encoded(event: Event) -> Encoded:
    return TOPICS[type(event)], encode(event)


@cache
def decoder(topic: str) -> Callable[[bytes], Event]:
    """Raises KeyError for an unknown topic. The decoder raises ValueError for bad bytes."""
    kind = _TYPES[topic]
    kind.model_rebuild()
    return kind.__pydantic_validator__.validate_json


class Streamed(NamedTuple):
    """An event with its place in a stream, which is stored beside it rather than in it."""

    originator_id: str
    originator_version: int
    event: Event


class EventMapper(Mapper[str]):
    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        entry, version, event = domain_event
        return StoredEvent(entry, version, *encoded(event))

    def to_domain_event(self, stored_event: StoredEvent) -> DomainEventProtocol[str]:
        event = decoder(stored_event.topic)(stored_event.state)
        return Streamed(str(stored_event.originator_id), stored_event.originator_version, event)
