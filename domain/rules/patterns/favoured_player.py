"""`favoured-player`: a dealer's overpayments go to one player more often than chance allows.

The test itself is in domain/rules/review/favouring.py, which `report dealers` uses too.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from domain.calendar import Period
from domain.ids import is_anonymous
from domain.rules.patterns.sightings import (
    Clue,
    Sighting,
    amount,
    day_by_day,
    grouped,
    one_time_in,
    window_to,
)
from domain.rules.review.favouring import Overpayment, Pair, SeatCount, weigh_pairs

FEWEST_OVERPAYMENTS = 3  # the test is made again and again, so two would cry wolf


class OverpaidHand(NamedTuple):
    clue: Clue
    dealer: str  # as the log spelt it
    overpayment: Overpayment


def favoured_players(
    hands: Sequence[OverpaidHand], days: Period, seats_in: Callable[[Period], Iterable[SeatCount]]
) -> Iterator[Sighting]:
    @cache
    def flagged_on(day: str) -> dict[tuple[str, str], Pair]:
        window = window_to(day)
        overpayments = [hand.overpayment for hand in hands if window.holds(hand.clue.day)]
        pairs = weigh_pairs(overpayments, seats_in(window)).pairs
        return {(pair.dealer, pair.player): pair for pair in pairs if pair.flagged}

    by_pair = grouped(hands, lambda hand: (hand.overpayment.dealer, hand.overpayment.player))
    for (dealer, player), own in by_pair.items():
        looks = [
            (day, [hand.clue for hand in known])
            for day, known in day_by_day(own, days, lambda hand: True)
            if len(known) >= FEWEST_OVERPAYMENTS and not is_anonymous(player)
        ]
        # Counting the seats is slow, so a pair is tested once, as of its latest overpayment.
        if looks and (pair := flagged_on(looks[-1][0]).get((dealer, player))):
            detail = (
                f"{pair.overpayments:,} of {own[0].dealer}'s {pair.of_overpayments:,} overpayments"
                f" went to {player}, {amount(pair.cents)} in all, where {pair.by_chance:.1f} would"
                f" be fair. Chance would single out some pair so {one_time_in(pair.p_value)}"
            )
            for day, clues in looks:
                yield Sighting(own[0].dealer, day, pair.cents, detail, clues, player)
