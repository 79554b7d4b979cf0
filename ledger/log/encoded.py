"""A booking's events in their stored form, so that another process can do most of the work."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import astuple

from domain.accounting.accounts import Transfer, Transfers
from domain.events import EVENT_TYPES, Event, transfers_of
from ledger.log.codec import DECODERS, encode


class Encoded(Sequence[Event]):
    """Events with their bytes and their postings. An event is decoded only if it is asked for."""

    def __init__(self, topics: list[str], states: list[bytes], transfers: Transfers) -> None:
        self.topics, self.states, self.transfers = topics, states, transfers

    @classmethod
    def of(cls, events: Sequence[Event], transfers: Transfers) -> "Encoded":
        return cls([event.topic for event in events], list(map(encode, events)), transfers)

    def followed_by(self, events: Sequence[Event], table: str) -> "Encoded":
        if not events:
            return self
        more = self.of(events, transfers_of(events, table))
        return Encoded(
            self.topics + more.topics, self.states + more.states, [*self.transfers, *more.transfers]
        )

    @property
    def classes(self) -> list[type[Event]]:
        return list(map(EVENT_TYPES.__getitem__, self.topics))

    def __len__(self) -> int:
        return len(self.topics)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        return DECODERS[self.topics[index]](self.states[index])

    def __iter__(self) -> Iterator[Event]:
        return (
            DECODERS[topic](state) for topic, state in zip(self.topics, self.states, strict=True)
        )

    def __reduce__(self) -> tuple[Callable[..., "Encoded"], tuple[object, ...]]:
        # Few and plain objects pass between processes fastest. No state holds a line break.
        columns = zip(*map(astuple, self.transfers), strict=True)
        return _unpickled, (self.topics, b"\n".join(self.states), *columns)


def _unpickled(topics: list[str], states: bytes, *columns: Sequence[Any]) -> Encoded:
    return Encoded(topics, states.splitlines(), list(map(Transfer, *columns)) if columns else [])
