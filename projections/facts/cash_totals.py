"""What each person paid in, and took out, in cash in one gaming day."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from domain.calendar import Period
from domain.entries.actions import ACTIONS
from domain.ids import id_key, is_anonymous
from domain.money import dollars
from projections.books import Books
from projections.facts.filing import Item, day_of_item, filings_in, item_id
from projections.store.database import marks

# By the slip's own gaming day, whenever it was posted.
_SLIPS = """
    SELECT day, player, entry, cents, CASE WHEN kind IN ({out}) THEN 'out' ELSE 'in' END AS way
    FROM entries
    WHERE day BETWEEN ? AND ? AND kind IN ({either}) AND status = 'live' AND tender = 'cash'
"""
_IS_UNRATED = "(player = 'anon' OR substr(player, 1, 5) = 'anon:')"
# An unrated player's slips stay apart.
_TOTALS = f"""
    SELECT day, player, way, SUM(cents), COUNT(*), MAX(cents), MIN(entry) FROM ({_SLIPS}) AS slips
    GROUP BY day, player, way, CASE WHEN {_IS_UNRATED} THEN entry ELSE '' END ORDER BY day
"""


class CashTotal(NamedTuple):
    day: str
    player: str
    direction: str
    cents: int
    slips: int = 0
    largest: int = 0
    entry: str = ""  # of one of its slips

    @property
    def item(self) -> str:
        slip = [self.entry] if is_anonymous(self.player) else []
        return item_id("cash", self.day, self.player, self.direction, *slip)


class LookAlikes(NamedTuple):
    """Ids that may be one person, and whose cash together needs a currency report."""

    day: str
    direction: str
    players: tuple[str, ...]  # the shortest first
    cents: int

    @property
    def detail(self) -> str:
        return (
            f"{' and '.join(self.players)} may be one person,"
            f" with {dollars(self.cents):,} {self.direction} together"
        )


class Unrated(NamedTuple):
    cents: int = 0
    slips: int = 0
    largest: int = 0


class Cash:
    """A period's cash, in one pass that keeps only what a worklist shows."""

    def __init__(self, books: Books, period: Period) -> None:
        self._controls = books.house.casino.controls
        self._filings = filings_in(books.db, "cash", period)
        self._filed_days = {day_of_item(item) for item in self._filings}
        self.listed: list[tuple[CashTotal, Item]] = []
        self.look_alikes: list[LookAlikes] = []
        self.unrated: dict[tuple[str, str], Unrated] = {}  # by day and direction
        totals = _totals(books, period)
        for _, of_day in groupby(totals, key=lambda total: total.day):
            self._take_day(list(of_day))
        self._list_those_gone()
        self.listed.sort(key=lambda pair: _order(pair[0]))

    def needs(self, total: CashTotal) -> str:
        """One that is under both thresholds is listed only because it was filed."""
        if total.cents > self._controls.currency_report:
            return "currency-report"
        return "log" if total.cents and total.cents >= self._controls.cash_log else "amendment"

    def _take_day(self, totals: list[CashTotal]) -> None:
        alike = defaultdict(list)
        for total in totals:
            was_filed = total.day in self._filed_days and total.item in self._filings
            if was_filed or self.needs(total) != "amendment":
                self._list(total, total.item)
            key = total.day, total.direction
            if is_anonymous(total.player):
                cents, slips, largest = self.unrated.get(key, Unrated())
                self.unrated[key] = Unrated(
                    cents + total.cents, slips + 1, max(largest, total.cents)
                )
            else:
                alike[*key, _likeness(total.player)].append(total)
        for (day, direction, _), group in sorted(alike.items()):
            cents = sum(total.cents for total in group)
            if len(group) > 1 and cents > self._controls.currency_report:
                players = sorted(
                    (total.player for total in group), key=lambda name: (len(name), name)
                )
                self.look_alikes.append(LookAlikes(day, direction, tuple(players), cents))

    def _list_those_gone(self) -> None:
        """A form that was filed for slips since reversed must be put right too."""
        listed = {item.id for _, item in self.listed}
        for name, filing in self._filings.items():
            if name not in listed:
                self._list(CashTotal(day_of_item(name) or "", filing.player, filing.about, 0), name)

    def _list(self, total: CashTotal, name: str) -> None:
        about = total.player, total.direction, total.cents, self._filings.get(name)
        self.listed.append((total, Item(name, "cash", total.day, None, *about)))


def _totals(books: Books, period: Period) -> Iterator[CashTotal]:
    out, either = (
        [action.name for action in ACTIONS.values() if action.cash_goes in directions]
        for directions in (["out"], ["in", "out"])
    )
    statement = _TOTALS.format(out=marks(out), either=marks(either))
    return map(
        CashTotal._make, books.db.stream(statement, *out, period.first, period.last, *either)
    )


def _order(total: CashTotal) -> tuple[str, ...]:
    return total.day, id_key(total.player), total.direction, total.entry


@lru_cache(maxsize=65536)
def _likeness(player: str) -> str:
    """Without the leading zeros, accents, spaces and marks that get lost in typing."""
    plain = re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", player.casefold()))
    return re.sub(r"(?<![0-9])0+(?=[0-9])", "", plain) or player
