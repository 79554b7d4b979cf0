"""The counts and slips around one day, and the count in which any movement would show."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache, cached_property
from typing import NamedTuple

from domain.accounting.accounts import split_account
from domain.accounting.holdings import BOXES, into_holdings
from domain.calendar import Period, add_days
from domain.counts import count_id
from domain.entries.actions import ACTIONS, slip_actions
from domain.events import transfers_of
from domain.house.shifts import Shift
from domain.ids import id_key
from domain.money import dollars
from domain.rules.counts import SHEET_FIGURES, Check
from projections.books import Books
from projections.facts.counts.checks import checks_of
from projections.facts.counts.day_book import DayBook, restated
from projections.models.days import first_open_day
from projections.models.queries.clues import counted_days_around, has_late_count_since, slips_in

_SLIP_DAYS = 7  # how far on each side of the day to look for a slip's neighbours in its pad
# How a slip that is missing from the books shows against the figures that a count sheet states.
_ON_THE_SHEET = {
    "fill": {"fills": 1, "win": -1},
    "credit": {"credits": 1, "win": 1},
    "marker": {"win": 1},
}


class Spot(NamedTuple):
    """One counted figure."""

    day: str
    table: str
    shift: str | None
    check: str

    @property
    def entry(self) -> str:
        return count_id(self.table, self.day, self.shift)

    @property
    def is_sheet_figure(self) -> bool:
        return self.check in SHEET_FIGURES


Effects = Mapping[Spot, int]  # the variances that something would cause


class Movement(NamedTuple):
    """What a slip says, or should have said."""

    kind: str
    table: str  # empty at the cage
    tender: str
    cents: int
    second: int  # of Unix time
    cage: str = ""  # empty for the main cage
    to: str = ""  # the cage that a transfer went to


class BookedSlip(NamedTuple):
    """A slip in the books."""

    entry: str
    day: str
    ref: str
    player: str | None
    says: Movement
    is_live: bool


def amount(cents: int) -> str:
    return f"{dollars(abs(cents)):,}"


def second_of(time: str) -> int:
    return int(datetime.fromisoformat(time).timestamp())


def difference(truth: Effects, booked: Effects) -> Effects:
    spots = {**booked, **truth}
    return {spot: cents for spot in spots if (cents := truth.get(spot, 0) - booked.get(spot, 0))}


def _moved_by_a_cent(slip: Movement) -> list[tuple[str, int]]:
    """What this slip would add to each account if its amount were one cent."""
    cages = {column: cage for column, cage in (("cage", slip.cage), ("to", slip.to)) if cage}
    # No count depends on who the player was, or on which expense or tournament was named.
    cells = dict.fromkeys(("at", "player", "account", "tournament"), "any")
    known = {**cells, **cages, "amount": 1, "tender": slip.tender}
    events = ACTIONS[slip.kind].events_for(slip.table, slip.tender)
    event = next((one for one in events if cages.keys() <= set(one.__struct_fields__)), None)
    if event is None:
        return []
    fields = {name: known[name] for name in event.__struct_fields__ if name in known}
    return [
        moved
        for move in transfers_of([event(**fields)], slip.table)  # type: ignore[arg-type]
        for account, cents in ((move.source, -move.cents), (move.target, move.cents))
        for moved in into_holdings(account, move.flow, cents)
    ]


class Scene:
    """Every day is taken with all that is now known of it, late slips and counts included."""

    def __init__(self, books: Books, day: str) -> None:
        self.books, self.house, self.day = books, books.house, day
        self.first_open_day = first_open_day(books.db)
        self.checks = self._checks_on(day)  # the day's own, counted or not
        self.counted: dict[Spot, Check] = {}
        self.days = self._days_around() if any(check.variance for check in self.checks) else []
        # Each place's counts in order, with the second at which each was taken.
        self._counts: dict[str, list[tuple[float, Spot]]] = defaultdict(list)
        for near in self.days:
            for check in self.checks if near == day else self._checks_on(near):
                if check.counted is not None and (check.is_of_place or check.is_compared):
                    spot = Spot(near, check.table, check.shift, check.name)
                    shift = self.shift_of(spot)
                    taken = shift.starts if check.name == "opener" else shift.ends
                    self.counted[spot] = check
                    self._counts[check.account].append((taken.timestamp(), spot))
        self.out = {spot: check.variance for spot, check in self.counted.items() if check.variance}
        self._part_starts = [part.starts.timestamp() for part in self.parts]
        self._shown_by_a_cent = cache(self._show_a_cent)
        self.told = cache(self._tell)

    def _checks_on(self, day: str) -> list[Check]:
        is_plain = day >= self.first_open_day and not self._follows_a_late_count
        return checks_of(DayBook(self.books, day) if is_plain else restated(self.books, day))

    @cached_property
    def _follows_a_late_count(self) -> bool:
        return has_late_count_since(self.books.db, add_days(self.day, -_SLIP_DAYS))

    def _days_around(self) -> list[str]:
        """The day and its neighbours, and the days of the last and next count of what is out."""
        days = {add_days(self.day, step) for step in (-1, 0, 1)}
        for table, cell in {(check.table, check.cell) for check in self.checks if check.variance}:
            kept = "closer" if cell == "opener" else cell
            days.update(counted_days_around(self.books.db, table, kept, self.day))
        return sorted(days)

    def shift_of(self, spot: Spot) -> Shift:
        return self.house.shift(spot.day, spot.shift)

    @cached_property
    def parts(self) -> list[Shift]:
        """The shortest spans that counts can tell apart, on the day and its neighbours."""
        days = (add_days(self.day, step) for step in (-1, 0, 1))
        house = self.house
        return [part for day in days for part in house.shifts_on(day) or [house.whole_day(day)]]

    @cached_property
    def papers(self) -> list[BookedSlip]:
        days = Period(add_days(self.day, -_SLIP_DAYS), add_days(self.day, _SLIP_DAYS))
        papers = []
        for row in slips_in(self.books.db, days, slip_actions()):
            what = row.kind, row.table_name or "", row.tender or ACTIONS[row.kind].tenders[0]
            when = second_of(row.played_at or row.day)
            says = Movement(*what, row.cents or 0, when, row.cage or "", row.to_cage or "")
            is_live = row.status == "live"
            papers.append(
                BookedSlip(row.entry, row.day, row.label or "", row.player, says, is_live)
            )
        return sorted(papers, key=lambda paper: (paper.says.second, paper.entry))

    @cached_property
    def slips(self) -> list[BookedSlip]:
        """The standing slips that move money, on the day and its neighbours."""
        first, last = self.parts[0].day, self.parts[-1].day
        return [
            paper
            for paper in self.papers
            if paper.is_live and paper.says.cents and first <= paper.day <= last
        ]

    def effects_of(self, movement: Movement) -> Effects:
        """The variances that a movement would cause if it happened and was not booked."""
        a_cent = movement._replace(cents=1, second=0)
        signs = self._shown_by_a_cent(a_cent, self._part_at(movement.second))
        return {spot: sign * movement.cents for spot, sign in signs.items()}

    def _show_a_cent(self, slip: Movement, part: int) -> Effects:
        effects = dict(self.shown_by(_moved_by_a_cent(slip), self._part_starts[part]))
        day, shift = self.parts[part][:2]
        for figure, sign in _ON_THE_SHEET.get(slip.kind, {}).items():
            sheets = Spot(day, slip.table, shift, figure), Spot(day, slip.table, None, figure)
            effects |= {spot: sign for spot in sheets if spot in self.counted}
        return effects

    def _part_at(self, second: float) -> int:
        return max(bisect_right(self._part_starts, second) - 1, 0)

    def shown_by(self, moved: Iterable[tuple[str, int]], second: float) -> Effects:
        """The variances that unbooked (account, cents) movements at some moment would cause."""
        part = self.parts[self._part_at(second)]
        effects: Counter[Spot] = Counter()
        for account, cents in moved:
            spot = self._landing(account, part)
            if spot and self.takes_as_play(spot) and spot.check == "drop":
                return {}  # a counted table's drop replaces its buy-ins, so nothing would be out
            if spot and not self.takes_as_play(spot):
                effects[spot] += cents
        return {spot: cents for spot, cents in effects.items() if cents}

    def _landing(self, account: str, part: Shift) -> Spot | None:
        spot = next(self.counts_after(account, part.starts.timestamp()), None)
        place, _ = split_account(account)
        if place in BOXES and not (spot and self.shift_of(spot).holds(part.starts)):
            return self.cage_count_of(account, part.day)  # an uncounted box shows at the cage
        return spot

    def counts_after(self, account: str, second: float) -> Iterator[Spot]:
        return (spot for taken, spot in self._counts.get(account, ()) if taken > second)

    def next_counts(self, spot: Spot) -> list[Spot]:
        """The later counts whose expected amounts run on from this one."""
        if spot.is_sheet_figure:
            return []
        account = self.counted[spot].account
        if split_account(account)[0] in BOXES:
            return [at_cage] if (at_cage := self.cage_count_of(account, spot.day)) else []
        spots = [counted for _, counted in self._counts[account]]
        return spots[spots.index(spot) + 1 :]

    def cage_count_of(self, box: str, day: str) -> Spot | None:
        ends = self.house.whole_day(day).ends.timestamp()
        return next(self.counts_after(BOXES[split_account(box)[0]], ends - 1), None)

    def is_table(self, name: str) -> bool:
        """If not, it is a cage or a jackpot fund."""
        return id_key(name) in self.house.tables

    def takes_as_play(self, spot: Spot) -> bool:
        """Whether a count's difference is booked as play, as it is at a table with no hand log."""
        if fund := self.house.funds.get(id_key(spot.table)):
            return self.house.is_fed_by_counts(fund, spot.day)
        if not self.is_table(spot.table) or spot.check == "opener" or spot.is_sheet_figure:
            return False
        table = self.house.table(spot.table)
        return not table.is_logged_on(spot.day) and (spot.check != "tray" or table.is_banked)

    def when(self, day: str, shift: str | None) -> str:
        """Such as "the swing shift of 2026-03-02". The day under investigation goes unsaid."""
        words = [f"the {shift} shift"] * bool(shift) + [day] * (day != self.day)
        return " of ".join(words)

    def named(self, spot: Spot) -> str:
        owner = self.house.cage(spot.table).called if self.house.is_cage(spot.table) else spot.table
        when = self.when(spot.day, spot.shift)
        return f"{owner}'s {spot.check}{f' in {when}' if spot.shift else when and f' on {when}'}"

    def clock(self, second: int) -> str:
        return datetime.fromtimestamp(second, self.house.casino.calendar.zone).strftime("%H:%M")

    def _tell(self, paper: BookedSlip) -> str:
        says = paper.says
        name = " ".join(filter(None, (says.kind, paper.ref)))
        where = f"{says.table or says.cage or 'the cage'}, {self.clock(says.second)}"
        day = f" on {paper.day}" * (paper.day != self.day)
        return f"{name} ({amount(says.cents)}, {where}{day})"
