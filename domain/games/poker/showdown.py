"""Who won each pot, going by the cards; or why the cards do not say."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from domain.entries.entries import Row
from domain.games.poker.pots import Pot, Pots
from domain.games.poker.ranking import VARIANTS, Best, best_five
from domain.games.seats import Seat
from domain.money import dollars


class Showdown(NamedTuple):
    hands: Mapping[str, Best]  # of all who stayed in; empty if the hand was not ranked
    why_not: str = ""
    faults: Sequence[str] = ()  # cards that one deck cannot deal

    def winners(self, reading: Pots) -> list[Pot]:
        """Each pot with its winners. Neighbouring pots that have the same winners are joined."""
        by_winners = groupby(reading.pots, key=lambda pot: self._best_of(pot.players))
        return [Pot(sum(pot.cents for pot in pots), names) for names, pots in by_winners]

    def story(self, reading: Pots) -> Iterator[str]:
        won = self.winners(reading)
        for number, (cents, names) in enumerate(won):
            pot = "the pot" if len(won) == 1 else "a side pot" if number else "the main pot"
            who = f"{' and '.join(names)} {'wins' if len(names) == 1 else 'split'}"
            yield f"{who} {pot} of {dollars(cents)} with {self.hands[names[0]]}."

    def _best_of(self, players: Sequence[str]) -> tuple[str, ...]:
        best = min(self.hands[player].strength for player in players)
        return tuple(player for player in players if self.hands[player].strength == best)


def cards_in(rows: Iterable[Row]) -> list[str]:
    """Some logs repeat the board as it grows, or a player's cards as they are shown."""
    cards = [card for row in rows for card in row.cards.split()]
    return [card for at, card in enumerate(cards) if len(card) == 1 or card not in cards[:at]]


def showdown(
    variant: str | None, rows: Sequence[Row], seats: Mapping[str, Seat], stayers: Sequence[str]
) -> Showdown:
    if len(stayers) == 1:
        return Showdown({}, f"{stayers[0]} was the last one in")
    if variant is None:
        return Showdown({}, "the table's settings name no variant")
    board = cards_in(row for row in rows if row.player not in seats)
    held = {player: cards_in(seat.rows) for player, seat in seats.items()}
    seen = Counter(card for cards in (board, *held.values()) for card in cards if len(card) > 1)
    if faults := [f"{card} more than once" for card, times in seen.items() if times > 1]:
        return Showdown({}, "the cards cannot be right", faults)
    for player in stayers:
        if not VARIANTS[variant].is_showdown(held[player], board):
            return Showdown({}, f"the cards logged for {player} and the board are not one showdown")
        if any(len(card) == 1 for card in (*held[player], *board)):
            return Showdown({}, "a card has no suit")
    return Showdown({name: best_five(VARIANTS[variant], held[name], board) for name in stayers})
