"""The work on an entry that needs no database, and so can be done ahead on another core."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from domain.entries.entries import Entry, Hand, rows_in
from domain.entries.identity import identify
from domain.entries.rows import dealer_of
from domain.house.house import House
from domain.problems import Problem, Refused
from domain.rules.intake.hands import PaidHand, play_at_table
from domain.rules.intake.privacy import private_number_among
from ledger.log.encoded import Encoded


class Prepared(Struct, frozen=True):
    entry: Entry
    id: str
    fingerprint: str
    players: Sequence[str]  # as its rows spell them, in the order in which they first appear
    dealer: str
    private_number: Problem | None
    paid: PaidHand | None = None  # its events are `Encoded`, and hold its transfers too


def prepare(entry: Entry) -> Prepared:
    rows = rows_in(entry)
    players = list({row.player: None for row in rows})
    return Prepared(entry, *identify(entry), players, dealer_of(rows), private_number_among(entry))


def prepare_and_rule(hand: Hand, house: House) -> Prepared:
    prepared = prepare(hand)
    with suppress(Refused):  # it may only be that a player is spelled two ways; booking will say
        if (table := house.table(hand.table)).is_logged_on(hand.day):  # else it may have no rules
            paid = play_at_table(hand.rows, table)
            events = Encoded.of(paid.events, paid.transfers)
            return replace(prepared, paid=replace(paid, events=events, transfers=()))
    return prepared
