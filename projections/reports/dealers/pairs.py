"""Whether a dealer's overpayments go to one player more often than chance allows.

The test takes the number of a dealer's overpayments as given and asks only who got them. So a
dealer who is sloppy with everyone is not flagged, however sloppy.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from domain.accounting.accounts import PLAYER
from domain.calendar import Period
from domain.ids import id_key, is_anonymous
from projections.books import Books
from projections.models.totals import totals_in
from projections.reports.dealers.chance import chance_of_at_least

FALSE_ALARM_RATE = 0.01  # the most chance that one report on an honest floor flags anyone


class Overpayment(NamedTuple):
    entry: str
    dealer: str  # folded
    game: str
    player: str
    cents: int


class Pair(NamedTuple):
    dealer: str  # folded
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
        """The chance that an innocent slip lands on this player.

        Slips may come so many a seat or so many a hand, which differ for someone who plays at
        short tables. The player gets the benefit of the doubt.
        """
        if player not in self.seats:
            return 0.0
        return max(self.seats[player] / self.all_seats, self.hand_parts[player] / self.all_hands)


def weigh_pairs(books: Books, period: Period, overpayments: Sequence[Overpayment]) -> PairTest:
    """Test every named player against every dealer of theirs who overpaid anyone."""
    if not overpayments:
        return PairTest(0, [])
    slips: dict[str, Counter[str]] = defaultdict(Counter)  # by dealer, then game
    for dealer, game, _, _ in {
        (overpaid.dealer, overpaid.game, overpaid.entry, overpaid.player)
        for overpaid in overpayments
    }:
        slips[dealer][game] += 1
    seating = _seating(books, period)
    tested = sum(len(_named_players(seating[dealer])) for dealer in slips)
    received: dict[tuple[str, str], list[Overpayment]] = defaultdict(list)
    for overpaid in overpayments:
        if not is_anonymous(overpaid.player):
            received[overpaid.dealer, overpaid.player].append(overpaid)
    pairs = [
        pair
        for (dealer, _), theirs in received.items()
        for pair in _if_beyond_share(theirs, slips[dealer], seating[dealer], tested)
    ]
    pairs.sort(
        key=lambda pair: (pair.p_value, -pair.overpayments, pair.dealer, id_key(pair.player))
    )
    return PairTest(tested, pairs)


def _if_beyond_share(
    theirs: Sequence[Overpayment], slips: Counter[str], games: Mapping[str, _Seating], tested: int
) -> Iterator[Pair]:
    dealer, player = theirs[0].dealer, theirs[0].player
    times = len(
        {overpaid.entry for overpaid in theirs}
    )  # a payout and a jackpot in one hand are one slip
    # Games are kept apart, because a dealer may be at home in one and sloppy in the other.
    groups = [(slips[game], games[game].share(player)) for game in sorted(slips)]
    by_chance = sum(tries * share for tries, share in groups)
    if times >= 2 and times > by_chance:
        p_value = chance_of_at_least(times, groups) * tested
        hands = sum(game.seats[player] for game in games.values())
        cents = sum(overpaid.cents for overpaid in theirs)
        yield Pair(dealer, player, hands, times, slips.total(), by_chance, cents, p_value)


def _named_players(games: Mapping[str, _Seating]) -> set[str]:
    return {
        player for seating in games.values() for player in seating.seats if not is_anonymous(player)
    }


def _seating(books: Books, period: Period) -> Mapping[str, Mapping[str, _Seating]]:
    """By folded dealer, then game. A hand's unrated players take one seat between them."""
    days = (period.first, period.last)
    last_posted = books.db.value(
        "SELECT MAX(posting_day) FROM entries JOIN bookings ON bookings.position = entries.position"
        " WHERE entries.day BETWEEN ? AND ? AND entries.kind = 'hand'",
        *days,
    )
    active = totals_in("player_totals", Period(period.first, last_posted))
    # Were `entries` joined, PostgreSQL might work all the seats out again for each hand.
    rows = books.as_logged.stream(
        "SELECT dealer, table_name, account, players, COUNT(*) FROM ("
        " SELECT table_name, account, COUNT(*) OVER (PARTITION BY postings.position) AS players,"
        " (SELECT dealer FROM entries WHERE entry = bookings.entry AND position = bookings.position"
        " AND status = 'live' AND bookings.kind = 'hand' AND bookings.day BETWEEN ? AND ?)"
        " AS dealer FROM postings JOIN bookings ON bookings.position = postings.position"
        f" WHERE account IN (SELECT '{PLAYER}' || player FROM {active})"
        " AND postings.posting_day BETWEEN ? AND ?) AS seats"
        " WHERE dealer IS NOT NULL GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4",
        *days,
        period.first,
        last_posted,
    )
    seating: dict[str, dict[str, _Seating]] = defaultdict(lambda: defaultdict(_Seating))
    for dealer, table, account, players, hands in rows:
        at_game = seating[id_key(dealer)][books.house.table(table).game]
        at_game.add(books.person(account.removeprefix(PLAYER)), players, hands)
    return seating
