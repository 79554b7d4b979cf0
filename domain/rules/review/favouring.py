"""Whether a dealer's overpayments go to one player more often than chance allows.

The test takes the number of a dealer's overpayments as given and asks only who got them. So a
dealer who is sloppy with everyone is not flagged, however sloppy.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from domain.ids import id_key, is_anonymous
from domain.rules.review.chance import chance_of_at_least

FALSE_ALARM_RATE = 0.01  # the most chance that one report on an honest floor flags anyone


class Overpayment(NamedTuple):
    entry: str
    dealer: str  # in lower case, as ids are matched
    game: str
    player: str
    cents: int


class SeatCount(NamedTuple):
    """How often a player sat with a dealer at a game, in hands with so many players."""

    dealer: str  # in lower case, as ids are matched
    game: str
    player: str
    players_in_hand: int
    hands: int


class Pair(NamedTuple):
    """A dealer, and a player whom that dealer overpaid."""

    dealer: str  # in lower case, as ids are matched
    player: str
    hands: int  # together
    overpayments: int
    of_overpayments: int  # all of this dealer's
    by_chance: float  # how many of them this player could expect
    cents: int
    p_value: float  # times the number of pairs, so it can pass 1

    @property
    def flagged(self) -> bool:
        return self.p_value <= FALSE_ALARM_RATE


class PairTest(NamedTuple):
    tested: int
    pairs: Sequence[Pair]  # those overpaid twice or more and beyond their share, least likely first


@dataclass(slots=True)
class _Seating:
    """Who sat with one dealer at one game."""

    seats: Counter[str] = field(default_factory=Counter)
    hand_parts: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    all_seats: int = 0
    all_hands: float = 0

    def add(self, player: str, players_in_hand: int, hands: int) -> None:
        self.seats[player] += hands
        self.all_seats += hands
        self.hand_parts[player] += hands / players_in_hand
        self.all_hands += hands / players_in_hand

    def share(self, player: str) -> float:
        """The chance that an innocent mistake lands on this player.

        A dealer may err so often a seat, or so often a hand. The two differ for someone who plays
        at short tables, and the player gets the benefit of the doubt.
        """
        if player not in self.seats:
            return 0.0
        return max(self.seats[player] / self.all_seats, self.hand_parts[player] / self.all_hands)


def weigh_pairs(overpayments: Sequence[Overpayment], seats: Iterable[SeatCount]) -> PairTest:
    """Test each dealer who overpaid anyone against every named player whom they dealt to."""
    if not overpayments:
        return PairTest(0, [])
    by_game: dict[str, Counter[str]] = defaultdict(Counter)  # by dealer, then game
    for dealer, game, _, _ in {
        (overpaid.dealer, overpaid.game, overpaid.entry, overpaid.player)
        for overpaid in overpayments
    }:
        by_game[dealer][game] += 1
    seating: dict[str, dict[str, _Seating]] = defaultdict(lambda: defaultdict(_Seating))
    for seat in seats:
        seating[seat.dealer][seat.game].add(seat.player, seat.players_in_hand, seat.hands)
    tested = sum(len(_named_players(seating[dealer])) for dealer in by_game)
    received: dict[tuple[str, str], list[Overpayment]] = defaultdict(list)
    for overpaid in overpayments:
        if not is_anonymous(overpaid.player):
            received[overpaid.dealer, overpaid.player].append(overpaid)
    pairs = [
        pair
        for (dealer, _), theirs in received.items()
        for pair in _if_beyond_share(theirs, by_game[dealer], seating[dealer], tested)
    ]
    pairs.sort(
        key=lambda pair: (pair.p_value, -pair.overpayments, pair.dealer, id_key(pair.player))
    )
    return PairTest(tested, pairs)


def _if_beyond_share(
    theirs: Sequence[Overpayment], by_game: Counter[str], games: Mapping[str, _Seating], tested: int
) -> Iterator[Pair]:
    dealer, player = theirs[0].dealer, theirs[0].player
    times = len({overpaid.entry for overpaid in theirs})  # two in one hand are one mistake
    # Games are kept apart, because a dealer may be at home in one and sloppy in the other.
    groups = [(by_game[game], games[game].share(player)) for game in sorted(by_game)]
    by_chance = sum(tries * share for tries, share in groups)
    if times >= 2 and times > by_chance:
        p_value = chance_of_at_least(times, groups) * tested
        hands = sum(game.seats[player] for game in games.values())
        cents = sum(overpaid.cents for overpaid in theirs)
        yield Pair(dealer, player, hands, times, by_game.total(), by_chance, cents, p_value)


def _named_players(games: Mapping[str, _Seating]) -> set[str]:
    return {
        player for seating in games.values() for player in seating.seats if not is_anonymous(player)
    }
