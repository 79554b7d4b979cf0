"""The casino and its tables, as the house file set them up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from domain.calendar import BEGINNING, Calendar
from domain.ids import id_key
from domain.problems import refusal, suggestion

Settings = Mapping[str, Any]  # as stored: plain JSON values, amounts in cents


@dataclass(frozen=True)
class Controls:
    """Thresholds, which differ by jurisdiction. Amounts are cents, and points are hundredths."""

    variance_threshold: int = 0  # a variance of more than this needs a person
    currency_report: int = 10_000_00  # cash of more than this, a person a gaming day
    cash_log: int = 3_000_00  # cash of this or more
    jackpot_record: int = 600_00  # a jackpot payout of this or more
    w2g_minimum: int = 2_000_00  # a win of this or more, from 2026
    w2g_minimum_before_2026: int = 600_00
    w2g_multiple: int = 300  # and at least this many times the wager
    hold_alert_points: int = 3_00  # a month's hold more than this far from its base
    base_hold: Mapping[str, int] = field(default_factory=dict)  # by table or game


@dataclass(frozen=True)
class Casino:
    name: str
    timezone: str
    day_starts: str = "06:00"
    date_order: str | None = None  # "mdy" or "dmy"
    controls: Controls = field(default_factory=Controls)
    columns: Mapping[str, str] = field(default_factory=dict)  # a vendor's name → ours
    actions: Mapping[str, str] = field(default_factory=dict)  # likewise
    accounts: Mapping[str, str] = field(default_factory=dict)  # ours → the general ledger's

    @classmethod
    def from_settings(cls, settings: Settings) -> "Casino":
        return cls(**{**settings, "controls": Controls(**settings["controls"])})

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(ZoneInfo(self.timezone), time.fromisoformat(self.day_starts))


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
    tables: Mapping[str, Table]  # by folded name

    def table(self, name: str) -> Table:
        found = self.tables.get(id_key(name))
        if found is None:
            names = [table.name for table in self.tables.values()]
            raise refusal(
                f"unknown table {name}{suggestion(name, names)}",
                "Correct the name, or add the table to the house file and run setup.",
            )
        return found
