"""The work on an entry that needs no database, and so can be done ahead on another core."""

from contextlib import suppress
from typing import NamedTuple

from domain.entries.entries import Entry, Hand
from domain.entries.identity import identify
from domain.house.house import House
from domain.problems import Refused
from domain.rules.intake.hands import RuledHand, rule_at_table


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
        if (table := house.table(hand.table)).is_logged_on(hand.day):  # else it may have no rules
            ruled = rule_at_table(hand.rows, table)
    return Prepared(hand, *identify(hand), ruled)
