"""`odd-count`: a counted table's day is far from its own history, or its month's hold is adrift.

Only a table with no hand log is judged. Its count is the only record of its play, so a false fill
or a mistyped drop puts nothing out. At a logged table either one is already a variance.
"""

from collections.abc import Sequence
from math import exp, hypot, log, sqrt

from msgspec.structs import replace

from domain.rules.patterns.counted_tables import (
    DAYS_OF_A_HISTORY,
    LEAST_SWING_OF_HOLD,
    CountedDay,
    CountedTable,
    Luck,
    days_like,
    median,
    swing_of,
    usual_hold,
)
from domain.rules.patterns.sightings import Sighting, amount

_LEAST_CENTS = 500_00  # a smaller departure is not worth a person's time
_SWINGS = 4.5  # how many of its usual swings make a day's figure odd
_SWINGS_FOR_ONE_PAPER = 3.5  # for a shift that one fill, or one mistyped drop, would explain
_SWINGS_WITHOUT_THE_FILL = 2.5  # within which a shift is ordinary, once a fill is struck out
_SWINGS_FOR_A_CLOSER_LOOK = 1.5  # at a day's shifts
_SWINGS_FOR_A_LOW_MONTH, _SWINGS_FOR_A_HIGH_MONTH = 2.5, 3.5  # theft can only lower a hold
_FEWEST_DAYS_IN_A_MONTH = 14
_LEAST_SWING_OF_SIZE = 0.33  # in natural logarithms, so a box must hold over 4 times the usual
_TIMES_THE_USUAL_FILLS = 3
# A drop with a zero too many makes a hold of 20% into 92%, and one of -50% into 85%.
_HOLD_WITH_A_ZERO_TOO_MANY = 0.85
_HOLD_WITH_ONE_SHIFT_MISTYPED = 0.7
_LARGE_DROP = 10_000_00
_TIMES_A_USUAL_DAY = 1.5  # that one mistyped count must be

_Odd = tuple[int, str]  # how far a figure is from the usual, in cents, and what was seen


def odd_day(table: CountedTable, day: CountedDay, history: Sequence[CountedDay]) -> Sighting | None:
    """`history` is the table's counted days in the window before this one."""
    odd = (
        _odd_drop(day, history)
        or _odd_box("fees were", day.fees, [past.fees for past in history])
        or _zero_too_many(table, day, history)
        or _odd_win(table, day, history)
        or _false_fill(table, day, history)
        or _odd_fills(day, history)
    )
    if not odd or abs(odd[0]) < _LEAST_CENTS:
        return None
    cents, what = odd
    # A count has no one amount, so its clue takes the revenue that came from it.
    revenue = (day.win or 0) + day.fees
    clues = [replace(clue, cents=clue.cents or revenue) for clue in table.papers(day.day)]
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
    middle = median(sizes)
    if log(cents) - middle < _SWINGS * _LEAST_SWING_OF_SIZE:
        return None
    swing = max(swing_of([size - middle for size in sizes]), _LEAST_SWING_OF_SIZE)
    if log(cents) - middle < _SWINGS * swing:
        return None
    usual = round(exp(middle))
    return cents - usual, (
        f"{what} {amount(cents)}, which is {cents / usual:.0f} times its usual {amount(usual)}."
        f" {_how_rare((log(cents) - middle) / swing, 'day', len(sizes))}"
    )


def _zero_too_many(
    table: CountedTable, day: CountedDay, history: Sequence[CountedDay]
) -> _Odd | None:
    """One count's drop is large, has no slips to vouch for it, and was nearly all won."""
    if day.win is None or day.drop - day.rated_drop < _LARGE_DROP:
        return None
    usual = median([past.drop for past in history]) if history else 0
    least = max(_LARGE_DROP, usual * _TIMES_A_USUAL_DAY)
    if day.drop - day.rated_drop < least or day.win * 2 < least:
        return None
    luck = Luck(history, hold := usual_hold(history, table.base_hold) or 0)
    for shift in table.shifts(day):
        win, excess = shift.win or 0, shift.drop * 9 // 10
        if (
            shift.drop - shift.rated_drop >= least
            and _HOLD_WITH_A_ZERO_TOO_MANY <= win / shift.drop < 1
            and shift.beyond(hold) >= _SWINGS_FOR_ONE_PAPER * luck.swing(shift)
        ):
            return excess, (
                f"{_win_told(shift)}. A zero too many in the drop does that, and play hardly ever"
                f" does. Without the zero, the hold would be"
                f" {(win - excess) / (shift.drop - excess):.0%}"
            )
    return None


def _odd_win(table: CountedTable, day: CountedDay, history: Sequence[CountedDay]) -> _Odd | None:
    if day.win is None or (usual := usual_hold(history, table.base_hold)) is None:
        return None
    hold, is_young = day.win / day.drop, len(history) < DAYS_OF_A_HISTORY
    gap = day.beyond(usual)
    if abs(gap) < _SWINGS * LEAST_SWING_OF_HOLD * day.drop:
        return None  # as on nearly every day
    swing = Luck(history, usual).swing(day)
    is_from_fills, is_from_a_zero = 0 < -gap <= day.fills * 2, hold >= _HOLD_WITH_ONE_SHIFT_MISTYPED
    # A young table may simply swing widely, so its day must also look like one of the two faults.
    if is_young and not (is_from_fills or is_from_a_zero):
        return None
    if abs(gap) < _SWINGS * swing:
        return None
    if gap > 0 and _may_have_won_cage_chips(table, day, history, gap):
        return None
    if gap < 0 and _was_won_by_a_patron(table, day, gap):
        return None
    fills = f", after fills of {amount(day.fills)}" if gap < 0 < day.fills else ""
    rare = _how_rare(abs(gap) / swing, "day", len(history))
    return gap, f"{_win_told(day)} where {usual:.0%} is usual{fills}. {rare}"


def _may_have_won_cage_chips(
    table: CountedTable, day: CountedDay, history: Sequence[CountedDay], gap: int
) -> bool:
    """A patron who loses chips from a cage adds to the table's win, and nothing to its drop."""
    if others := history or table.sisters(day.day):
        is_from_the_drop = (day.drop - median([other.drop for other in others])) * 2 >= gap
    else:
        is_from_the_drop = (day.win or 0) <= day.drop
    return not is_from_the_drop and table.most_from_a_cage(day.day) * 2 >= gap


def _was_won_by_a_patron(table: CountedTable, day: CountedDay, gap: int) -> bool:
    """A rated player's slips, at the table and then at a cage, show where half of a loss went."""
    return table.most_won_by_a_patron(day.day) * 2 >= -gap


def _false_fill(table: CountedTable, day: CountedDay, history: Sequence[CountedDay]) -> _Odd | None:
    """A shift lost far too much, and yet would be ordinary if one fill had never come.

    A false fill falls on one shift, where there is less luck to hide it than in a whole day.
    """
    if day.win is None or not day.fills:
        return None
    if len(history) < DAYS_OF_A_HISTORY * 2:
        history = [*history, *days_like(day, table.sisters(day.day))]
    usual = usual_hold(history, table.base_hold)
    if usual is None or -day.beyond(usual) < (
        _SWINGS_FOR_A_CLOSER_LOOK * LEAST_SWING_OF_HOLD * day.drop
    ):
        return None
    if not (luck := Luck(history, usual)).is_measured:
        return None
    for shift in table.shifts(day):
        gap, swing = shift.beyond(usual), luck.swing(shift)
        fill = min((*shift.each_fill, shift.fills), key=lambda cents: abs(gap + cents))
        is_ordinary_without = abs(gap + fill) <= _SWINGS_WITHOUT_THE_FILL * swing
        # A fill that was timed in the wrong shift leaves another shift just as far over.
        is_lost_to_the_day = day.beyond(usual) * 2 <= gap
        is_odd = -gap >= _SWINGS_FOR_ONE_PAPER * swing and is_ordinary_without
        if is_odd and is_lost_to_the_day and not _was_won_by_a_patron(table, day, gap):
            rare = _how_rare(-gap / swing, "shift" if shift.shift else "day", len(history))
            return gap, (
                f"{_win_told(shift)} where {usual:.0%} is usual. {rare}. Without {amount(fill)} of"
                f" fills, the hold would be {((shift.win or 0) + fill) / shift.drop:.0%}"
            )
    return None


def _odd_fills(day: CountedDay, history: Sequence[CountedDay]) -> _Odd | None:
    if len(history) < DAYS_OF_A_HISTORY or day.fills < _TIMES_THE_USUAL_FILLS * day.drop:
        return None
    most = max(past.fills for past in history)
    # Chips that were sold must be replaced, so fills are odd only if they dwarf the drop too.
    sold = median([past.drop for past in history])
    if day.fills < _TIMES_THE_USUAL_FILLS * max(most, sold):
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
    gap = win - round(base * drop)
    way, enough = (-1, _SWINGS_FOR_A_LOW_MONTH) if gap < 0 else (1, _SWINGS_FOR_A_HIGH_MONTH)
    swings = way * _swings_from(base, month) / doubt
    if swings >= enough - 1:  # worth reading the shifts, since a high roller clouds only one
        swings = (
            way * _swings_from(base, [one for day in month for one in table.shifts(day)]) / doubt
        )
    if swings < enough or abs(gap) < _LEAST_CENTS:
        return None
    detail = (
        f"in {last_day[:7]}, {table.name} held {win / drop:.1%} of a drop of {amount(drop)},"
        f" against a base of {base:.1%}. {_how_rare(swings, 'month', len(month))}"
    )
    clues = [clue for day in month for clue in table.papers(day.day)]
    return Sighting(table.name, last_day, gap, detail, clues, "month", table.name)


def _swings_from(base: float, play: Sequence[CountedDay]) -> float:
    """A day or shift in which luck counted for more, such as a high roller's, has less weight."""
    luck = Luck(play, sum(one.win or 0 for one in play) / sum(one.drop for one in play))
    swings = [(one, luck.swing(one)) for one in play]
    weighed = sum(one.drop * one.beyond(base) / swing**2 for one, swing in swings)
    return weighed / hypot(*(one.drop / swing for one, swing in swings))


def _win_told(play: CountedDay) -> str:
    win, when = play.win or 0, f" in the {play.shift} shift" if play.shift else ""
    return (
        f"win{when} was {amount(win)} on a drop of {amount(play.drop)},"
        f" a hold of {win / play.drop:.0%}"
    )


def _how_rare(swings: float, span: str, days_known: int) -> str:
    """By Chebyshev's inequality, which holds for any game, however wild."""
    what = "it" if days_known >= DAYS_OF_A_HISTORY else "a steady table"
    return (
        f"That is {swings:.1f} times as far as luck usually moves {what}, and luck goes so far in"
        f" at most 1 {span} of {int(swings**2):,}"
    )
