"""When each hand is dealt. Times here are seconds since the epoch."""

from collections.abc import Iterator
from typing import NamedTuple

HANDS_A_DAY = 480  # a table's, at the usual pace for sixteen hours
_USUAL_PACE_SECONDS = 120
_SPELL_SECONDS = 3600
_EVENING_SECONDS = 13 * 3600  # into the gaming day


class Slot(NamedTuple):
    """The time that one hand has: first its slips, then its play, then any goodbyes."""

    opens: float
    table: int  # its place among the floor's tables
    seconds: float
    ends_sitting: bool


def share(total: int, parts: int, index: int) -> int:
    """One of `parts` whole shares that are as even as can be."""
    return total * (index + 1) // parts - total * index // parts


def hand_slots(
    table: int, hands: int, start: float, end: float, *, runs_on: bool
) -> Iterator[Slot]:
    """An evening sitting and, if play `runs_on`, a late one whose last hand crosses the `end`."""
    # Tables keep slightly different paces, so that they do not deal in step.
    pace = min(_USUAL_PACE_SECONDS - table % 7, (end - start) / (hands + 2))
    evening = min(start + _EVENING_SECONDS + table % 11 * 173, end - (hands + 1) * pace)
    late = -(-hands // 10) if runs_on else 0
    has_break = end - evening > (hands + 10) * pace
    for index in range(hands):
        to_come = hands - index - 1
        opens = end - (to_come + 0.5) * pace if to_come < late else evening + index * pace
        yield Slot(opens, table, pace, not to_come or (has_break and to_come == late))


def spell_slots(table: int, start: float, end: float) -> Iterator[Slot]:
    """At a table with no hand log, a slot is about an hour of play."""
    spells = round((end - start) / _SPELL_SECONDS)
    for index in range(spells):
        seconds = (end - start) / spells
        late = seconds * (table % 7 + 1) / 16  # so that the tables' slips do not all come at once
        yield Slot(start + index * seconds + late, table, seconds - late, ends_sitting=True)
