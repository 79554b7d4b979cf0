"""The work on an entry that needs no database, and so can be done ahead on another core."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct, structs

from domain.entries.entries import Entry, Hand, rows_in
from domain.entries.identity import identify
from domain.entries.rows import dealer_of
from domain.house.house import House
from domain.problems import Problem, Refused
from domain.rules.intake.hands import PaidHand, play_at_table
from domain.rules.intake.privacy import private_number_among
from ledger.log.codec import NONE_ENCODED, Encoded


class Prepared(Struct):
    entry: Entry
    id: str
    fingerprint: str
    players: Sequence[str]  # as its rows spell them, in the order in which they first appear
    dealer: str
    private_number: Problem | None
    paid: PaidHand | None = None
    encoded: Encoded = NONE_ENCODED  # `paid.events`

    def __reduce__(self) -> tuple[Callable[..., "Prepared"], tuple[object, ...]]:
        """Events pass between processes as their stored bytes, which is quicker than pickling."""
        *fields, paid, encoded = structs.astuple(self)
        return _decoded, (fields, paid and paid[1:], encoded.topics, encoded.states)


def _decoded(fields: Sequence[Any], rest_of_hand: Sequence[Any] | None, *stored: Any) -> Prepared:
    prepared = Prepared(*fields)
    if rest_of_hand:
        prepared.encoded = Encoded(*stored)
        prepared.paid = PaidHand(prepared.encoded.events(), *rest_of_hand)
    return prepared


def prepare(entry: Entry) -> Prepared:
    rows = rows_in(entry)
    players = list({row.player: None for row in rows})
    return Prepared(entry, *identify(entry), players, dealer_of(rows), private_number_among(entry))


def prepare_and_rule(hand: Hand, house: House) -> Prepared:
    prepared = prepare(hand)
    with suppress(Refused):  # it may only be that a player is spelled two ways; booking will say
        if (table := house.table(hand.table)).is_logged_on(hand.day):  # else it may have no rules
            prepared.paid = play_at_table(hand.rows, table)
            prepared.encoded = Encoded.of(prepared.paid.events)
    return prepared
