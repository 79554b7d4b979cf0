"""The casino and its tables, as the house file set them up."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from domain.accounting.accounts import CAGE
from domain.calendar import BEGINNING, Period, parse_day
from domain.house.cages import Cage, cage_named
from domain.house.casino import Casino, dated_sections
from domain.house.dating import Path, SettingChange, flattened, settings_on
from domain.house.funds import Fund, FundTerms
from domain.house.shifts import Shift, shifts_of, whole_day
from domain.ids import hand_entry_id, id_key
from domain.problems import refusal, suggestion
from domain.settings import Settings


class RuleChange(Struct, frozen=True):
    applies_from: datetime
    rules: Settings


class LogChange(NamedTuple):
    day: str
    until: str
    is_logged: bool


class ShiftChange(NamedTuple):
    day: str
    shifts: Mapping[str, str]  # each one's start


class Table(Struct, frozen=True):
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
    is_banked: bool = False  # whether the house plays, so that the tray wins and loses
    opens_logged: bool = True
    log_changes: tuple[LogChange, ...] = ()  # in the order recorded

    @property
    def is_ever_unlogged(self) -> bool:
        return not self.opens_logged or bool(self.log_changes)

    def is_logged_on(self, day: str) -> bool:
        for change in reversed(self.log_changes):
            if change.day <= day <= change.until:
                return change.is_logged
        return self.opens_logged

    @property
    def latest_rules(self) -> Settings:
        return self.changes[-1].rules if self.changes else self.first_rules

    def rules_at(self, moment: datetime) -> Settings:
        for change in reversed(self.changes):
            if change.applies_from <= moment:
                return change.rules
        return self.first_rules


class House(Struct, frozen=True, dict=True):
    casino: Casino  # as the latest house file has it. To judge a day, use `casino_on`.
    tables: Mapping[str, Table]  # by id_key
    shift_changes: tuple[ShiftChange, ...] = ()  # in the order recorded
    setting_changes: tuple[SettingChange, ...] = ()  # likewise, from the first setup on
    funds: Mapping[str, Fund] = field(default_factory=dict)  # the shared ones, by id_key

    def casino_on(self, day: str) -> Casino:
        """The settings that are in force on a gaming day."""
        days, casinos = self._settings_by_first_day
        first = days[bisect_right(days, day) - 1]
        if first not in casinos:
            dated = dated_sections()
            latest = {key: value for key, value in asdict(self.casino).items() if key not in dated}
            casinos[first] = Casino.from_settings(latest | settings_on(self._all_changes, first))
        return casinos[first]

    def as_on(self, day: str) -> "House":
        """The house with one day's settings, for reading the files that come in on that day."""
        return replace(self, casino=self.casino_on(day))

    def casinos_in(self, period: Period) -> list[Casino]:
        """Each version of the settings that is in force on some day of a period."""
        days, _ = self._settings_by_first_day
        return [self.casino_on(day) for day in (period.first, *filter(period.holds, days))]

    @cached_property
    def setting_histories(self) -> Mapping[Path, Sequence[SettingChange]]:
        histories: dict[Path, list[SettingChange]] = {}
        for change in self._all_changes:
            histories.setdefault(change.path, []).append(change)
        return histories

    @cached_property
    def _all_changes(self) -> Sequence[SettingChange]:
        """A house that was just read from its file has no history, so its settings always held."""
        return self.setting_changes or [
            SettingChange(path, BEGINNING, value)
            for path, value in flattened(asdict(self.casino)).items()
            if path[0] in dated_sections()
        ]

    @cached_property
    def _settings_by_first_day(self) -> tuple[list[str], dict[str, Casino]]:
        """The days on which any setting changes, and the versions worked out so far."""
        return sorted({BEGINNING, *(change.day for change in self._all_changes)}), {}

    def shift_times_on(self, day: str) -> Mapping[str, str]:
        changes = reversed(self.shift_changes)
        return next((change.shifts for change in changes if change.day <= day), {})

    def shifts_on(self, day: str) -> tuple[Shift, ...]:
        return shifts_of(self.casino.calendar, day, self.shift_times_on(day))

    def whole_day(self, day: str) -> Shift:
        return whole_day(self.casino.calendar, day)

    def shift(self, day: str, name: str | None) -> Shift:
        """The whole day, if no shift is named."""
        if name is None:
            return self.whole_day(day)
        for shift in self.shifts_on(day):
            if shift.name == name or id_key(shift.name or "") == id_key(name):
                return shift
        if not (names := list(self.shift_times_on(day))):
            raise refusal(
                f"the house has no shifts on {day}", "Add shifts under [casino] and run setup."
            )
        if id_key(name) in map(id_key, names):
            raise refusal(
                f"the clocks went forward past the whole {name} shift of {day}",
                "Leave its row out, or name the shift in which it was counted.",
            )
        cause = f"there is no shift '{name}'{suggestion(name, names)}"
        raise refusal(cause, f"Use one of: {', '.join(names)}.")

    def table(self, name: str) -> Table:
        found = self.tables.get(id_key(name))
        if found is None:
            names = [table.name for table in self.tables.values()]
            raise refusal(
                f"unknown table {name}{suggestion(name, names)}",
                "Correct the name, or add the table to the house file and run setup.",
            )
        return found

    @cached_property
    def cages(self) -> Mapping[str, Cage]:
        """The cages that are counted, by name. The main cage comes first."""
        main = {CAGE: Cage(CAGE, **asdict(self.casino.cage))} if self.casino.cage else {}
        others = sorted(self.casino.cages.items())
        return main | {name: Cage(name, **asdict(section)) for name, section in others}

    @property
    def main_cage(self) -> Cage | None:
        """None if the house does not count its cage."""
        return self.cages.get(CAGE)

    def cage(self, name: str) -> Cage:
        """An empty name is the main cage's."""
        return cage_named(self.cages, name)

    def is_cage(self, name: str) -> bool:
        return any(id_key(name) == id_key(cage) for cage in self.cages)

    def is_shared_fund(self, name: str) -> bool:
        return id_key(name) in self.funds

    def all_funds(self) -> list[Fund]:
        """The shared funds and the tables' own jackpots, in the order of their names."""
        own = {
            key: Fund(table.name, table.opening_jackpot, opened_on=table.opened_on, is_shared=False)
            for key, table in self.tables.items()
            if table.has_jackpot
        }
        return [fund for _, fund in sorted({**own, **self.funds}.items())]

    def fund(self, name: str) -> Fund:
        """A shared fund, or a table's own jackpot."""
        funds = {id_key(fund.name): fund for fund in self.all_funds()}
        if found := funds.get(id_key(name)):
            return found
        names = [fund.name for fund in funds.values()]
        cause = f"there is no jackpot {name}{suggestion(name, names)}"
        if table := self.tables.get(id_key(name)):
            cause = f"table {table.name} has no jackpot"
        remedy = f"Use one of: {', '.join(names)}." if names else "The house has no jackpots."
        raise refusal(cause, remedy)

    def fund_joined_by(self, table: str) -> Fund | None:
        """The shared fund that a table plays for, or is due to."""
        return next((fund for fund in self.funds.values() if table in fund.tables), None)

    def fund_terms(self, table: str, day: str) -> FundTerms:
        """The fund that a table plays for on a gaming day: a shared one, or else its own."""
        if (terms := self._fund_terms.get((table, day))) is None:
            terms, fund = FundTerms(table), self.fund_joined_by(table)
            if fund and fund.tables[table] <= day:
                _, percent, reseed = fund.rules_on(day)
                terms = FundTerms(
                    fund.name, True, percent, reseed, self.is_fed_by_counts(fund, day)
                )
            self._fund_terms[table, day] = terms
        return terms

    @cached_property
    def _fund_terms(self) -> dict[tuple[str, str], FundTerms]:
        return {}

    def is_fed_by_counts(self, fund: Fund, day: str) -> bool:
        """Whether a table with no hand log plays for a shared fund on a day."""
        tables = map(self.table, fund.tables_on(day))
        return any(
            not each.is_logged_on(day) and day <= (each.retired_on or day) for each in tables
        )

    def place_name(self, name: str) -> str:
        """The name of a table, a cage or a shared fund, as the house file spells it."""
        if fund := self.funds.get(id_key(name)):
            return fund.name
        return self.cage(name).name if self.is_cage(name) else self.table(name).name

    def hand_entry(self, table: str, hand: str | int, day: str | date) -> str:
        return hand_entry_id(self.table(table).name, parse_day(day), str(hand))
