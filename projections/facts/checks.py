"""Comparing each place with its count.

Expected amounts run from the last count, leaving out what closing posts. So a shortage shows in
one day or shift only, whether or not that day has been closed.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from domain.accounting.accounts import CAGE, places
from domain.counts import NOT_OPENED
from domain.house.house import Table
from domain.house.shifts import Shift
from projections.books import Books
from projections.facts.cage import holdings_on
from projections.facts.day_book import DayBook, Standing
from projections.facts.pending_awards import PendingAwards
from projections.models.days import SIGNED_CHECKS, first_open_day
from projections.models.register import floor_kinds
from projections.store.database import marks

_TRAY_CELLS = ("closer", "opener")
_PLACES = {"opener": "tray", "drop": "drop-box", "fees": "fee-box"}  # else as the check is named


class Check(NamedTuple):
    table: str
    name: str
    expected: int
    counted: int | None
    shift: str | None = None

    @property
    def cell(self) -> str:
        """Its column on the count sheet."""
        return "closer" if self.name == "tray" else self.name

    @property
    def account(self) -> str:
        return f"{_PLACES.get(self.name, self.name)}:{self.table}"

    @property
    def variance(self) -> int | None:
        return None if self.counted is None else self.counted - self.expected

    @property
    def status(self) -> str:
        if self.variance is None:
            return "not-counted"
        return "over" if self.variance > 0 else "short" if self.variance < 0 else "ok"

    def needs_review(self, threshold: int) -> bool:
        return self.variance is None or abs(self.variance) > threshold


def day_checks(books: Books, day: str) -> list[Check]:
    """A closed day's checks are those that were signed."""
    if day >= first_open_day(books.db):
        return checks_of(DayBook(books, day))
    signed = SIGNED_CHECKS.select(books.db, "day = ? ORDER BY line", day)
    return [
        Check(row.table_name, row.check_name, row.expected, row.counted, row.shift or None)
        for row in signed
    ]


def checks_of(book: DayBook) -> list[Check]:
    return [check for draw in CHECKED for check in draw(book)]


def _checks_of_tables(book: DayBook) -> Iterator[Check]:
    for table in book.books.house.tables.values():
        checks = table_checks(book, table)
        if table.is_banked and not table.is_logged_on(book.day):
            # Until its drop is counted the win is unknown, so a closer has nothing to be held to.
            waiting = {
                check.shift for check in checks if check.name == "drop" and check.counted is None
            }
            checks = [
                check._replace(expected=check.counted)
                if check.name == "tray" and check.shift in waiting and check.counted is not None
                else check
                for check in checks
            ]
        yield from checks


def _checks_of_cage(book: DayBook) -> Iterator[Check]:
    for holding in holdings_on(book):
        if holding.is_due:
            yield Check(CAGE, holding.name, holding.expected, holding.counted, holding.shift.name)


# Whatever is counted, each giving its checks for a day.
CHECKED: list[Callable[[DayBook], Iterable[Check]]] = [_checks_of_tables, _checks_of_cage]


def table_checks(book: DayBook, table: Table) -> list[Check]:
    at, name = places(table.name), table.name
    shifts = [shift for shift in book.shifts_at(name) if is_in_use(book, name, shift)]
    if not shifts:
        return []
    tray = book.standing(at.tray, name, _TRAY_CELLS, table.opening_tray)
    jackpot, pending = Standing(0, ""), PendingAwards()
    if table.has_jackpot:
        jackpot = book.standing(at.jackpot, name, ["jackpot"], table.opening_jackpot)
        pending.find(book, name, min(tray.counted_at, jackpot.counted_at))
    in_tray = tray.cents + pending.between(at.tray, tray.counted_at, book.day)
    in_jackpot = jackpot.cents + pending.between(at.jackpot, jackpot.counted_at, book.day)

    def moved(account: str, shift: Shift) -> int:
        return book.moved(account, shift) + pending.during(account, shift)

    checks = []
    for shift in shifts:
        counted = book.counted(name, shift)
        closer = counted.get("opener", in_tray) + moved(at.tray, shift)
        expected = {"opener": in_tray, "tray": closer, "drop": moved(at.drop_box, shift)}
        in_tray = counted.get("closer", closer)
        if table.has_fee_box:
            expected["fees"] = moved(at.fee_box, shift)
        if table.has_jackpot:
            expected["jackpot"] = in_jackpot + moved(at.jackpot, shift)
            in_jackpot = counted.get("jackpot", expected["jackpot"])
        checks += [
            Check(
                name, check, cents, counted.get("closer" if check == "tray" else check), shift.name
            )
            for check, cents in expected.items()
        ]
    return checks


def is_in_use(book: DayBook, table: str, shift: Shift) -> bool:
    """Whether a table has anything to count in a shift, or was counted."""
    at = places(table)
    if book.counted(table, shift).keys() - {NOT_OPENED}:
        return True
    if any(
        book.moved(account, shift) for account in (at.tray, at.drop_box, at.fee_box, at.jackpot)
    ):
        return True
    # Play can leave every place as it was.
    kinds = [kind for kind in floor_kinds() if kind not in ("count", "void-slip")]
    standing = f"table_name = ? AND kind IN ({marks(kinds)}) AND day = ? AND status <> 'reversed'"
    statement = f"SELECT played_at FROM entries WHERE {standing}{'' if shift.name else ' LIMIT 1'}"
    times = book.books.db.rows(statement, table, *kinds, book.day)
    return any(not shift.name or shift.holds(datetime.fromisoformat(at)) for (at,) in times)
