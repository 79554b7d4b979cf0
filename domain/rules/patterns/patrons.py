"""The facts about one patron that the rules on cash and chips share."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from msgspec import Struct

from domain.accounting.holdings import IN_CHIPS
from domain.calendar import Calendar, Period
from domain.entries.actions import ACTIONS
from domain.house.casino import Controls
from domain.rules.patterns.sightings import Clue, large_sum

_MOST_WAGERED_PERCENT = 10  # of the money in question, for play to count as little


class PatronSlip(Struct, frozen=True):
    clue: Clue
    kind: str  # its action
    tender: str
    at: datetime
    table: str | None  # None at a cage
    is_at_counted_table: bool = False  # where no hand is logged

    def goes(self, direction: str, *tenders: str) -> bool:
        """Whether the patron paid (`in`), or was paid (`out`), in one of these tenders."""
        return ACTIONS[self.kind].goes == direction and self.tender in tenders

    @property
    def gives_chips_back(self) -> bool:
        return self.kind == "cash-out" or self.goes("in", IN_CHIPS)


class Patron(Struct, frozen=True):
    """One person, under all the ids that were merged into theirs."""

    player: str
    slips: Sequence[PatronSlip]  # in order of time
    wagered: Callable[[Period], int]  # in logged hands, on those days

    def slips_in(self, period: Period) -> Iterator[PatronSlip]:
        return (slip for slip in self.slips if period.holds(slip.clue.day))

    def little_play(self, period: Period, cents: int) -> int | None:
        """What they wagered, if that is known and is little beside this much money."""
        if any(slip.is_at_counted_table for slip in self.slips_in(period)):
            return None
        wagered = self.wagered(period)
        return wagered if wagered * 100 <= cents * _MOST_WAGERED_PERCENT else None


class Room(Struct, frozen=True):
    """What the rules need to know of the house."""

    calendar: Calendar
    controls_on: Callable[[str], Controls]
    today: str
    logs_play_on: Callable[[str], bool]  # whether any table has a hand log that day
    best_unlogged_win: Callable[[Period], int]  # of one table with no hand log, on one such day
    best_win_beyond_drop: Callable[[Period], int]  # the same, less what that day's drop explains

    def large_on(self, day: str) -> int:
        return large_sum(self.controls_on(day))
