"""Poker as releases 1 and 2 ruled on it, so that an auditor can check the hands they booked."""

from collections.abc import Mapping, Sequence

from domain.games.poker import rules
from domain.games.poker.pots import Pot, Pots
from domain.games.seats import Seat


class FirstPokerRules(rules.PokerRules):
    """There was one pot with every chip in it, and anybody could be paid from it or the jackpot."""

    table_share: bool = True

    def pots(self, seats: Mapping[str, Seat], stayers: Sequence[str]) -> list[Pots]:
        staked = (seat.total(bet) for seat in seats.values() for bet in ("ante", "blind", "bet"))
        return [Pots([Pot(sum(staked), tuple(seats))], {})]
