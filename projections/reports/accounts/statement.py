"""One account's statement: an opening line, then each posting with the balance that it left."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Annotated, NamedTuple

from domain.accounting.accounts import PLAYER, places, player_account
from domain.booking import REPOSTING, UNPOSTING, first_position
from domain.calendar import BEGINNING, Period
from domain.ids import ANONYMOUS, id_key, is_anonymous
from domain.problems import refusal
from projections.books import Books
from projections.models.totals import account_change, spellings
from projections.report import Column, Option, Report, Value, money, tabulate
from projections.reports.accounts.balances import player_change
from projections.reports.daily import after_openings, before
from projections.store.database import marks

_COLUMNS = (
    Column("day", "day"),
    Column("item"),
    money("amount"),
    money("balance", totalled=False),
    Column("time", "time", minor=True),
    Column("entry", minor=True),
    Column("reason", minor=True),
    Column("position", "count", minor=True),
)
_ITEMS = {
    "takings": "play by the count",
    "close": "over/short at the close",
    "table": "carried in with the table",
}
_ACTS = {"reversed": "reversed", "rebooked": "rebooked", "restatement": "jackpot restated"}


class _Posting(NamedTuple):
    posting_day: str
    position: int
    cents: int
    entry: str
    act: str
    kind: str
    table: str | None
    label: str | None
    day: str
    played_at: str | None
    reason: str | None

    @property
    def order(self) -> tuple[str, datetime, int]:
        """Play order within the day, whatever order the files came in."""
        untimed = datetime.min if self.kind == "table" else datetime.max  # noqa: DTZ901 (zoned below)
        at = datetime.fromisoformat(self.played_at) if self.played_at else None
        return self.posting_day, at or untimed.replace(tzinfo=UTC), self.position


def statement(
    books: Books,
    period: Period,
    *,
    player: Annotated[str | None, Option("This player's chips.", "ID")] = None,
    table: Annotated[str | None, Option("This table's tray.", "TABLE")] = None,
    jackpot: Annotated[str | None, Option("This table's jackpot.", "TABLE")] = None,
) -> Report:
    """Show one account's postings with a running balance.

    Each line is what one entry did to it, net, in play order within its posting day. A reversed
    entry stays, beside its mirror.
    """
    if sum(name is not None for name in (player, table, jackpot)) != 1:
        remedy = "Give one of --player, --table and --jackpot."
        raise refusal("a statement is of one account", remedy)
    if player is not None:
        name = known_player(books, player)
        subject, accounts = f"player {name}", list(map(player_account, books.ids_of(name)))
        opening = player_change(books, name, before(period))
    else:
        subject, account = _place(books, table, jackpot)
        opening, accounts = account_change(books.db, account, before(period)), [account]
    rows = _rows(books, period, accounts, opening)
    return tabulate(f"Statement of {subject}, {period}", _COLUMNS, rows)


def known_player(books: Books, player: str) -> str:
    """As the ledger spells them. A mistyped id must not pass for somebody with nothing to show."""
    key = id_key(player)
    if is_anonymous(key) and key != ANONYMOUS:
        raise refusal(f"{player} is not one person from hand to hand", "Give --player anon.")
    name = spellings(books.db, [key]).get(key)
    if name is None:
        raise refusal(f"the ledger has no player {player}", "Check pitledger balances players.")
    return name


def _place(books: Books, table: str | None, jackpot: str | None) -> tuple[str, str]:
    found = books.house.table(table or jackpot or "")
    if jackpot is None:
        return f"the tray at {found.name}", places(found.name).tray
    if not found.has_jackpot:
        raise refusal(f"table {found.name} has no jackpot", "For its tray, give --table.")
    return f"the jackpot at {found.name}", places(found.name).jackpot


def _rows(
    books: Books, period: Period, accounts: Sequence[str], balance: int
) -> Iterator[Sequence[Value]]:
    first = None if period.first == BEGINNING else period.first
    yield (first, "opening balance", None, balance, None, None, None, None)
    found = books.as_logged.rows(
        "SELECT postings.posting_day, bookings.position, SUM(cents), entry, act, kind,"
        " table_name, label, day, played_at, reason"
        " FROM postings JOIN bookings ON bookings.position = postings.position"
        f" WHERE account IN ({marks(accounts)}) AND postings.posting_day BETWEEN ? AND ?"
        " GROUP BY 1, 2, 4, 5, 6, 7, 8, 9, 10, 11",  # merged ids may share a hand
        *accounts,
        after_openings(period).first,
        period.last,
    )
    names_table = accounts[0].startswith(PLAYER)
    lines = (_as_first_booked(books, line) for line in _standing(list(map(_Posting._make, found))))
    for line in sorted(lines, key=lambda posting: posting.order):
        balance += line.cents
        details = (line.played_at, line.entry, line.reason, line.position)
        yield (
            line.posting_day,
            _item(line, names_table=names_table),
            line.cents,
            balance,
            *details,
        )


def _standing(postings: Sequence[_Posting]) -> list[_Posting]:
    """Without what a reopening took off a day, or the line that took it off."""
    standing: dict[tuple[str, str], list[_Posting]] = defaultdict(list)
    for posting in sorted(postings, key=lambda posting: posting.position):
        lines = standing[posting.entry, posting.posting_day]
        is_undoing = posting.act == UNPOSTING or (posting.kind, posting.act) == (
            "close",
            "reversed",
        )
        if is_undoing and (undone := [line for line in lines if line.cents == -posting.cents]):
            lines.remove(undone[0])
        else:
            lines.append(posting)
    return [posting for lines in standing.values() for posting in lines]


def _as_first_booked(books: Books, posting: _Posting) -> _Posting:
    """A line that a reopening moved still says what it did, and why."""
    if posting.act != REPOSTING:
        return posting
    history = books.history(posting.entry)
    position = first_position(history, posting.position)
    [first] = (past for past in history if past.position == position)
    return posting._replace(act=first.act, reason=first.heading.reason, position=position)


def _item(posting: _Posting, *, names_table: bool) -> str:
    words = [_ITEMS.get(posting.kind, posting.kind), posting.label]
    if names_table and posting.table:
        words.append(f"at {posting.table}")
    if posting.day != posting.posting_day:
        words.append(f"of {posting.day}")
    item = " ".join(filter(None, words))
    return f"{item}, {_ACTS[posting.act]}" if posting.act in _ACTS else item
