"""The casino's settings: a field for each key of the house file, with its check and its default.

A new setting needs a default, which ledgers that were set up before it then have. Annotations say
the rest: `SECTION` puts a field in a section of its own, `Starts` gives its changes dates, and
`Looser` says which changes need a second person.
"""

from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import date, time
from functools import cache, cached_property
from typing import Annotated, Any, get_args
from zoneinfo import ZoneInfo, available_timezones

import msgspec

from domain.accounting.accounts import CAGE
from domain.accounting.general_ledger import (
    account_name_fault,
    general_ledger_accounts,
    may_be_mapped,
)
from domain.accounting.holdings import TENDERS
from domain.calendar import Calendar, parse_day
from domain.entries.actions import ACTIONS
from domain.entries.columns import column_names
from domain.house.dating import Path, Starts
from domain.house.tax import Tax
from domain.ids import DEALER, MOST_ID_CHARACTERS, id_key, is_anonymous, tidy
from domain.problems import Refused, suggestion
from domain.settings import (
    LOOSER_EITHER_WAY,
    LOOSER_IF_HIGHER,
    LOOSER_UNLESS_LOWER,
    Amount,
    Limit,
    Looser,
    PositiveAmount,
    Read,
    Settings,
    Wrong,
    choice,
    read_amount,
    read_choice,
    read_text,
    whole,
)

MOST_SHIFTS = 24
SECTION = "a section of the house file's own, and not a key under [casino]"


@cache
def _zone_names() -> set[str]:
    """Kept, because listing the zones opens each of some 600 files."""
    return available_timezones() - {"localtime"}


def _read_timezone(value: Any) -> str:
    name, known = read_text(value), _zone_names()
    if name in known:
        return name
    cause = f"cannot be '{name}'{suggestion(name, known)}"
    raise Wrong(cause, "Use a zone name such as America/Los_Angeles.")


def read_time_of_day(value: Any) -> str:
    text = value.isoformat() if isinstance(value, time) else read_text(value)  # TOML has times
    with suppress(ValueError):
        start = time.fromisoformat(text.zfill(5))
        if ":" in text and not (start.tzinfo or start.second or start.microsecond):
            return start.isoformat("minutes")
    raise Wrong(f"cannot be '{text}'", 'Write a 24-hour time such as "06:00".')


def _read_shifts(value: Any) -> dict[str, str]:
    example = 'shifts = { day = "06:00", swing = "14:00", grave = "22:00" }'
    if not isinstance(value, dict) or len(value) > MOST_SHIFTS:
        raise Wrong(f"is not a list of up to {MOST_SHIFTS} shifts", f"Write it as: {example}")
    shifts = {tidy(read_text(name)): read_time_of_day(start) for name, start in value.items()}
    if len({id_key(name) for name in shifts if 0 < len(name) <= MOST_ID_CHARACTERS}) < len(value):
        raise Wrong(
            "has an empty, long or repeated name", "Give each shift a short name of its own."
        )
    if len(set(shifts.values())) < len(shifts):
        raise Wrong("has two that start at one time", "Give each shift its own start.")
    return shifts


def _read_day(value: Any) -> str:
    with suppress(Refused):
        if isinstance(value, str) or type(value) is date:
            return parse_day(value)
    raise Wrong(f"cannot be '{value}'", "Write a day such as 2026-03-01.")


def _read_year(year: str) -> str:
    if len(year) == 4 and year.isascii() and year.isdigit():
        return year
    raise Wrong("is not a year", "Write it as: w2g_minimum_from = { 2027 = 2100 }")


def _read_debtor(player: str) -> str:
    key = id_key(player)
    if 0 < len(key) <= MOST_ID_CHARACTERS and key != DEALER and not is_anonymous(key):
        return player
    raise Wrong("is not a rated player", "Give one player's id, as in: P1 = 5000")


def _read_limit(value: Any) -> int:
    if isinstance(value, dict):
        raise Wrong("is not an amount", 'Put an id with a full stop in quotes: "J.Smith" = 5000')
    return read_amount(value)


def _read_cage_name(name: str) -> str:
    if id_key(name) == CAGE:
        raise Wrong("is the main cage's name", "Set the main cage up under [cage].")
    if 0 < len(name) <= MOST_ID_CHARACTERS and name == tidy(name) and name.isprintable():
        return name
    raise Wrong("is not a usable name", f"Use 1 to {MOST_ID_CHARACTERS} characters.")


def _read_our_account(name: str) -> str:
    if may_be_mapped(name):
        return name
    ours = general_ledger_accounts()
    raise Wrong(f"is not an account{suggestion(name, ours)}", f"Use one of: {', '.join(ours)}.")


def _read_their_account(value: Any) -> str:
    if remedy := account_name_fault(name := read_text(value)):
        raise Wrong(f"cannot be '{name}'", remedy)
    return name


_Column = Annotated[str, choice(*column_names())]
_Action = Annotated[str, Read(lambda value: read_choice(value, ACTIONS))]
_Tender = Annotated[str, choice(*TENDERS)]
_Marks = dict[str, dict[str, Annotated[str, choice("book", "skip")]]]
_ByYear = dict[Annotated[str, Read(_read_year)], Amount]
_SKIPS_ROWS = Looser(lambda was, now: now == "skip")
_BOOKS_ROWS = Looser(lambda was, now: now == "book")
_SkipOrBook = Annotated[str | None, choice("skip", "book")]
_Chips = dict[str, PositiveAmount]
_Credit = dict[Annotated[str, Read(_read_debtor)], Annotated[int, Read(_read_limit)]]
_Accounts = dict[Annotated[str, Read(_read_our_account)], Annotated[str, Read(_read_their_account)]]


@dataclass(frozen=True)
class Controls:
    """Thresholds, which differ by jurisdiction. Amounts are cents, and points are hundredths."""

    variance_threshold: Limit = 0  # a variance of more than this needs a person
    currency_report: Limit = 10_000_00  # cash of more than this, a person a gaming day
    cash_log: Limit = 3_000_00  # cash of this or more
    check_log: Limit = 3_000_00  # a check of this or more
    filing_days: Annotated[int, whole(0, 366), LOOSER_IF_HIGHER] = 15  # until a form is due
    jackpot_record: Limit = 600_00  # a jackpot payout of this or more
    w2g_minimum: Limit = 2_000_00  # a win of this or more, from 2026
    w2g_minimum_before_2026: Limit = 600_00
    w2g_minimum_from: Annotated[_ByYear, LOOSER_UNLESS_LOWER] = field(default_factory=dict)
    w2g_multiple: Annotated[int, whole(0, 1_000_000), LOOSER_IF_HIGHER] = 300  # times the wager
    withholding_minimum: Limit = 5_000_00  # a W-2G win, less its wager, of more than this
    withholding_percent: Annotated[Amount, LOOSER_EITHER_WAY] = 24_00
    hold_alert_points: Limit = 3_00  # a month's hold more than this far from its base
    # By table or game. Moving a base in either direction can silence an alert.
    base_hold: Annotated[dict[str, Amount], LOOSER_EITHER_WAY] = field(default_factory=dict)

    @property
    def w2g_minimums(self) -> dict[int, int]:
        """By the year from which each applies, in order."""
        by_year = {0: self.w2g_minimum_before_2026, 2026: self.w2g_minimum}
        by_year |= {int(year): cents for year, cents in self.w2g_minimum_from.items()}
        return dict(sorted(by_year.items()))

    def w2g_minimum_in(self, year: int) -> int:
        return [cents for first, cents in self.w2g_minimums.items() if first <= year][-1]


@dataclass(frozen=True)
class MainCageSection:
    """What the main cage held as its first day began."""

    opening_cash: Amount
    opening_chips: Amount
    opens_on: Annotated[str | None, Read(_read_day)] = None  # for a ledger already in use
    opening_chips_outstanding: Amount = 0  # in patrons' pockets


@dataclass(frozen=True)
class OtherCageSection:
    """What another bank with a cashier of its own held as its first day began."""

    opening_cash: Amount
    opening_chips: Amount = 0
    opens_on: Annotated[str | None, Read(_read_day)] = None


_Cages = dict[Annotated[str, Read(_read_cage_name)], OtherCageSection]


@dataclass(frozen=True, kw_only=True)
class Casino:
    """Everything in the house file but its tables and funds."""

    name: Annotated[str, Read(lambda value: read_text(value) or "Casino")] = "Casino"
    timezone: Annotated[str, Read(_read_timezone)]
    day_starts: Annotated[str, Read(read_time_of_day)] = "06:00"
    date_order: Annotated[str | None, choice("mdy", "dmy", "ymd")] = None
    dates: Annotated[str | None, choice("gaming", "calendar")] = None  # in a column beside the time
    hidden_rows: _SkipOrBook = None  # a workbook's; without this setting they are refused
    struck_out_rows: _SkipOrBook = None
    # In the nightly run, a file's last row waits if it has no line break, unless this says book.
    unended_last_row: Annotated[str | None, choice("wait", "book"), _BOOKS_ROWS] = None
    # What the figures under a count's denominations are, where no total shows it.
    denominations: Annotated[str | None, choice("pieces", "dollars")] = None
    refs_unique_by: Annotated[str | None, choice("day", "table", "table-day")] = None
    shifts: Annotated[dict[str, str], Read(_read_shifts)] = field(default_factory=dict)  # starts
    controls: Annotated[Controls, SECTION, Starts.OPEN_DAY] = field(default_factory=Controls)
    # These three turn another system's words into ours.
    columns: Annotated[dict[str, _Column], SECTION, Starts.ALL_DAYS] = field(default_factory=dict)
    actions: Annotated[dict[str, _Action], SECTION, Starts.ALL_DAYS] = field(default_factory=dict)
    tenders: Annotated[dict[str, _Tender], SECTION, Starts.ALL_DAYS] = field(default_factory=dict)
    # By a column's heading, and then by what its cell holds.
    marks: Annotated[_Marks, SECTION, Starts.ALL_DAYS, _SKIPS_ROWS] = field(default_factory=dict)
    # The value of each colour.
    chips: Annotated[_Chips, SECTION, Starts.ALL_DAYS] = field(default_factory=dict)
    tax: Annotated[Tax, SECTION, Starts.OPEN_MONTH] = field(default_factory=Tax)
    # The general ledger's name for each of our accounts.
    accounts: Annotated[_Accounts, SECTION, Starts.ALL_DAYS] = field(default_factory=dict)
    cage: Annotated[MainCageSection | None, SECTION] = None
    cages: Annotated[_Cages, SECTION] = field(default_factory=dict)
    # The most that each player may owe.
    credit: Annotated[_Credit, SECTION, Starts.OPEN_DAY, LOOSER_IF_HIGHER] = field(
        default_factory=dict
    )

    @classmethod
    def from_settings(cls, settings: Settings) -> "Casino":
        return msgspec.convert(settings, cls)

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(ZoneInfo(self.timezone), time.fromisoformat(self.day_starts))


@cache
def dated_sections() -> dict[str, Starts]:
    marks = ((each.name, mark) for each in fields(Casino) for mark in get_args(each.type))
    return {name: mark for name, mark in marks if isinstance(mark, Starts)}


def looser_way(path: Path) -> Looser | None:
    """Which changes to a setting loosen a control, as the setting or its section declares."""
    section: Any = Casino
    for key in path:
        declared = (
            {each.name: each.type for each in fields(section)} if is_dataclass(section) else {}
        )
        section, *marks = get_args(declared.get(key)) or (None,)
        for mark in marks:
            if isinstance(mark, Looser):
                return mark
    return None
