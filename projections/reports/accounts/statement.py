"""One account's statement: an opening line, then each posting with the balance that it left."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Annotated

from domain.accounting.accounts import (
    FUND_PLACES,
    PLAYER,
    meter_of,
    places,
    player_account,
    reserve_of,
    split_account,
)
from domain.booking import REPOSTING, UNPOSTING, first_position
from domain.calendar import BEGINNING, Period
from domain.events import FundClaimed
from domain.problems import refusal
from domain.steps import joined, parameter, step, words
from projections.books import Books
from projections.facts.review.named import known_player
from projections.models.jackpots import entries_with_awards
from projections.models.queries.daily_totals import after_openings, before
from projections.models.queries.statements import Posting, postings_to
from projections.models.totals import account_change
from projections.report import Column, Option, Report, Value, money, tabulate
from projections.reports.accounts.balances import player_change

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
    "joining": "jackpot brought to the fund",
}
_ACTS = {
    "reversed": "reversed",
    "rebooked": "rebooked",
    "restatement": "jackpot restated",
    "pooling": "moved to the fund",
}


def statement(
    books: Books,
    period: Period,
    *,
    player: Annotated[str | None, Option("This player's chips.", "ID")] = None,
    table: Annotated[str | None, Option("This table's tray.", "TABLE")] = None,
    jackpot: Annotated[str | None, Option("This fund's meter, or table's jackpot.", "FUND")] = None,
    reserve: Annotated[str | None, Option("This fund's reserve.", "FUND")] = None,
) -> Report:
    """Show one account's postings with a running balance.

    Each line is what one entry did to the account, in play order within its posting day. A
    reversed entry stays on the statement, and so does its reversal.
    """
    if sum(name is not None for name in (player, table, jackpot, reserve)) != 1:
        first = joined(", ", map(parameter, ("player", "table", "jackpot")))
        remedy = words("Give one of ", first, " and ", parameter("reserve"), ".")
        raise refusal("a statement is of one account", remedy)
    if player is not None:
        name = known_player(books, player)
        subject, accounts = f"player {name}", list(map(player_account, books.ids_of(name)))
        opening = player_change(books, name, before(period))
    else:
        subject, account = _place(books, table, jackpot, reserve)
        opening, accounts = account_change(books.db, account, before(period)), [account]
    rows = _rows(books, period, accounts, opening)
    return tabulate(
        f"Statement of {subject}, {period}", _COLUMNS, rows, list(_joined_fund(books, jackpot))
    )


def _place(
    books: Books, table: str | None, jackpot: str | None, reserve: str | None
) -> tuple[str, str]:
    if table is not None:
        name = books.house.table(table).name
        return f"the tray at {name}", places(name).tray
    fund = books.house.fund(jackpot or reserve or "")
    if reserve is None:
        what = "the meter of" if fund.is_shared else "the jackpot at"
        return f"{what} {fund.name}", meter_of(fund.name)
    if not fund.is_shared:
        raise refusal(f"the jackpot of table {fund.name} has no reserve", "Name a shared fund.")
    return f"the reserve of {fund.name}", reserve_of(fund.name)


def _joined_fund(books: Books, jackpot: str | None) -> Iterator[str]:
    table = books.house.fund(jackpot).name if jackpot else ""
    if fund := books.house.fund_joined_by(table):
        since = "" if (day := fund.tables[table]) == BEGINNING else f" from {day}"
        see = step("report statement", jackpot=fund.name)
        yield words(f"{table} plays for the fund {fund.name}{since}. For that play, see: ", see)


def _ends_of_wins(books: Books, period: Period) -> dict[str, str]:
    """A shared fund is won when the hand ends, and other tables feed it until then."""
    return {
        entry: event.at
        for entry in entries_with_awards(books.db, period)
        for booking in books.history(entry)
        for event in booking.events
        if isinstance(event, FundClaimed)
    }


def _rows(
    books: Books, period: Period, accounts: Sequence[str], balance: int
) -> Iterator[Sequence[Value]]:
    first = None if period.first == BEGINNING else period.first
    yield (first, "opening balance", None, balance, None, None, None, None)
    found = postings_to(books.as_logged, accounts, after_openings(period))
    place, owner = split_account(accounts[0])
    is_shared = place in FUND_PLACES and books.house.is_shared_fund(owner)
    names_table = is_shared or accounts[0].startswith(PLAYER)
    if is_shared:
        ends = _ends_of_wins(books, period)
        found = [
            line._replace(
                played_at=ends.get(line.entry, line.played_at),
                table=None if line.table == owner else line.table,
            )
            for line in found
        ]
    lines = (_as_first_booked(books, line) for line in _standing(found))
    for line in sorted(lines, key=_play_order):
        balance += line.cents
        details = (line.played_at, line.entry, line.reason, line.position)
        yield (
            line.posting_day,
            _item(line, names_table=names_table),
            line.cents,
            balance,
            *details,
        )


def _play_order(posting: Posting) -> tuple[str, datetime, int]:
    """Play order within the day, whatever order the files came in."""
    untimed = datetime.min if posting.kind == "table" else datetime.max  # noqa: DTZ901 (zoned below)
    at = datetime.fromisoformat(posting.played_at) if posting.played_at else None
    return posting.posting_day, at or untimed.replace(tzinfo=UTC), posting.position


def _standing(postings: Sequence[Posting]) -> list[Posting]:
    """Leave out each posting that a reopening undid, and the posting that undid it."""
    standing: dict[tuple[str, str], list[Posting]] = defaultdict(list)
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


def _as_first_booked(books: Books, posting: Posting) -> Posting:
    """A line that a reopening moved still says what it did, and why."""
    if posting.act != REPOSTING:
        return posting
    history = books.history(posting.entry)
    position = first_position(history, posting.position)
    [first] = (past for past in history if past.position == position)
    return posting._replace(act=first.act, reason=first.heading.reason, position=position)


def _item(posting: Posting, *, names_table: bool) -> str:
    parts = [_ITEMS.get(posting.kind, posting.kind), posting.label]
    if names_table and posting.table:
        parts.append(f"at {posting.table}")
    if posting.day != posting.posting_day:
        parts.append(f"of {posting.day}")
    item = " ".join(filter(None, parts))
    return f"{item}, {_ACTS[posting.act]}" if posting.act in _ACTS else item
