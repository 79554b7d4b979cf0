"""`structuring`: cash that is kept just under the currency report, or split across a day's end."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from domain.accounting.holdings import IN_CASH
from domain.calendar import Period, add_days
from domain.rules.patterns.patrons import Patron, PatronSlip, Room
from domain.rules.patterns.sightings import (
    Sighting,
    amount,
    day_by_day,
    grouped,
    one_time_in,
    total_of,
)
from domain.rules.review.chance import chance_of_at_least

# From what percent of the threshold a day is just under it, and the chance that an honest day of
# large cash lands there. The widest band is also where a bold player's usual stake may lie.
_BANDS = {70: 0.4, 80: 0.2, 90: 0.1}
_MOST_CHANCE = 0.005
_HOURS_FROM_THE_CUT = 2
_MOVED = {"in": "brought in", "out": "took out"}


def structuring(patron: Patron, room: Room, days: Period) -> Iterator[Sighting]:
    for direction in _MOVED:  # the currency report adds the two up separately
        cash = [slip for slip in patron.slips if slip.goes(direction, IN_CASH)]
        yield from _just_under(patron.player, direction, cash, room, days)
        yield from _split(patron.player, direction, cash, room, days)


def _totals(cash: Sequence[PatronSlip]) -> dict[str, int]:
    by_day = grouped((slip.clue for slip in cash), lambda clue: clue.day)
    return {day: total_of(clues) for day, clues in by_day.items()}


def _just_under(
    player: str, direction: str, cash: Sequence[PatronSlip], room: Room, days: Period
) -> Iterator[Sighting]:
    totals = _totals(cash)

    def just_under(percent: int) -> set[str]:
        thresholds = ((day, room.controls_on(day).currency_report) for day in totals)
        return {day for day, most in thresholds if most * percent // 100 <= totals[day] <= most}

    bands = [(just_under(percent), chance) for percent, chance in _BANDS.items()]
    widest, _ = bands[0]
    for day, known in day_by_day(cash, days, lambda slip: slip.clue.day in widest):
        large = {each for each, cents in _totals(known).items() if cents >= room.large_on(each)}
        chances = [
            (chance_of_at_least(len(within & large), [(len(large), each)]), within & large)
            for within, each in bands
        ]
        # Of the bands that are unlikely enough, take the one with the most days, and the narrowest.
        unlikely = (one for one in chances if one[0] <= _MOST_CHANCE)
        chance, near = min(unlikely, key=lambda one: (-len(one[1]), one[0]), default=(1, set()))
        clues = [slip.clue for slip in known if slip.clue.day in near]
        if any(clue.posting_day == day for clue in clues):
            detail = (
                f"the cash that {player} {_MOVED[direction]} was just under the currency report's"
                f" {amount(room.controls_on(day).currency_report)} on {len(near)} of their"
                f" {len(large)} days of large cash, {amount(total_of(clues))} in all."
                f" Chance would do that {one_time_in(chance)}"
            )
            yield Sighting(player, day, total_of(clues), detail, clues, direction)


def _split(
    player: str, direction: str, cash: Sequence[PatronSlip], room: Room, days: Period
) -> Iterator[Sighting]:
    totals, reach = _totals(cash), timedelta(hours=_HOURS_FROM_THE_CUT)
    for first in totals:
        second, threshold = add_days(first, 1), room.controls_on(first).currency_report
        if second not in totals or max(totals[first], totals[second]) > threshold:
            continue  # a currency report is due anyway
        if totals[first] + totals[second] <= threshold:
            continue  # nothing was avoided
        cut = room.calendar.end_of(first)
        clues = [slip.clue for slip in cash if abs(slip.at - cut) <= reach]
        if total_of(clues) > threshold and days.holds(day := max(c.posting_day for c in clues)):
            detail = (
                f"{player} {_MOVED[direction]} {amount(total_of(clues))} in cash within"
                f" {_HOURS_FROM_THE_CUT} hours of the end of {first}, split so that neither gaming"
                " day needs a currency report. Only 1 in 6 of a day's hours is so near its end"
            )
            yield Sighting(player, day, total_of(clues), detail, clues, f"{direction} {first}")
