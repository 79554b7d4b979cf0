"""The work on an entry that needs no database, and so can be done ahead on another core."""

from contextlib import suppress
from typing import NamedTuple

from domain.entries import Entry, Hand
from domain.hands import RuledHand, rule_at_table
from domain.house import House
from domain.identity import identify
from domain.problems import Refused


class Prepared(NamedTuple):
    entry: Entry
    id: str
    fingerprint: str
    ruled: RuledHand | None = None


def prepare(entry: Entry) -> Prepared:
    return Prepared(entry, *identify(entry))


def prepare_and_rule(hand: Hand, house: House) -> Prepared:
    ruled = None
    with suppress(Refused):  # it may only be that a player is spelled two ways; booking will say
        ruled = rule_at_table(hand.rows, house.table(hand.table))
    return Prepared(hand, *identify(hand), ruled)
