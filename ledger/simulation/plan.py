"""What to simulate, checked against the ledger that it is for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from domain.accounting.accounts import meter_of, places, reserve_of
from domain.calendar import YEARS, add_days, parse_day
from domain.house.cages import Cage
from domain.house.funds import Fund
from domain.house.house import House, Table
from domain.problems import refusal
from domain.rules.bank.records import BankSlip, days_covered
from domain.rules.jackpots.paying import Balance
from domain.steps import parameter, words
from ledger.simulation.games import ROUNDS
from ledger.simulation.round import STYLES
from ledger.simulation.schedule import HANDS_A_DAY
from projections.books import Books
from projections.facts.bank import bank_facts, standing_statements
from projections.facts.counts.cages import held_before
from projections.facts.counts.day_book import DayBook
from projections.models.days import first_open_day
from projections.models.jackpots import balance_at
from projections.models.queries.numbering import (
    highest_marker_number,
    highest_number,
    last_day_played,
)

FIRST_DAY_OF_AN_EMPTY_LEDGER = "2026-01-01"
NUMBERED_SLIPS = ("fill", "credit")
_FIRST_BANK_BALANCE = 500_000_00


@dataclass(frozen=True, slots=True)
class Request:
    hands: int | None  # none are needed where no table has a log
    seed: int
    start: str | date | None
    days: int | None
    style: str
    mistakes: float
    variances: float
    collusion: float

    def __post_init__(self) -> None:
        if self.hands is not None and self.hands < 1:
            raise refusal(_cannot_be("hands", self.hands), "Give 1 or more.")
        if self.days is not None and not 1 <= self.days <= (self.hands or self.days):
            allowed = f"1 to {self.hands}, the number of hands" if self.hands else "1 or more"
            raise refusal(_cannot_be("days", self.days), f"Give {allowed}.")
        if self.style not in STYLES:
            raise refusal(f"there is no style '{self.style}'", f"Use {', '.join(STYLES)}.")
        for name in ("mistakes", "variances", "collusion"):
            if not 0 <= (rate := getattr(self, name)) <= 1:
                raise refusal(_cannot_be(name, rate), "Give a rate from 0 to 1, such as 0.01.")
        if self.collusion and self.style != "full":
            raise refusal(
                "an overpaid player shows only where both cards and payouts are logged",
                words("Use ", parameter("style", "full"), " with ", parameter("collusion"), "."),
            )


def _cannot_be(name: str, value: object) -> str:
    return words(parameter(name), f" cannot be {value}")


class Opening(NamedTuple):
    """A table as the simulation finds it."""

    table: Table
    deals_hands: bool  # whether it is logged on any of the days
    tray: int  # what the next count should find
    jackpot: int  # in the books, which is what a winner is due
    jackpot_unposted: int  # the variance of the last count, while that day is still open


class CageOpening(NamedTuple):
    """A cage as the simulation finds it."""

    name: str
    day: str  # the first simulated day on which the cage is open
    held: Mapping[str, int]  # by holding


class BankOpening(NamedTuple):
    """The bank account, where its last statement left off."""

    day: str  # the first day of the next statement
    balance: int
    on_their_way: Sequence[BankSlip] = ()  # booked, and on no statement yet


class FundOpening(NamedTuple):
    """A shared jackpot fund as the simulation finds it."""

    fund: Fund
    held: Balance  # in the books
    unposted: Balance  # the variance of the last count, while that day is still open


class Plan(NamedTuple):
    request: Request
    house: House
    days: Sequence[str]
    openings: Sequence[Opening]
    last_serials: dict[str, int]  # of the ledger's numbered slips, by action
    cages: Sequence[CageOpening]
    bank: BankOpening
    funds: Sequence[FundOpening]

    @property
    def has_shifts(self) -> bool:
        return any(map(self.house.shift_times_on, self.days))

    @property
    def has_signers(self) -> bool:
        """Signatures matter where there are shifts, or where a table has no hand log."""
        return self.has_shifts or any(opening.table.is_ever_unlogged for opening in self.openings)


def plan_for(books: Books, request: Request) -> Plan:
    tables = [table for table in books.house.tables.values() if table.retired_on is None]
    if not tables:
        raise refusal("the ledger has no table in play", "Add one to the house file and run setup.")
    first_day = _first_day(books, request.start)
    days = _days(request, tables, first_day)
    serials = {
        action: max(
            highest_number(books.db, table.name, action) for table in books.house.tables.values()
        )
        for action in NUMBERED_SLIPS
    }
    openings = [_opening(books, table, days) for table in tables]
    if request.hands is None and any(opening.deals_hands for opening in openings):
        raise refusal(
            words("a table with a hand log needs ", parameter("hands")),
            "Give how many, such as 500.",
        )
    serials["marker"] = highest_marker_number(books.db)
    funds = [_fund(books, fund, first_day) for fund in books.house.funds.values()]
    cages = [_cage(books, cage, first_day) for cage in books.house.cages.values()]
    bank = _bank(books, first_day)
    return Plan(request, books.house, days, openings, serials, cages, bank, funds)


def _fund(books: Books, fund: Fund, first_day: str) -> FundOpening:
    book, name = DayBook(books, first_day), fund.name
    counted = Balance(
        book.standing(meter_of(name), name, ["jackpot"], fund.opening).cents,
        book.standing(reserve_of(name), name, ["reserve"], fund.opening_reserve).cents,
    )
    held = balance_at(books.db, name, first_day)
    return FundOpening(fund, held, counted.less(held))


def _cage(books: Books, cage: Cage, first_day: str) -> CageOpening:
    day = max(first_day, cage.first_day)
    return CageOpening(cage.name, day, held_before(books, cage, day))


def _bank(books: Books, first_day: str) -> BankOpening:
    statements = standing_statements(books.db)
    if not (covered := days_covered(statements)):
        return BankOpening(first_day, _FIRST_BANK_BALANCE)
    balance = max(statements, key=lambda statement: statement.last).closing
    unmatched = bank_facts(books.db, covered.first).matching.slips
    day = min(add_days(covered.last, 1), first_day)
    return BankOpening(day, _FIRST_BANK_BALANCE if balance is None else balance, unmatched)


def _days(request: Request, tables: Sequence[Table], first_day: str) -> list[str]:
    dealing = sum(table.is_logged_on(first_day) for table in tables) or len(tables)
    days = request.days or -(-(request.hands or 1) // (dealing * HANDS_A_DAY))
    if days > (date(YEARS[-1], 12, 31) - date.fromisoformat(first_day)).days:
        raise refusal(
            f"{days:,} days from {first_day} would pass the year {YEARS[-1]}",
            words("Give fewer ", parameter("days"), "."),
        )
    return [add_days(first_day, index) for index in range(days)]


def _first_day(books: Books, start: str | date | None) -> str:
    last_entry = last_day_played(books.db)
    earliest = max(first_open_day(books.db), add_days(last_entry, 1) if last_entry else "")
    if start is None:
        return earliest if int(earliest[:4]) in YEARS else FIRST_DAY_OF_AN_EMPTY_LEDGER
    day = parse_day(start)
    if day < earliest:
        raise refusal(
            f"play cannot start on {day}: the ledger already reaches {add_days(earliest, -1)}",
            words(f"Start on {earliest} or later, or leave ", parameter("start"), " out."),
        )
    return day


def _opening(books: Books, table: Table, days: Sequence[str]) -> Opening:
    deals_hands = any(map(table.is_logged_on, days))
    if deals_hands and table.game not in ROUNDS:
        raise refusal(
            f"table {table.name} plays {table.game}, which has no simulator",
            f"Simulate on a ledger whose tables play {' or '.join(ROUNDS)}.",
        )
    db, name, at = books.db, table.name, places(table.name)
    book = DayBook(books, days[0])
    tray = book.standing(at.tray, name, ("closer", "opener"), table.opening_tray).cents
    counted = book.standing(at.jackpot, name, ("jackpot",), table.opening_jackpot).cents
    jackpot = balance_at(db, name, days[0]).meter
    return Opening(table, deals_hands, tray, jackpot, counted - jackpot)
