"""Loads what each place's checks depend on, and hands it to the rules in domain/rules/counts.py."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from domain.accounting.accounts import places
from domain.house.house import Table
from domain.ids import id_key
from domain.rules.counts import Check, TableFacts, TableShift, marked_unchecked, table_checks
from domain.rules.jackpots.funds import unchecked
from projections.books import Books
from projections.facts.counts.cages import holdings_on
from projections.facts.counts.day_book import DayBook, OpeningBalance
from projections.facts.counts.fund_checks import checks_of_funds
from projections.facts.counts.pending_awards import PendingAwards, pending_awards
from projections.facts.counts.table_days import table_days
from projections.models.days import first_open_day
from projections.models.queries.counts import signed_checks


def day_checks(books: Books, day: str) -> list[Check]:
    """An open day's checks as they stand now, or a closed day's as they were signed."""
    if day >= first_open_day(books.db):
        return checks_of(DayBook(books, day))
    signed = (
        Check(row.table_name, row.check_name, row.expected, row.counted, row.shift or None)
        for row in signed_checks(books.db, day)
    )
    checks: list[Check] = []
    for name, of_place in groupby(signed, lambda check: check.table):
        table, own = books.house.tables.get(id_key(name)), list(of_place)
        if (fund := books.house.funds.get(id_key(name))) and books.house.is_fed_by_counts(
            fund, day
        ):
            own = unchecked(own)
        checks += marked_unchecked(own, table, day) if table else own
    return checks


def checks_of(book: DayBook) -> list[Check]:
    return [check for checks_of_kind in CHECKED for check in checks_of_kind(book)]


def _checks_of_tables(book: DayBook) -> Iterator[Check]:
    for table in book.books.house.tables.values():
        yield from table_checks(table_facts(book, table))


def _checks_of_cages(book: DayBook) -> Iterator[Check]:
    for holding in holdings_on(book):
        if holding.is_due:
            yield Check(
                holding.cage, holding.name, holding.expected, holding.counted, holding.shift.name
            )


# One function for each kind of place that is counted, in the order of the reconciliation.
CHECKED: list[Callable[[DayBook], Iterable[Check]]] = [
    _checks_of_tables,
    checks_of_funds,
    _checks_of_cages,
]


def table_facts(book: DayBook, table: Table) -> TableFacts:
    at, name = places(table.name), table.name
    if not (lines := list(table_days(book, [table]))):
        return TableFacts(table, 0, None, ())
    tray = book.standing(at.tray, name, ("closer", "opener"), table.opening_tray)
    jackpot, changes = OpeningBalance(0, ""), []
    terms = book.books.house.fund_terms(name, book.day)
    has_own_jackpot = table.has_jackpot and not terms.is_shared
    if has_own_jackpot:
        jackpot = book.standing(at.jackpot, name, ["jackpot"], table.opening_jackpot)
    if table.has_jackpot:
        since = min(tray.counted_at, jackpot.counted_at) if has_own_jackpot else tray.counted_at
        funds = dict.fromkeys((name, terms.fund))  # it may have joined since its tray was counted
        changes = [change for fund in funds for change in pending_awards(book, fund, since)]
    pending = PendingAwards(changes)
    in_tray = tray.cents + pending.between(at.tray, tray.counted_at, book.day)
    in_jackpot = jackpot.cents + pending.between(at.jackpot, jackpot.counted_at, book.day)
    accounts = {"tray": at.tray, "drop": at.drop_box, "fees": at.fee_box, "jackpot": at.jackpot}
    shifts = [
        TableShift(
            line,
            {
                place: book.moved(account, line.shift) + pending.during(account, line.shift)
                for place, account in accounts.items()
            },
        )
        for line in lines
    ]
    return TableFacts(table, in_tray, in_jackpot if has_own_jackpot else None, shifts)
