"""The casino and its tables, as the house file set them up."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime

from domain.calendar import BEGINNING, parse_day
from domain.casino import Casino
from domain.ids import hand_entry_id, id_key
from domain.problems import refusal, suggestion
from domain.settings import Settings


@dataclass(frozen=True)
class RuleChange:
    applies_from: datetime
    rules: Settings


@dataclass(frozen=True)
class Table:
    name: str
    game: str
    first_rules: Settings
    has_fee_box: bool = False
    has_jackpot: bool = False
    opening_tray: int = 0
    opening_jackpot: int = 0
    opened_on: str = BEGINNING  # the posting day of its openings
    retired_on: str | None = None  # its last gaming day
    changes: tuple[RuleChange, ...] = ()  # in the order recorded

    @property
    def latest_rules(self) -> Settings:
        return self.changes[-1].rules if self.changes else self.first_rules

    def rules_at(self, moment: datetime) -> Settings:
        for change in reversed(self.changes):
            if change.applies_from <= moment:
                return change.rules
        return self.first_rules


@dataclass(frozen=True)
class House:
    casino: Casino
    tables: Mapping[str, Table]  # by id_key

    def table(self, name: str) -> Table:
        found = self.tables.get(id_key(name))
        if found is None:
            names = [table.name for table in self.tables.values()]
            raise refusal(
                f"unknown table {name}{suggestion(name, names)}",
                "Correct the name, or add the table to the house file and run setup.",
            )
        return found

    def hand_entry(self, table: str, hand: str | int, day: str | date) -> str:
        return hand_entry_id(self.table(table).name, parse_day(day), str(hand))
