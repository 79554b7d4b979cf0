"""From a general-ledger account's change in a period, down to the bookings that made it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from domain.accounting.accounts import ALL_PLAYERS, PLAYER, Transfer, net_by_account, split_account
from domain.accounting.general_ledger import chart_account, debits, general_ledger_accounts
from domain.accounting.holdings import as_kept
from domain.booking import Booking
from domain.calendar import Period
from domain.counts import count_id
from domain.events import EntryBooked
from domain.ids import id_key
from domain.money import dollars
from domain.problems import Damaged, Problem, refusal, suggestion
from domain.rules.takings import win_in_words
from domain.steps import step, words
from projections.books import Books, Reader
from projections.facts.counts.day_book import DayBook
from projections.facts.counts.table_days import table_days
from projections.facts.review.authors import Authors
from projections.models.queries.counts import slips_at_tray
from projections.models.queries.daily_totals import after_openings
from projections.models.queries.tracing import (
    bookings_that_may_move,
    flows_posted,
    late_entry_before,
)
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.accounts.ledger_totals import (
    ledger_totals,
    ledger_totals_by_day,
    replaced_on,
)
from projections.store.database import Record

_COLUMNS = (
    Column("posting_day", "day", minor=1, label="posted"),
    Column("table", minor=1),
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
    Column("approval", minor=3),
    Column("login", minor=3),
    Column("file_sha256", minor=3),
    Column("detail", minor=4, below=True),
)
_Row = dict[str, Value]


def trace(books: Books, period: Period, account: str, read: Reader) -> Report:
    """`account` is a name or code in the trial balance, or the parent of some."""
    name, wanted = _accounts_under(books, period, account)

    cage = books.house.main_cage

    def debit(place: str, flow: str, cents: int) -> int:
        return sum(part for *ours, part in debits(place, flow, cents) if tuple(ours) in wanted)

    @cache
    def sign(place: str, flow: str, by_holding: bool) -> int:
        """What one cent, added to this place by this flow, does to the account."""
        place = ALL_PLAYERS if place.startswith(PLAYER) else place
        kept = as_kept(place, flow, 1, is_open=by_holding)
        return sum(debit(holding, flow, cents) for holding, cents in kept)

    change = sum(
        debit(total.account, total.flow, total.cents)
        for _, totals in ledger_totals_by_day(books, period)
        for total in totals
    )
    rows: list[_Row] = []
    authors = Authors(books.db)
    counted_wins: dict[object, list[tuple[Booking, _Row]]] = {}  # of each shift, oldest first
    for booking in read(_candidates(books, period, sign)):
        heading = booking.heading
        # A late entry on the cage's first day was played before its opening count.
        when = heading.posting_day, not booking.is_late
        by_holding = cage is not None and when >= (cage.first_day, True)
        by_table: Counter[str | None] = Counter()
        for move in booking.transfers:
            gained, lost = (sign(end, move.flow, by_holding) for end in (move.target, move.source))
            by_table[heading.table or _table_in(books, move)] += (gained - lost) * move.cents
        made = authors.of(booking)
        rows += (
            _row(books, booking, table, cents) | {"login": made.login, "approval": made.approval}
            for table, cents in by_table.items()
            if cents
        )
        if by_table[heading.table] and any(
            move.flow == "counted-win" for move in booking.transfers
        ):
            shift = booking.entry, heading.label, heading.posting_day
            counted_wins.setdefault(shift, []).append((booking, rows[-1]))
    day_book = cache(partial(DayBook, books))
    for *earlier, (booking, row) in counted_wins.values():
        book = day_book(booking.heading.day, booking.heading.posting_day)
        row["detail"] = explained = _win_explained(book, booking)
        if earlier and explained:
            row["detail"] = f"This row is only the change in the win. {explained}"
            for _, changed in earlier:
                changed["detail"] = "A later row of this count changes the win, and shows the sum."
    if cage and cage.opens_on and period.first <= cage.opens_on <= period.last:
        replaced = net_by_account(replaced_on(books, cage.opens_on))
        if cents := sum(debit(place, "cage-opening", net) for place, net in replaced.items()):
            rows.append(_replaced_by_the_cage(books, cage.opens_on, cents))
    traced = sum(amount for row in rows if isinstance(amount := row["amount"], int))
    if traced != change:
        cause = (
            f"the bookings behind {name} add up to {dollars(traced):,},"
            f" and its stored change is {dollars(change):,}"
        )
        raise Damaged(Problem(cause, "Run verify. If it finds the log whole, rebuild mends this."))
    note = "The total is the account's change in the trial balance. A credit is negative."
    values = ([row.get(column.name) for column in _COLUMNS] for row in rows)
    report = tabulate(f"Behind {name}, {period}", _COLUMNS, values, [note], "table")
    return replace(report, then_by="posting_day")


def _table_in(books: Books, move: Transfer) -> str | None:
    """A close is of no one table, but each of its postings may be.

    The over/short of a cage or a fund stands where a table's would.
    """
    for place, owner in map(split_account, (move.source, move.target)):
        if place == "over-short" or (place != "player" and id_key(owner) in books.house.tables):
            return owner or None
    return None


def _win_explained(book: DayBook, takings: Booking) -> str | None:
    """The sum behind a counted table's win, and its slips, as known on the posting day."""
    heading = takings.heading
    if book.books.house.is_shared_fund(heading.table or ""):
        return None
    table = book.books.house.table(heading.table or "")
    for line in table_days(book, [table]):
        if line.shift.name == heading.label and line.counted:
            slips = slips_at_tray(book.books.db, table.name, line.shift, heading.posting_day)
            named = ", ".join(f"{entry} ({dollars(abs(cents)):,})" for entry, cents in slips)
            return f"{line}: {win_in_words(line)} Slips: {named or 'none'}."
    return None


def _accounts_under(books: Books, period: Period, account: str) -> tuple[str, set[tuple[str, str]]]:
    """The account as the house spells it, and each (our name, table) that it takes in."""
    totals, names = ledger_totals(books, Period()), books.house.casino_on(period.last).accounts
    used = {line[:2] for one in totals for line in debits(one.account, one.flow, 0)}
    tables = {"", *(table.name for table in books.house.tables.values())}
    tables |= {owner for _, owner in used}
    known: dict[str, tuple[str, set[tuple[str, str]]]] = {}
    for ours in general_ledger_accounts():
        for table in sorted(tables):
            name, code, _ = chart_account(ours, table, names)
            parts = name.split(":")
            parents = (":".join(parts[:length]) for length in range(1, len(parts) + 1))
            for spelling in filter(None, (*parents, code)):
                known.setdefault(id_key(spelling), (spelling, set()))[1].add((ours, table))
    # An account with a row of its own in the trial balance means that row. A final colon adds
    # its sub-accounts.
    own = {one for one in used if id_key(chart_account(*one, names).name) == id_key(account)}
    account = account.strip().removesuffix(":")
    if id_key(account) not in known:
        near = suggestion(account, [name for name, _ in known.values()])
        remedy = words("List the accounts with: ", step("report trial-balance"))
        raise refusal(f"there is no account '{account}'{near}", remedy)
    name, with_sub_accounts = known[id_key(account)]
    return name, own or with_sub_accounts


def _candidates(books: Books, period: Period, sign: Callable[..., int]) -> list[Record]:
    """(position, size) of each booking that may have moved the account."""
    days = after_openings(period)
    fed = flows_posted(books.db, days)
    places = sorted(
        {place for place, flow in fed if sign(place, flow, True) or sign(place, flow, False)}
    )
    return bookings_that_may_move(books.db, days, None if ALL_PLAYERS in places else places)


def _row(books: Books, booking: Booking, table: str | None, cents: int) -> _Row:
    heading = booking.heading
    row: _Row = {
        "posting_day": heading.posting_day,
        "table": table,
        "entry": booking.entry,
        "amount": cents,
        "by": heading.by,
        "act": booking.act,
        "position": booking.position,
        "day": heading.day,
        "reason": heading.reason,
        "approved_by": heading.approved_by,
    }
    if source := _source_of(booking, books):
        row |= {"file": source.file, "line": source.line, "file_sha256": source.file_sha256}
    return row


def _replaced_by_the_cage(books: Books, day: str, cents: int) -> _Row:
    """No booking posts this: it follows from the setting that opened the cage."""
    setting = next(
        booking
        for booking in books.history("casino")
        if any(getattr(event, "settings", {}).get("cage") for event in booking.events)
    )
    reason = "the cage's opening count replaced what the books had carried for it"
    opening: _Row = {"posting_day": day, "act": "cage-opening", "reason": reason}
    return _row(books, setting, None, cents) | opening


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
            entry = late_entry_before(books.db, booking) or entry
    earlier = [past.heading for past in books.history(entry) if past.position < booking.position]
    return next((past for past in reversed(earlier) if isinstance(past, EntryBooked)), None)
