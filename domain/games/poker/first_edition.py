"""Poker as releases 1 and 2 ruled on it, and as they worded their rulings."""

from collections.abc import Mapping, Sequence

from domain.entries.entries import Row
from domain.games.poker import rules
from domain.games.poker.pots import Pot, Pots
from domain.games.ruling import Ruling
from domain.games.seats import Seat


class FirstPokerRules(rules.PokerRules):
    """There was one pot with every chip in it, and anybody could be paid from it or the jackpot."""

    table_share: bool = True

    def rule(self, rows: Sequence[Row], seats: Mapping[str, Seat]) -> Ruling:
        ruling = super().rule(rows, seats)
        pot = ruling.why.partition(" The cards were not ranked")[0]
        verdicts = [
            verdict._replace(cards=" ".join(row.cards for row in seat.rows if row.cards) or None)
            for verdict, seat in zip(ruling.verdicts, seats.values(), strict=True)
        ]
        why = pot.replace("The pot was", "Booked as logged: a pot of")
        return ruling._replace(why=why, verdicts=verdicts)

    def pots(self, seats: Mapping[str, Seat], stayers: Sequence[str]) -> list[Pots]:
        staked = (seat.total(bet) for seat in seats.values() for bet in ("ante", "blind", "bet"))
        return [Pots([Pot(sum(staked), tuple(seats))], {})]
