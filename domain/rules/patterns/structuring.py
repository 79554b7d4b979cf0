"""`structuring`: cash that is kept just under the currency report, or split across a day's end."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from domain.accounting.holdings import IN_CASH
from domain.calendar import Period, shift_day
from domain.rules.chance import chance_of_at_least
from domain.rules.patterns.patrons import Patron, PatronSlip, Room
from domain.rules.patterns.sightings import (
    Sighting,
    amount,
    day_by_day,
    grouped,
    one_time_in,
    total_of,
)

_JUST_UNDER_PERCENT = 80  # of the threshold, or more
_CHANCE_OF_JUST_UNDER = 0.2  # for an honest day of large cash
_MOST_CHANCE = 0.01
_HOURS_FROM_THE_CUT = 2


def structuring(patron: Patron, room: Room, days: Period) -> Iterator[Sighting]:
    for direction in ("in", "out"):  # the currency report adds the two up separately
        cash = [slip for slip in patron.slips if slip.goes(direction, IN_CASH)]
        yield from _just_under(patron.player, direction, cash, room, days)
        yield from _split(patron.player, direction, cash, room, days)


def _totals(cash: Sequence[PatronSlip]) -> dict[str, int]:
    by_day = grouped((slip.clue for slip in cash), lambda clue: clue.day)
    return {day: total_of(clues) for day, clues in by_day.items()}


def _just_under(
    player: str, direction: str, cash: Sequence[PatronSlip], room: Room, days: Period
) -> Iterator[Sighting]:
    def is_just_under(day: str, cents: int) -> bool:
        threshold = room.controls_on(day).currency_report
        return threshold * _JUST_UNDER_PERCENT <= cents * 100 and cents <= threshold

    near = {day for day, cents in _totals(cash).items() if is_just_under(day, cents)}
    for day, known in day_by_day(cash, days, lambda slip: slip.clue.day in near):
        large = {each for each, cents in _totals(known).items() if cents >= room.large_on(each)}
        hits = len(near & large)
        chance = chance_of_at_least(hits, [(len(large), _CHANCE_OF_JUST_UNDER)])
        if chance <= _MOST_CHANCE:
            clues = [slip.clue for slip in known if slip.clue.day in near]
            detail = (
                f"{player}'s cash {direction} stopped just under the currency report's"
                f" {amount(room.controls_on(day).currency_report)} on {hits} of their"
                f" {len(large)} days of large cash, {amount(total_of(clues))} in all."
                f" Chance would do that {one_time_in(chance)}"
            )
            yield Sighting(player, day, total_of(clues), detail, clues, direction)


def _split(
    player: str, direction: str, cash: Sequence[PatronSlip], room: Room, days: Period
) -> Iterator[Sighting]:
    totals, reach = _totals(cash), timedelta(hours=_HOURS_FROM_THE_CUT)
    for first in totals:
        second, threshold = shift_day(first, 1), room.controls_on(first).currency_report
        if second not in totals or max(totals[first], totals[second]) > threshold:
            continue  # a currency report is due anyway
        cut = room.calendar.end_of(first)
        clues = [slip.clue for slip in cash if abs(slip.at - cut) <= reach]
        if total_of(clues) > threshold and days.holds(day := max(c.posting_day for c in clues)):
            detail = (
                f"{player} had {amount(total_of(clues))} of cash {direction} within"
                f" {_HOURS_FROM_THE_CUT} hours of the end of {first}, split so that neither gaming"
                " day needs a currency report. Only 1 in 6 of a day's hours is so near its end"
            )
            yield Sighting(player, day, total_of(clues), detail, clues, f"{direction} {first}")
