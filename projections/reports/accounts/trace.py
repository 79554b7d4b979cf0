"""From a general-ledger account's change in a period, down to the bookings that made it."""

from collections.abc import Callable, Sequence
from functools import cache

from domain.accounting.accounts import ALL_PLAYERS, PLAYER, net_by_account
from domain.accounting.general_ledger import chart_account, debits, general_ledger_accounts
from domain.accounting.holdings import as_kept
from domain.booking import Booking
from domain.calendar import Period
from domain.counts import count_id
from domain.events import EntryBooked
from domain.ids import id_key
from domain.money import dollars
from domain.problems import Damaged, Problem, refusal, suggestion
from projections.books import Books, Reader
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.accounts.ledger_totals import (
    ledger_totals,
    ledger_totals_by_day,
    replaced_on,
)
from projections.reports.daily import after_openings
from projections.store.database import Record, marks

_COLUMNS = (
    Column("posting_day", "day", minor=1, label="posted"),
    Column("entry"),
    money("amount"),
    Column("file"),
    Column("line", "count"),
    Column("by", minor=1),
    Column("act", minor=2),
    Column("position", "count", minor=2),
    Column("day", "day", minor=3),
    Column("reason", minor=3),
    Column("approved_by", minor=3),
    Column("file_sha256", minor=3),
)
_LATE_ENTRY_BEFORE = """
    SELECT entry FROM bookings WHERE posting_day = ? AND position < ? AND day = ?
    AND table_name = ? AND kind <> 'takings' ORDER BY position DESC LIMIT 1
"""


def trace(books: Books, period: Period, account: str, read: Reader) -> Report:
    """`account` is a name or code in the trial balance, or the parent of some."""
    name, wanted = _accounts_under(books, account)

    cage = books.house.main_cage

    def debit(place: str, flow: str, cents: int) -> int:
        return sum(part for *ours, part in debits(place, flow, cents) if tuple(ours) in wanted)

    @cache
    def sign(place: str, flow: str, by_holding: bool) -> int:
        """What a cent that this flow adds to this place does to the account."""
        place = ALL_PLAYERS if place.startswith(PLAYER) else place
        kept = as_kept(place, flow, 1, is_open=by_holding)
        return sum(debit(holding, flow, cents) for holding, cents in kept)

    change = sum(
        debit(total.account, total.flow, total.cents)
        for _, totals in ledger_totals_by_day(books, period)
        for total in totals
    )
    rows, traced = [], 0
    for booking in read(_candidates(books, period, sign)):
        # A late entry on the cage's first day was played before its opening count.
        when = booking.heading.posting_day, not booking.is_late
        by_holding = cage is not None and when >= (cage.first_day, True)
        if cents := sum(
            (sign(move.target, move.flow, by_holding) - sign(move.source, move.flow, by_holding))
            * move.cents
            for move in booking.transfers
        ):
            traced += cents
            rows.append(_row(books, booking, cents))
    if cage and cage.opens_on and period.first <= cage.opens_on <= period.last:
        replaced = net_by_account(replaced_on(books, cage.opens_on))
        if cents := sum(debit(place, "cage-opening", net) for place, net in replaced.items()):
            traced += cents
            rows.append(_replaced_by_the_cage(books, cage.opens_on, cents))
    if traced != change:
        cause = (
            f"the bookings behind {name} add up to {dollars(traced):,},"
            f" and its stored change is {dollars(change):,}"
        )
        raise Damaged(Problem(cause, "Run verify. If it finds the log whole, rebuild mends this."))
    note = "The total is the account's change in the trial balance. A credit is negative."
    return tabulate(f"Behind {name}, {period}", _COLUMNS, rows, [note])


def _accounts_under(books: Books, account: str) -> tuple[str, set[tuple[str, str]]]:
    """The account as the house spells it, and each (our name, table) that it takes in."""
    used = (debits(one.account, one.flow, 0) for one in ledger_totals(books, Period()))
    tables = {"", *(table.name for table in books.house.tables.values())}
    tables |= {owner for lines in used for _, owner, _ in lines}
    known: dict[str, tuple[str, set[tuple[str, str]]]] = {}
    for ours in general_ledger_accounts():
        for table in sorted(tables):
            name, code, _ = chart_account(ours, table, books.house.casino.accounts)
            words = name.split(":")
            parents = (":".join(words[:length]) for length in range(1, len(words) + 1))
            for spelling in filter(None, (*parents, code)):
                known.setdefault(id_key(spelling), (spelling, set()))[1].add((ours, table))
    if id_key(account) not in known:
        near = suggestion(account, [name for name, _ in known.values()])
        remedy = "List the accounts with: pitledger report trial-balance"
        raise refusal(f"there is no account '{account}'{near}", remedy)
    return known[id_key(account)]


def _candidates(books: Books, period: Period, sign: Callable[..., int]) -> list[Record]:
    """(position, size) of each booking that may have moved the account."""
    days = after_openings(period).first, period.last
    fed = books.db.rows(
        "SELECT DISTINCT account, flow FROM account_totals"
        " WHERE grain = 'day' AND span BETWEEN ? AND ?",
        *days,
    )
    places = sorted(
        {place for place, flow in fed if sign(place, flow, True) or sign(place, flow, False)}
    )
    statement = "SELECT position, size FROM bookings WHERE posting_day BETWEEN ? AND ?"
    if ALL_PLAYERS in places:
        return sorted(books.db.rows(statement, *days))
    # Postings are net, so they find only what is sure to leave a net: a hand booked on its day.
    unusual = f"{statement} AND (kind <> 'hand' OR act <> 'booked' OR day <> posting_day)"
    posted = (
        "SELECT position, size FROM bookings WHERE position IN (SELECT position FROM postings"
        f" WHERE account IN ({marks(places)}) AND posting_day BETWEEN ? AND ?)"
    )
    return sorted({*books.db.rows(unusual, *days), *books.db.rows(posted, *places, *days)})


def _row(books: Books, booking: Booking, cents: int) -> Sequence[Value]:
    heading = booking.heading
    source = _source_of(booking, books)
    return (
        heading.posting_day,
        booking.entry,
        cents,
        source.file if source else None,
        source.line if source else None,
        heading.by,
        booking.act,
        booking.position,
        heading.day,
        heading.reason,
        heading.approved_by,
        source.file_sha256 if source else None,
    )


def _replaced_by_the_cage(books: Books, day: str, cents: int) -> Sequence[Value]:
    """No booking posts this: it follows from the setting that opened the cage."""
    setting = next(
        booking
        for booking in books.history("casino")
        if any(getattr(event, "settings", {}).get("cage") for event in booking.events)
    )
    row = dict(zip((column.name for column in _COLUMNS), _row(books, setting, cents), strict=True))
    reason = "the cage's opening count replaced what the books had carried for it"
    return [*(row | {"posting_day": day, "act": "cage-opening", "reason": reason}).values()]


def _source_of(booking: Booking, books: Books) -> EntryBooked | None:
    """A correction has the source of what it changed, and takings have their count's.

    Late takings have that of the late entry which changed them.
    """
    heading, entry = booking.heading, booking.entry
    if isinstance(heading, EntryBooked):
        return heading
    if heading.kind == "takings":
        entry = count_id(heading.table or "", heading.day, heading.label)
        if booking.is_late:
            cause = heading.posting_day, booking.position, heading.day, heading.table
            entry = books.db.value(_LATE_ENTRY_BEFORE, *cause) or entry
    earlier = [past.heading for past in books.history(entry) if past.position < booking.position]
    return next((past for past in reversed(earlier) if isinstance(past, EntryBooked)), None)
