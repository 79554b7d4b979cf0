"""`odd-count`: a counted table's day is far from its own history, or its month's hold is adrift.

Only a table with no hand log is judged. Its count is the only record of its play, so a false fill
or a mistyped drop puts nothing out. At a logged table either one is already a variance.
"""

from collections.abc import Callable, Sequence
from math import exp, hypot, log, sqrt
from typing import NamedTuple

from domain.rules.patterns.sightings import Clue, Sighting, amount

_LEAST_CENTS = 500_00  # a smaller departure is not worth a person's time
_DAYS_OF_A_HISTORY = 7  # with fewer, a table's usual swing is not known
_DAYS_OF_A_USUAL_HOLD = 14
_SWINGS = 4.5  # how many of its usual swings make a day's figure odd
_SWINGS_AFTER_FILLS = 3.5  # for a loss that its fills could explain
_SWINGS_FOR_A_LOW_MONTH, _SWINGS_FOR_A_HIGH_MONTH = 2.5, 3.5  # theft can only lower a hold
_FEWEST_DAYS_IN_A_MONTH = 14
_LEAST_SWING_OF_HOLD = 0.1
_SWING_OF_A_STAKE = 0.6
_MOST_STAKED_ON_A_USUAL_DAY = 0.15  # of its drop, by rated players beyond their usual
_LEAST_SWING_OF_SIZE = 0.33  # in natural logarithms, so a box must hold over 4 times the usual
_TIMES_THE_USUAL_FILLS = 3
# A drop with a zero too many makes a hold of 20% into 92%, and one of -50% into 85%.
_HOLD_WITH_A_ZERO_TOO_MANY = 0.85
_HOLD_WITH_ONE_SHIFT_MISTYPED = 0.7
_LARGE_DROP = 10_000_00


class CountedDay(NamedTuple):
    """One counted table through one gaming day. Amounts are in cents."""

    day: str
    posting_day: str  # of the last of these figures to come
    drop: int  # with the markers issued at the table
    win: int | None  # None where the house does not bank the game
    fills: int = 0
    fees: int = 0
    rated_drop: int = 0  # the part of the drop that has slips, which name its players


class CountedTable(NamedTuple):
    name: str
    base_hold: float | None  # from the house file; 0.2 is 20%
    papers: Callable[[str], Sequence[Clue]]  # a day's counts and fills
    most_from_a_cage: Callable[[str], int]  # the chips that any one patron got at a cage that day


_Odd = tuple[int, str]  # how far a figure is from the usual, in cents, and what was seen


def odd_day(table: CountedTable, day: CountedDay, history: Sequence[CountedDay]) -> Sighting | None:
    """`history` is the table's counted days in the window before this one."""
    odd = (
        _odd_drop(day, history)
        or _odd_box("fees were", day.fees, [past.fees for past in history])
        or _odd_win(table, day, history)
        or _odd_fills(day, history)
    )
    if not odd or abs(odd[0]) < _LEAST_CENTS:
        return None
    cents, what = odd
    # A count has no one amount, so its clue takes the revenue that came from it.
    revenue = (day.win or 0) + day.fees
    clues = [clue._replace(cents=clue.cents or revenue) for clue in table.papers(day.day)]
    detail = f"on {day.day}, {table.name}'s {what}"
    return Sighting(table.name, day.posting_day, cents, detail, clues, day.day, table.name)


def _odd_drop(day: CountedDay, history: Sequence[CountedDay]) -> _Odd | None:
    """A high roller's slips vouch for their part of a large drop."""
    earlier = [past.drop for past in history]
    is_odd = _odd_box("drop was", day.drop - day.rated_drop, earlier)
    return is_odd and _odd_box("drop was", day.drop, earlier)


def _odd_box(what: str, cents: int, earlier: Sequence[int]) -> _Odd | None:
    """A box that holds too little is not odd: the table may have closed early."""
    if cents <= max(min(earlier, default=cents), 0) or max(earlier, default=0) <= 0:
        return None
    sizes = [log(past) for past in earlier if past > 0]
    middle = _median(sizes)
    if log(cents) - middle < _SWINGS * _LEAST_SWING_OF_SIZE:
        return None
    swing = max(_swing([size - middle for size in sizes]), _LEAST_SWING_OF_SIZE)
    if log(cents) - middle < _SWINGS * swing:
        return None
    usual = round(exp(middle))
    return cents - usual, (
        f"{what} {amount(cents)}, which is {cents / usual:.0f} times its usual {amount(usual)}."
        f" {_how_rare((log(cents) - middle) / swing, len(sizes))}"
    )


def _odd_win(table: CountedTable, day: CountedDay, history: Sequence[CountedDay]) -> _Odd | None:
    if day.win is None:
        return None
    hold, is_young = day.win / day.drop, len(history) < _DAYS_OF_A_HISTORY
    usual = _usual_hold(history, table.base_hold)
    seen = f"win was {amount(day.win)} on a drop of {amount(day.drop)}, a hold of {hold:.0%}"
    if usual is None:
        if day.drop < _LARGE_DROP or not _HOLD_WITH_A_ZERO_TOO_MANY <= hold < 1:
            return None
        return day.drop * 9 // 10, f"{seen}. A zero too many does that, and play hardly ever does"
    gap = day.win - round(usual * day.drop)
    if abs(gap) < _SWINGS_AFTER_FILLS * _LEAST_SWING_OF_HOLD * day.drop:
        return None  # as on nearly every day
    swing = _luck_of(history, usual)(day)
    is_from_fills, is_from_a_zero = 0 < -gap <= day.fills * 2, hold >= _HOLD_WITH_ONE_SHIFT_MISTYPED
    # A young table may simply swing widely, so its day must also look like one of the two faults.
    if is_young and not (is_from_fills or is_from_a_zero):
        return None
    if abs(gap) < (_SWINGS_AFTER_FILLS if is_from_fills and not is_young else _SWINGS) * swing:
        return None
    if gap > 0 and _may_have_won_cage_chips(table, day, history, gap):
        return None
    fills = f", after fills of {amount(day.fills)}" if gap < 0 < day.fills else ""
    rare = _how_rare(abs(gap) / swing, len(history))
    return gap, f"{seen} where {usual:.0%} is usual{fills}. {rare}"


def _may_have_won_cage_chips(
    table: CountedTable, day: CountedDay, history: Sequence[CountedDay], gap: int
) -> bool:
    """A patron who loses chips from a cage adds to the table's win, and nothing to its drop."""
    if history:
        is_from_the_drop = (day.drop - _median([past.drop for past in history])) * 2 >= gap
    else:
        is_from_the_drop = (day.win or 0) <= day.drop
    return not is_from_the_drop and table.most_from_a_cage(day.day) * 2 >= gap


def _odd_fills(day: CountedDay, history: Sequence[CountedDay]) -> _Odd | None:
    if len(history) < _DAYS_OF_A_HISTORY:
        return None
    most = max(past.fills for past in history)
    # Chips that were sold must be replaced, so fills are odd only if they dwarf the drop too.
    if day.fills < _TIMES_THE_USUAL_FILLS * max(most, _median([past.drop for past in history])):
        return None
    return day.fills - most, (
        f"fills were {amount(day.fills)}. None of its {len(history)} earlier days had more than"
        f" {amount(most)}"
    )


def hold_adrift(
    table: CountedTable, month: Sequence[CountedDay], last_day: str, earlier: CountedDay | None
) -> Sighting | None:
    """Judge a month that has ended. `earlier` adds up the days that a base may be taken from."""
    if len(month) < _FEWEST_DAYS_IN_A_MONTH or month[0].win is None:
        return None
    drop, win = sum(day.drop for day in month), sum(day.win or 0 for day in month)
    base, doubt = table.base_hold, 1.0
    if base is None:
        if earlier is None or earlier.drop <= 0:
            return None
        # Such a base had its own share of luck.
        base, doubt = (earlier.win or 0) / earlier.drop, sqrt(1 + drop / earlier.drop)
    # A day on which luck counted for more, such as a high roller's, is given less weight.
    luck = _luck_of(month, win / drop)
    weighed = sum(day.drop * ((day.win or 0) - base * day.drop) / luck(day) ** 2 for day in month)
    swings = abs(weighed) / hypot(*(day.drop / luck(day) for day in month)) / doubt
    gap = win - round(base * drop)
    enough = _SWINGS_FOR_A_LOW_MONTH if gap < 0 else _SWINGS_FOR_A_HIGH_MONTH
    if swings < enough or abs(gap) < _LEAST_CENTS or gap * weighed < 0:
        return None
    detail = (
        f"in {last_day[:7]}, {table.name} held {win / drop:.1%} of a drop of {amount(drop)},"
        f" against a base of {base:.1%}. That is {swings:.1f} times as far as luck usually moves"
        f" such a month, {_at_most(swings, 'month')}"
    )
    clues = [clue for day in month for clue in table.papers(day.day)]
    return Sighting(table.name, last_day, gap, detail, clues, "month", table.name)


def _usual_hold(history: Sequence[CountedDay], base: float | None) -> float | None:
    """A week or two may all be lucky or unlucky, so the base is the better guide until then."""
    if base is not None and len(history) < _DAYS_OF_A_USUAL_HOLD:
        return base
    return _median([(past.win or 0) / past.drop for past in history]) if history else None


def _luck_of(history: Sequence[CountedDay], hold: float) -> Callable[[CountedDay], float]:
    """How far luck usually moves the table's win on a given day, in cents.

    Luck grows with the square root of the play, but one high roller may lose or double a stake.
    """
    usual_rated = _median([past.rated_drop for past in history]) if history else 0

    def big_stake(day: CountedDay) -> float:
        return max(day.rated_drop - usual_rated, 0)

    ordinary = (one for one in history if big_stake(one) <= one.drop * _MOST_STAKED_ON_A_USUAL_DAY)
    swing = _swing([((one.win or 0) - hold * one.drop) / sqrt(one.drop) for one in ordinary])

    def luck(day: CountedDay) -> float:
        of_the_crowd = max(swing * sqrt(day.drop), _LEAST_SWING_OF_HOLD * day.drop)
        return hypot(of_the_crowd, _SWING_OF_A_STAKE * big_stake(day))

    return luck


def _swing(gaps: Sequence[float]) -> float:
    """Their standard deviation. The largest tenth is cut down, so that one theft hides no other."""
    if len(gaps) < _DAYS_OF_A_HISTORY:
        return 0
    sizes = sorted(map(abs, gaps))
    cap = 1.5 * sizes[len(sizes) * 9 // 10 - 1]
    return sqrt(sum(min(size, cap) ** 2 for size in sizes) / (len(sizes) - 1))


def _median(values: Sequence[float]) -> float:
    """The statistics module takes longer to load than all of these rules take to run."""
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def _how_rare(swings: float, days: int) -> str:
    whose = "its" if days >= _DAYS_OF_A_HISTORY else "a steady table's"
    return f"That is {swings:.1f} times {whose} usual swing, {_at_most(swings, 'day')}"


def _at_most(swings: float, span: str) -> str:
    """By Chebyshev's inequality, which holds for any game, however wild."""
    return f"which at most 1 {span} in {int(swings**2):,} reaches"
