"""Jackpot funds. A table that has joined no fund has a fund of its own, under its own name."""

from collections.abc import Mapping
from dataclasses import field
from typing import NamedTuple

from msgspec import Struct

from domain.calendar import BEGINNING


class ReserveRules(NamedTuple):
    """How a fund fills its reserve and draws on it, from one gaming day on."""

    day: str = BEGINNING
    percent: int = 0  # of each contribution, in hundredths: 2000 is 20%
    reseed: int = 0  # the most that moves to the meter once the meter has been won


class Fund(Struct, frozen=True):
    name: str
    opening: int = 0  # on the meter
    opening_reserve: int = 0
    opened_on: str = BEGINNING  # the posting day of the openings
    rules: tuple[ReserveRules, ...] = ()  # in the order recorded
    tables: Mapping[str, str] = field(default_factory=dict)  # each one's first day in the fund
    opening_from_tables: int = 0  # the part of `opening` that its first tables' jackpots held
    is_shared: bool = True  # False for a table's own jackpot

    def rules_on(self, day: str) -> ReserveRules:
        return next((rules for rules in reversed(self.rules) if rules.day <= day), ReserveRules())

    def tables_on(self, day: str) -> list[str]:
        return [table for table, joined_on in self.tables.items() if joined_on <= day]


class FundTerms(NamedTuple):
    """The fund that a table plays for on one gaming day, as far as a hand needs to know it."""

    fund: str
    is_shared: bool = False
    reserve_percent: int = 0  # in hundredths
    reseed: int = 0
    # A table with no hand log feeds the meter too, by amounts that only the next count will show.
    has_counted_tables: bool = False
