"""What every event is, and the registry of their topics.

A topic's fields, their order and its postings are its stored form, so none may change once
released. A new version is a subclass with a topic of its own, and is folded as its parent is.
"""

from collections.abc import Iterable
from typing import Any, ClassVar, dataclass_transform

from msgspec import Struct, StructMeta

from domain.accounting.accounts import Places, Transfer, Transfers, places

EVENT_TYPES: dict[str, type["Event"]] = {}  # by topic


class _EventType(StructMeta):
    def __new__(cls, *definition: Any, topic: str | None = None, **options: Any) -> Any:
        kind: Any = super().__new__(cls, *definition, kw_only=True, **options)
        if topic is not None:
            if kind.postings is Event.postings:
                raise TypeError(f"{topic} must declare its postings, or inherit MovesNothing")
            if EVENT_TYPES.setdefault(topic, kind) is not kind:
                raise TypeError(f"{topic} is registered twice")
        kind.topic = topic
        return kind


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Event(
    Struct, metaclass=_EventType, frozen=True, omit_defaults=True, forbid_unknown_fields=True
):
    topic: ClassVar[str]  # such as AntePlaced/1
    # True for events that only a correction, close or setup may book.
    needs_approval: ClassVar[bool] = False

    def __init_subclass__(cls, topic: str | None = None) -> None:
        """Tells a type checker of the keyword, which the metaclass has taken."""

    def postings(self, at: Places) -> Transfers:
        """The transfers that this event makes. `at` holds the accounts of the heading's table."""
        raise NotImplementedError


class MovesNothing(Event):
    def postings(self, at: Places) -> Transfers:
        return ()


def transfers_of(events: Iterable[Event], table: str | None) -> list[Transfer]:
    at = places(table or "")
    return [transfer for event in events for transfer in event.postings(at)]
