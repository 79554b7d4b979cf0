"""Each jackpot from its opening to its closing balance, with a reason for every decrease."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from msgspec.structs import astuple

from domain import events as ev
from domain.accounting.accounts import PLAYER, places, split_account
from domain.accounting.flows import CONTRIBUTED, FLOWS, JACKPOT_ADJUSTMENTS
from domain.booking import Booking, as_posted
from domain.calendar import BEGINNING, Period
from domain.house.house import Table
from domain.jackpot import play_order
from domain.money import dollars
from projections.books import Books
from projections.facts.awards import hands_with_awards
from projections.models.days import closes_in
from projections.models.house import tables_in
from projections.models.totals import Flows, up_to
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.daily import before, totals_by_day

_FIRST, _IN_PLAY_ORDER, _LAST = "1", "2", "3"  # where in its day a line goes
_BETS = "contributions"
# Lines that are a day's totals, by flow and lateness: the order, the movement and the reason.
_TOTALLED = {
    (_BETS, 1): (_FIRST, "prior-period", "bets of closed days"),
    ("opening", 0): ("", "opening", "carried in with the table"),
    ("absorbed", 1): (_LAST, "over-short", "a closed count already held these late items"),
    ("over-short", 0): (_LAST, "over-short", "brought to its count"),
}
# Lines for single entries, by flow: the movement, and what it says about the other account.
_ITEMISED = {
    "jackpot-award": ("award", "won by {other} in hand {label}"),
    "jackpot-to-house": ("dealer-win", "to the house in hand {label}"),
    "jackpot-cover": ("tray-cover", "the tray's share of the payout in hand {label}"),
    "seed": ("seed", "from {other}"),
    "adjustment": ("adjustment", "{direction} {other}"),
}
_HANDS = """
    SELECT day, entry, played_at, cents
    FROM postings JOIN bookings ON bookings.position = postings.position
    WHERE account = ? AND postings.posting_day BETWEEN ? AND ?
    AND kind IN ('hand', 'takings') AND day = postings.posting_day
"""
_COLUMNS = (
    Column("table"),
    Column("day", "day"),
    Column("movement"),
    money("amount", totalled=False),
    money("balance", totalled=False),
    Column("reason"),
    Column("player", minor=True),
    Column("approved_by", minor=True),
    Column("entry", minor=True),
)


class _Line(NamedTuple):
    day: str
    order: str
    movement: str
    cents: int
    reason: str
    player: str | None = None
    approved_by: str | None = None
    entry: str | None = None


def roll_forward(books: Books, period: Period) -> Report:
    """Roll each jackpot forward, explaining every decrease.

    A movement is contributions (bets and draws), an award (positive if a closed day's was cut), a
    dealer-win, tray-cover (a payout beyond the balance), a seed, an adjustment, over-short, or
    prior-period contributions. A note gives the house's seed to date.
    """
    lines: dict[str, list[_Line]] = defaultdict(list)
    for account, line in chain(_totalled(books, period), _itemised(books, period)):
        lines[account].append(line)
    opening, closing = Flows(books.db, before(period)), Flows(books.db, up_to(period.last))
    rows: list[Sequence[Value]] = []
    notes = []
    for table in tables_in(books.house, period):
        if table.has_jackpot:
            pool = places(table.name).jackpot
            found = [*lines[pool], *_hands(books, period, pool)]
            rows += _rows(table, opening.into(pool), found, period)
            if seeded := closing.into(pool, "seed"):
                notes.append(f"House seed put into {table.name} to date: {dollars(seeded):,}.")
    return tabulate(f"Jackpot roll-forward, {period}", _COLUMNS, rows, notes)


def _rows(
    table: Table, balance: int, lines: list[_Line], period: Period
) -> Iterator[Sequence[Value]]:
    first = None if period.first == BEGINNING else period.first
    in_order = sorted(lines, key=lambda line: line[:5])
    yield (table.name, first, "opening", None, balance, None, None, None, None)
    for day, _, movement, cents, *details in _merged(table, in_order):
        balance += cents
        yield (table.name, day, movement, cents, balance, *details)


def _merged(table: Table, lines: Sequence[_Line]) -> Iterator[_Line]:
    """Each run of a day's contributions becomes one line."""
    for (day, movement), run in groupby(lines, key=lambda line: (line.day, line.movement)):
        if movement != _BETS:
            yield from run
        elif cents := sum(line.cents for line in run):
            logged = "jackpot bets and draws" if table.is_banked else "dropped from the pots"
            yield _Line(day, "", _BETS, cents, logged if table.is_logged_on(day) else "as counted")


def _hands(books: Books, period: Period, pool: str) -> Iterator[_Line]:
    """What each hand added, net of its awards. `_itemised` adds those back, to leave the bets."""
    for day, entry, played_at, cents in books.db.rows(_HANDS, pool, period.first, period.last):
        yield _Line(day, _place_in_day(entry, day, played_at), _BETS, cents, "")


def _place_in_day(entry: str, day: str, played_at: str | None) -> str:
    return f"{_IN_PLAY_ORDER} {play_order(entry, day, played_at or '')}"


def _totalled(books: Books, period: Period) -> Iterator[tuple[str, _Line]]:
    closes = closes_in(books.db, period)
    sums: Counter[tuple[str, str, tuple[str, str, str]]] = Counter()
    for day, totals in totals_by_day(books.db, period):
        for account, flow, late, cents in totals:
            kind = _TOTALLED.get((_BETS if CONTRIBUTED in FLOWS[flow].figures else flow, late))
            if kind and account.startswith("jackpot:"):
                sums[account, day, kind] += cents
    for (account, day, kind), cents in sums.items():
        line = _Line(day, *kind[:2], cents, kind[2])
        if kind == _TOTALLED["over-short", 0]:
            close = closes[day]
            reason = f"{line.reason}: {close.reason}" if close.reason else line.reason
            line = line._replace(reason=reason, approved_by=close.approved_by)
        if cents:
            yield account, line


def _itemised(books: Books, period: Period) -> Iterator[tuple[str, _Line]]:
    adjustments = books.db.rows(
        "SELECT DISTINCT entry FROM bookings"
        " WHERE posting_day BETWEEN ? AND ? AND kind = 'adjustment'",
        period.first,
        period.last,
    )
    for entry in (*hands_with_awards(books, period), *(entry for (entry,) in adjustments)):
        # What was restated or reversed on the day of its posting is shown net.
        sums: Counter[tuple[str, str, str, str]] = Counter()
        telling: dict[tuple[str, str, str, str], Booking] = {}
        for booking in as_posted(books.history(entry)):
            day = booking.heading.posting_day
            if period.first <= day <= period.last:
                for account, flow, other, cents in _jackpot_legs(booking):
                    key = (account, day, flow, _as_merged(books, other))
                    if not sums[key]:
                        telling[key] = booking
                    sums[key] += cents
        for key, cents in sums.items():
            if cents:
                yield from ((key[0], line) for line in _lines(telling[key], *key[2:], cents))


def _as_merged(books: Books, account: str) -> str:
    is_players = account.startswith(PLAYER)
    return PLAYER + books.person(account.removeprefix(PLAYER)) if is_players else account


def _jackpot_legs(booking: Booking) -> Iterator[tuple[str, str, str, int]]:
    """(jackpot, flow, the other account, what the jackpot gained)."""
    for flow, source, target, cents in map(astuple, booking.transfers):
        for account, other, gained in ((source, target, -cents), (target, source, cents)):
            if flow in _ITEMISED and split_account(account)[0] == "jackpot":
                yield account, flow, other, gained


def _lines(booking: Booking, flow: str, other: str, cents: int) -> Iterator[_Line]:
    heading = booking.heading
    movement, wording = _ITEMISED[flow]
    player = other.removeprefix(PLAYER) if other.startswith(PLAYER) else None
    is_reversal = isinstance(heading, ev.EntryReversed)
    direction = "from" if (cents > 0) != is_reversal else "to"
    reason = wording.format(other=player or other, label=heading.label, direction=direction)
    if heading.kind == "jackpot-payout":  # at a table with no hands
        reason = f"won by {player}"
    if booking.is_late:
        reason += f" on {heading.day}"
    if booking.is_late and not isinstance(heading, ev.EntryBooked):
        reason += ", reversed" if is_reversal else ", restated"
    if heading.reason and (is_reversal or JACKPOT_ADJUSTMENTS in FLOWS[flow].figures):
        reason += f": {heading.reason}"
    place = _place_in_day(booking.entry, heading.day, heading.at)
    if heading.kind == "hand" and not booking.is_late:
        yield _Line(heading.day, place, _BETS, -cents, "")
    # A hand's increases come first, so that the tray's cover precedes the award that needed it.
    order, signed = f"{place} {int(cents < 0)}", (heading.approved_by, booking.entry)
    yield _Line(heading.posting_day, order, movement, cents, reason, player, *signed)
