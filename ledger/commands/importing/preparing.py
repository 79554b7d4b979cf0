"""The work on an entry that needs no database, and so can be done ahead on another core."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from domain.entries.entries import Entry, Hand
from domain.entries.identity import identify
from domain.house.house import House
from domain.problems import Refused
from domain.rules.intake.hands import PaidHand, play_at_table
from ledger.log.codec import DECODERS, encode


class Prepared(NamedTuple):
    entry: Entry
    id: str
    fingerprint: str
    paid: PaidHand | None = None
    encoded: Sequence[bytes] = ()  # the stored bytes of each of `paid.events`

    def __reduce__(self) -> tuple[Callable[..., "Prepared"], tuple[object, ...]]:
        """Events pass between processes as their stored bytes, which is quicker than pickling."""
        topics = [event.topic for event in self.paid.events] if self.paid else ()
        return _decoded, (*self[:3], self.paid and self.paid[1:], topics, self.encoded)


def _decoded(
    entry: Entry,
    entry_id: str,
    fingerprint: str,
    rest_of_hand: tuple[Any, ...] | None,
    topics: Sequence[str],
    encoded: Sequence[bytes],
) -> Prepared:
    events = [DECODERS[topic](state) for topic, state in zip(topics, encoded, strict=True)]
    paid = PaidHand(events, *rest_of_hand) if rest_of_hand else None
    return Prepared(entry, entry_id, fingerprint, paid, encoded)


def prepare(entry: Entry) -> Prepared:
    return Prepared(entry, *identify(entry))


def prepare_and_rule(hand: Hand, house: House) -> Prepared:
    with suppress(Refused):  # it may only be that a player is spelled two ways; booking will say
        if (table := house.table(hand.table)).is_logged_on(hand.day):  # else it may have no rules
            paid = play_at_table(hand.rows, table)
            return Prepared(hand, *identify(hand), paid, list(map(encode, paid.events)))
    return prepare(hand)
