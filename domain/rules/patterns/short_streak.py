"""`short-streak`: one person's counts are short, and hardly ever over.

An honest slip of the hand is as likely to leave a count over as short. So the size of a shortage
does not matter here, and one under the house's threshold counts like any other.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from domain.calendar import Period
from domain.rules.patterns.sightings import (
    Clue,
    Sighting,
    amount,
    day_by_day,
    one_time_in,
    total_of,
)
from domain.rules.review.chance import chance_of_at_least

FEWEST_SHORTAGES = 8  # fewer can never be unlikely enough
_MOST_CHANCE = 0.005
_MOST_CHANCE_BESIDE_OTHERS = 0.001
_FEWEST_SHIFTS_TO_COMPARE = 30
_SHARE_OF_A_WORKMATE = 0.75  # of the short shifts; the counts cannot tell two such people apart


class Turn(Struct, frozen=True):
    """One table or cage through one counted shift, or through a whole day."""

    clue: Clue  # its count, and how far that was over; negative if it was short
    people: frozenset[str]  # who answer for it: its dealers, or else whoever counted it
    is_cage: bool


def short_streaks(turns: Sequence[Turn], days: Period) -> Iterator[Sighting]:
    for is_cage in (False, True):  # cashiers are compared with cashiers
        alike = [turn for turn in turns if turn.is_cage == is_cage]
        for day, known in day_by_day(alike, days, lambda turn: turn.clue.cents < 0):
            # Dealers share shifts. So the least likely streak is taken out before the next is
            # looked for, and nobody is named merely for working beside that person.
            while found := _least_likely(known, day):
                person, sighting = found
                if any(clue.posting_day == day for clue in sighting.clues):
                    yield sighting
                known = [turn for turn in known if person not in turn.people]


def anyone_leans_short(turns: Sequence[Turn], days: Period) -> bool:
    """The first half of the test, which needs only the turns that were out."""
    for person in {person for turn in turns for person in turn.people}:
        for is_cage in (False, True):
            own = [turn for turn in turns if person in turn.people and turn.is_cage == is_cage]
            looks = day_by_day(own, days, lambda turn: turn.clue.cents < 0)
            if len(own) >= FEWEST_SHORTAGES and any(_is_one_sided(known) for _, known in looks):
                return True
    return False


def _one_sided_chance(turns: Sequence[Turn]) -> float:
    """The chance of so many shortages among the turns that were out, as with a fair coin."""
    out = [turn.clue.cents < 0 for turn in turns if turn.clue.cents]
    return chance_of_at_least(sum(out), [(len(out), 0.5)]) if sum(out) >= FEWEST_SHORTAGES else 1


def _is_one_sided(turns: Sequence[Turn]) -> bool:
    return _one_sided_chance(turns) <= _MOST_CHANCE


def _least_likely(turns: Sequence[Turn], day: str) -> tuple[str, Sighting] | None:
    people = sorted({person for turn in turns if turn.clue.cents < 0 for person in turn.people})
    own = {person: [turn for turn in turns if person in turn.people] for person in people}
    streaks = [
        (_one_sided_chance(theirs), person)
        for person, theirs in own.items()
        if _is_one_sided(theirs) and _is_worse_than_others(person, theirs, turns)
    ]
    if not streaks:
        return None
    chance, person = min(streaks)
    clues = [turn.clue for turn in own[person] if turn.clue.cents < 0]
    overs = sum(turn.clue.cents > 0 for turn in own[person])
    detail = (
        f"the count was short on {len(clues)} of {person}'s {len(own[person])} shifts, by"
        f" {amount(-total_of(clues))} in all, and over on {overs or 'none'}."
        f" Chance would be so one-sided {one_time_in(chance)}"
    )
    beside = Counter(name for one in own[person] if one.clue.cents < 0 for name in one.people)
    for name, shifts in sorted(beside.items()):
        if name != person and shifts >= len(clues) * _SHARE_OF_A_WORKMATE:
            detail += f". {name} also worked {shifts} of those {len(clues)} shifts"
    return person, Sighting(person, day, total_of(clues), detail, clues)


def _is_worse_than_others(person: str, theirs: Sequence[Turn], turns: Sequence[Turn]) -> bool:
    """In a room where everybody's errors lean short, leaning short marks nobody out."""
    others = [turn.clue.cents < 0 for turn in turns if person not in turn.people]
    if len(others) < _FEWEST_SHIFTS_TO_COMPARE:
        return True
    usual = min((sum(others) + 1) / (len(others) + 2), 0.5)
    shortages = sum(turn.clue.cents < 0 for turn in theirs)
    return chance_of_at_least(shortages, [(len(theirs), usual)]) <= _MOST_CHANCE_BESIDE_OTHERS
