"""The facts about a table with no hand log, and how far luck usually moves its win."""

from collections.abc import Callable, Sequence
from math import hypot, sqrt

from msgspec import Struct

from domain.rules.patterns.sightings import Clue

DAYS_OF_A_HISTORY = 7  # with fewer, a table's usual swing is not known
LEAST_SWING_OF_HOLD = 0.1  # in a whole day
_DAYS_OF_A_USUAL_HOLD = 14
_SWING_OF_A_STAKE = 0.6
_MOST_STAKED_ON_A_USUAL_DAY = 0.15  # of its drop, by rated players beyond their usual
_TIMES_THE_USUAL_DROP = 2  # up to which a day is an ordinary one


class CountedDay(Struct, frozen=True):
    """One counted table through one gaming day, or through one shift. Amounts are in cents."""

    day: str
    posting_day: str  # of the last of these figures to come
    drop: int  # with the markers issued at the table
    win: int | None  # None where the house does not bank the game
    fills: int = 0
    fees: int = 0
    rated_drop: int = 0  # the part of the drop that has slips, which name its players
    shift: str | None = None  # None for a whole day
    share_of_day: float = 1  # a shift's share of its day's drop
    each_fill: Sequence[int] = ()  # known only of what `CountedTable.shifts` gives

    def beyond(self, hold: float) -> int:
        """How much more the table won than this hold would give."""
        return (self.win or 0) - round(hold * self.drop)


class CountedTable(Struct, frozen=True):
    name: str
    base_hold: float | None  # from the house file; 0.2 is 20%
    papers: Callable[[str], Sequence[Clue]]  # a day's counts and fills
    most_from_a_cage: Callable[[str], int]  # the chips that any one patron got at a cage that day
    most_won_by_a_patron: Callable[[str], int]  # of those who bought chips here that day
    shifts: Callable[[CountedDay], Sequence[CountedDay]]  # just the day, if it was counted whole
    sisters: Callable[[str], Sequence[CountedDay]]  # the game's other tables, up to a day


class Luck:
    """How far luck usually moves a table's win, going by some of its days or shifts.

    Luck grows with the square root of the play, but one high roller may lose or double a stake.
    """

    def __init__(self, history: Sequence[CountedDay], hold: float) -> None:
        rated = [past.rated_drop / past.share_of_day for past in history]
        self._usual_rated = median(rated) if rated else 0
        ordinary = [
            past.beyond(hold) / sqrt(past.drop)
            for past in history
            if self.big_stake(past) <= past.drop * _MOST_STAKED_ON_A_USUAL_DAY
        ]
        self._swing = swing_of(ordinary)
        self.is_measured = len(ordinary) >= DAYS_OF_A_HISTORY

    def big_stake(self, play: CountedDay) -> float:
        """What rated players bought beyond their usual."""
        return max(play.rated_drop - self._usual_rated * play.share_of_day, 0)

    def swing(self, play: CountedDay) -> float:
        """The standard deviation of the win of this day or shift, in cents."""
        least = LEAST_SWING_OF_HOLD * play.drop / sqrt(play.share_of_day)
        of_the_crowd = max(self._swing * sqrt(play.drop), least)
        return hypot(of_the_crowd, _SWING_OF_A_STAKE * self.big_stake(play))


def usual_hold(history: Sequence[CountedDay], base: float | None) -> float | None:
    """A week or two may all be lucky or unlucky, so the base is the better guide until then."""
    if base is not None and len(history) < _DAYS_OF_A_USUAL_HOLD:
        return base
    return median([(past.win or 0) / past.drop for past in history]) if history else None


def days_like(day: CountedDay, others: Sequence[CountedDay]) -> list[CountedDay]:
    """The days with a drop of about the same size. A high-limit table swings more widely."""
    most = _TIMES_THE_USUAL_DROP
    return [other for other in others if day.drop / most <= other.drop <= day.drop * most]


def won_beyond_its_drop(day: CountedDay, others: Sequence[CountedDay], base: float | None) -> int:
    """The part of a day's win that its drop cannot explain, such as chips brought from a cage.

    An ordinary drop explains the usual hold. A high roller's stake may all have been lost, and so
    may the excess of a very large drop. `others` is the table's other days.
    """
    hold = usual_hold(others, base) or 0
    ordinary = day.drop - Luck(others, hold).big_stake(day)
    usual = median([other.drop for other in others]) if others else ordinary
    if ordinary > usual * _TIMES_THE_USUAL_DROP:
        ordinary = usual
    return round((day.win or 0) - hold * ordinary - (day.drop - ordinary))


def swing_of(gaps: Sequence[float]) -> float:
    """Their standard deviation. The largest tenth is cut down, so that one theft hides no other."""
    if len(gaps) < DAYS_OF_A_HISTORY:
        return 0
    sizes = sorted(map(abs, gaps))
    cap = 1.5 * sizes[len(sizes) * 9 // 10 - 1]
    return sqrt(sum(min(size, cap) ** 2 for size in sizes) / (len(sizes) - 1))


def median(values: Sequence[float]) -> float:
    """The statistics module takes longer to load than all of these rules take to run."""
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
