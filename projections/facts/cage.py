"""The cage's holdings, rolled forward from one count to the next."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from domain.accounting.accounts import CAGE, PATRONS, places
from domain.accounting.holdings import CASH, CHIPS, HOLDINGS, OPENED_BY_COUNT, into_holdings
from domain.calendar import BEGINNING, Period, shift_day
from domain.house.casino import Cage
from domain.house.shifts import Shift
from projections.books import Books
from projections.facts.day_book import DayBook
from projections.models.days import SIGNED_CHECKS, active_days
from projections.models.totals import account_change, up_to

# What moves a holding, beside the flows of the day's own slips.
DROP, FEES, LATE, ABSORBED = "drop", "fees", "prior-period", "absorbed"
_Held = Mapping[str, int]  # by account
_Moves = Counter[tuple[str, str]]  # by account and flow

_FULL_COUNTS = f"""
    SELECT day, shift FROM counts WHERE table_name = '{CAGE}' AND cell = 'cash'
    AND day >= ? AND day < ? ORDER BY day DESC LIMIT 24
"""


class Holding(NamedTuple):
    """One holding through one shift, or a whole day."""

    shift: Shift
    name: str
    opening: int
    moves: Mapping[str, int]  # by flow
    counted: int | None
    is_due: bool  # whether the cage did business in the shift, or was counted

    @property
    def expected(self) -> int:
        return self.opening + sum(self.moves.values())

    @property
    def closing(self) -> int:
        return self.expected if self.counted is None else self.counted


def holdings_on(book: DayBook) -> list[Holding]:
    """None before the cage has opened."""
    cage = book.books.house.casino.cage
    if cage is None or book.day < cage.first_day:
        return []
    return list(_through(book, cage, held_before(book.books, cage, book.day, book.posted_by)))


def holdings_in(
    books: Books, cage: Cage, period: Period, held: _Held, posted_by: str | None = None
) -> Iterator[Holding]:
    """Through each day on which anything happened, starting from what is `held`."""
    held = dict(held)
    for day in active_days(books.db, period) if period.first <= period.last else ():
        for holding in _through(DayBook(books, day, posted_by), cage, dict(held)):
            held[HOLDINGS[holding.name]] = holding.closing
            yield holding


def held_before(books: Books, cage: Cage, day: str, posted_by: str | None = None) -> _Held:
    """What the cage should hold as a day begins, going by its last counts."""
    if day == cage.first_day:
        return _opening(books, cage)
    # A restated day needs a true count behind it, since what was signed lacks the late entries.
    last_signed = None if posted_by else _last_signed(books, cage.first_day, day)
    first, held = last_signed or (cage.first_day, _opening(books, cage))
    first, held = _last_full_count(books, first, day) or (first, held)
    since = (
        holdings_in(books, cage, Period(first, shift_day(day, -1)), held, posted_by)
        if first < day
        else ()
    )
    return {**held, **{HOLDINGS[holding.name]: holding.closing for holding in since}}


def _opening(books: Books, cage: Cage) -> _Held:
    held = dict.fromkeys(HOLDINGS.values(), 0) | {
        CASH: cage.opening_cash,
        CHIPS: cage.opening_chips,
    }
    for account in held.keys() - OPENED_BY_COUNT if cage.first_day != BEGINNING else ():
        held[account] = account_change(books.db, account, up_to(shift_day(cage.first_day, -1)))
    return held


def _last_signed(books: Books, first: str, day: str) -> tuple[str, _Held] | None:
    """The day after the last close that took the cage in, and what that close left."""
    latest = "SELECT day FROM closed_checks WHERE day >= ? AND day < ? AND table_name = ?"
    if not (closed := books.db.value(f"{latest} ORDER BY day DESC LIMIT 1", first, day, CAGE)):
        return None
    rows = SIGNED_CHECKS.select(books.db, "day = ? AND table_name = ? ORDER BY line", closed, CAGE)
    held = {
        HOLDINGS[row.check_name]: row.expected if row.counted is None else row.counted
        for row in rows
    }
    return shift_day(closed, 1), held


def _last_full_count(books: Books, first: str, day: str) -> tuple[str, _Held] | None:
    """The day after the last that ended with every holding counted, and that count."""
    for counted_on, name in books.db.rows(_FULL_COUNTS, first, day):
        if (
            books.house.shift(counted_on, name or None).ends
            == books.house.whole_day(counted_on).ends
        ):
            cells = "SELECT cell, cents FROM counts WHERE table_name = ? AND day = ? AND shift = ?"
            counted: dict[str, int] = dict(books.db.rows(cells, CAGE, counted_on, name))
            if counted.keys() >= HOLDINGS.keys():
                return shift_day(counted_on, 1), {
                    HOLDINGS[cell]: counted[cell] for cell in HOLDINGS
                }
    return None


def _through(book: DayBook, cage: Cage, held: _Held) -> Iterator[Holding]:
    held, shifts = dict(held), book.shifts_at(CAGE)
    for shift in shifts:
        moves, counted = _slips(book, shift), book.counted(CAGE, shift)
        if shift is shifts[-1]:
            moves.update(_boxes(book))
        is_due = bool(counted) or any(moves.values())
        if shift is shifts[0] and not book.posted_by:
            moves.update(_late(book, cage))
        for name, account in HOLDINGS.items():
            own = {
                flow: cents for (moved, flow), cents in moves.items() if moved == account and cents
            }
            holding = Holding(shift, name, held[account], own, counted.get(name), is_due)
            held[account] = holding.closing
            yield holding


def _slips(book: DayBook, shift: Shift) -> _Moves:
    moves: _Moves = Counter()
    for account in (CAGE, PATRONS, *HOLDINGS.values()):
        for flow, moved in book.flows(account, shift).items():
            for holding, cents in into_holdings(account, flow, moved):
                moves[holding, flow] += cents
    return moves


def _boxes(book: DayBook) -> _Moves:
    """As counted, so that a table's shortage stays the table's. One not counted goes as booked."""
    moves: _Moves = Counter()
    for table in book.books.house.tables.values():
        at = places(table.name)
        for shift in book.shifts_at(table.name):
            counted = book.counted(table.name, shift)
            moves[CASH, DROP] += counted.get("drop", book.moved(at.drop_box, shift))
            moves[CHIPS, FEES] += counted.get("fees", book.moved(at.fee_box, shift))
    return moves


def _late(book: DayBook, cage: Cage) -> _Moves:
    """Late entries were played before the day began. The opening count has the first day's."""
    moves: _Moves = Counter()
    for account, flow, is_late, moved in book.totals:
        for holding, cents in into_holdings(account, flow, moved) if is_late else ():
            if book.day != cage.first_day or holding not in OPENED_BY_COUNT:
                moves[holding, ABSORBED if flow == "absorbed" else LATE] += cents
    return moves
