"""`favoured-player`: a dealer's overpayments go to one player more often than chance allows.

The test itself is in domain/rules/review/favouring.py, which `report dealers` uses too. It asks
only who got one dealer's overpayments, so it needs many of them. In a room that seldom overpays, a
few to one player say more than that, so the same test is also made on the whole room's.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from msgspec import Struct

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
from domain.rules.review.favouring import Overpayment, SeatCount, weigh_pairs

FEWEST_OVERPAYMENTS = 3  # the test is made again and again, so two would cry wolf
_MOST_CHANCE_AMONG_THE_DEALER_S = 0.05  # for one pair, once it stands out in the whole room


class OverpaidHand(Struct, frozen=True):
    clue: Clue
    dealer: str  # as the log spelt it
    overpayment: Overpayment


def favoured_players(
    hands: Sequence[OverpaidHand], days: Period, seats_in: Callable[[Period], Iterable[SeatCount]]
) -> Iterator[Sighting]:
    @cache
    def flagged_on(day: str) -> dict[tuple[str, str], tuple[int, str]]:
        window = window_to(day)
        overpayments = [hand.overpayment for hand in hands if window.holds(hand.clue.day)]
        return dict(_flagged(overpayments, list(seats_in(window))))

    by_pair = grouped(hands, lambda hand: (hand.overpayment.dealer, hand.overpayment.player))
    for (dealer, player), own in by_pair.items():
        looks = [
            (day, [hand.clue for hand in known])
            for day, known in day_by_day(own, days, lambda hand: True)
            if len(known) >= FEWEST_OVERPAYMENTS and not is_anonymous(player)
        ]
        # Counting the seats is slow, so a pair is tested once, as of its latest overpayment.
        if looks and (found := flagged_on(looks[-1][0]).get((dealer, player))):
            name, (cents, how) = own[0].dealer, found
            for day, clues in looks:
                yield Sighting(name, day, cents, f"{name} overpaid {player} {how}", clues, player)


def _flagged(
    overpayments: Sequence[Overpayment], seats: Sequence[SeatCount]
) -> Iterator[tuple[tuple[str, str], tuple[int, str]]]:
    """Each dealer and player who stand out, with the cents that were overpaid and what was seen."""
    by_dealer = weigh_pairs(overpayments, seats)
    # The room is taken as one dealer, and each pair as one of its players.
    in_the_room = weigh_pairs(
        [one._replace(dealer="", player=_both(one.dealer, one.player)) for one in overpayments],
        (one._replace(dealer="", player=_both(one.dealer, one.player)) for one in seats),
    )
    standing_out = {pair.player: pair for pair in in_the_room.pairs if pair.flagged}
    for pair in by_dealer.pairs:
        # A dealer who is sloppy with everyone stands out in the room too, and favours nobody.
        is_singled_out = (
            pair.overpayments * 2 > pair.of_overpayments
            and pair.p_value / by_dealer.tested <= _MOST_CHANCE_AMONG_THE_DEALER_S
        )
        test = pair if pair.flagged else standing_out.get(_both(pair.dealer, pair.player))
        if not (test and (pair.flagged or is_singled_out)):
            continue
        whose = "this dealer's" if pair.flagged else "the whole room's"
        how = (
            f"in {pair.overpayments:,} of their {pair.hands:,} hands together, by"
            f" {amount(pair.cents)} in all. That is {test.overpayments:,} of {whose}"
            f" {test.of_overpayments:,} overpayments. Among all the dealers and players, chance"
            f" would do that {one_time_in(test.p_value)}"
        )
        yield (pair.dealer, pair.player), (pair.cents, how)


def _both(dealer: str, player: str) -> str:
    return player if is_anonymous(player) else f"{player}\n{dealer}"
