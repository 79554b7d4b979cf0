"""From a general-ledger account's change in a period, down to the bookings that made it."""

from collections.abc import Callable, Sequence
from functools import cache

from domain.accounts import ALL_PLAYERS, PLAYER
from domain.booking import Booking
from domain.calendar import Period
from domain.events import EntryBooked
from domain.general_ledger import chart_account, debits, general_ledger_accounts
from domain.ids import id_key
from domain.money import dollars
from domain.problems import Damaged, Problem, refusal, suggestion
from projections.books import Books, Reader
from projections.database import Record, marks
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.daily import after_openings, totals_by_day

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


def trace(books: Books, period: Period, account: str, read: Reader) -> Report:
    """`account` is a name or code in the trial balance, or the parent of some."""
    name, wanted = _accounts_under(books, account)

    @cache
    def sign(place: str, flow: str) -> int:
        """What a cent that this flow adds to this place does to the account."""
        place = ALL_PLAYERS if place.startswith(PLAYER) else place
        return sum(debit for *ours, debit in debits(place, flow, 1) if tuple(ours) in wanted)

    change = sum(
        sign(total.account, total.flow) * total.cents
        for _, totals in totals_by_day(books.db, period)
        for total in totals
    )
    rows, traced = [], 0
    for booking in read(_candidates(books, period, sign)):
        if cents := sum(
            (sign(move.target, move.flow) - sign(move.source, move.flow)) * move.cents
            for move in booking.transfers
        ):
            traced += cents
            rows.append(_row(books, booking, cents))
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
    tables = ["", *(table.name for table in books.house.tables.values())]
    known: dict[str, tuple[str, set[tuple[str, str]]]] = {}
    for ours in general_ledger_accounts():
        for table in tables:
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


def _candidates(books: Books, period: Period, sign: Callable[[str, str], int]) -> list[Record]:
    """(position, size) of each booking that may have moved the account."""
    days = after_openings(period).first, period.last
    fed = books.db.rows(
        "SELECT DISTINCT account, flow FROM account_totals"
        " WHERE grain = 'day' AND span BETWEEN ? AND ?",
        *days,
    )
    places = sorted({place for place, flow in fed if sign(place, flow)})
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
        source.file,
        source.line,
        heading.by,
        booking.act,
        booking.position,
        heading.day,
        heading.reason,
        heading.approved_by,
        source.file_sha256,
    )


def _source_of(booking: Booking, books: Books) -> EntryBooked:
    """A reversal or a restatement has the source of the version that it changed."""
    if isinstance(booking.heading, EntryBooked):
        return booking.heading
    earlier = (
        past.heading for past in books.history(booking.entry) if past.position < booking.position
    )
    return [heading for heading in earlier if isinstance(heading, EntryBooked)][-1]
