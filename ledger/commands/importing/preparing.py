"""The work on an entry that needs no database, and so can be done ahead on another core."""

from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from domain.entries.entries import Entry, Hand, Slip
from domain.entries.identity import REREAD, identify
from domain.house.house import House
from domain.problems import Refused
from domain.rules.hands import RuledHand, rule_at_table
from ledger.reading import Reread


class Prepared(NamedTuple):
    entry: Entry
    id: str
    fingerprint: str
    ruled: RuledHand | None = None
    released: Entry | None = None  # as release 1 read it, where that differs

    @property
    def earlier_ids(self) -> list[str]:
        """Under which its hand id or ref may have been booked, as then read or then scoped."""
        entry, released = self.entry, self.released
        if isinstance(entry, Slip) and entry.row.ref:
            forms = [structs.replace(entry, ref_scope="") if entry.ref_scope else None, released]
        else:
            forms = [
                released
                if released and released.day == entry.day and isinstance(entry, Hand)
                else None
            ]
        return [identify(form)[0] for form in forms if form]


def prepare(entry: Entry | Reread) -> Prepared:
    if not isinstance(entry, Reread):
        return Prepared(entry, *identify(entry))
    entry_id, content = identify(entry.entry)
    return Prepared(entry.entry, entry_id, REREAD + content[len(REREAD) :], None, entry.released)


def prepare_and_rule(hand: Hand, house: House) -> Prepared:
    ruled = None
    with suppress(Refused):  # it may only be that a player is spelled two ways; booking will say
        if (table := house.table(hand.table)).is_logged_on(hand.day):  # else it may have no rules
            ruled = rule_at_table(hand.rows, table)
    return Prepared(hand, *identify(hand), ruled)
