"""A poker hand's main and side pots, and the ways in which they may rightly be paid."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from domain.games.seats import Seat, split_pot

_MOST_READINGS = 200


class Pot(NamedTuple):
    cents: int
    players: tuple[str, ...]  # who may win it, or who won it; in seat order


class Pots(NamedTuple):
    """One way to divide the players' money into pots. Dead antes and blinds allow several."""

    pots: list[Pot]  # the main pot, then each side pot
    uncalled: Mapping[str, int]  # the part of a bet that nobody matched, which goes back

    @property
    def contested(self) -> int:
        return sum(pot.cents for pot in self.pots)

    def most_for(self, player: str) -> int:
        """What a player would be paid if they won all that they could, with no rake."""
        winnable = sum(pot.cents for pot in self.pots if player in pot.players)
        return winnable + self.uncalled.get(player, 0)


def readings(seats: Mapping[str, Seat], stayers: Sequence[str]) -> Iterator[Pots]:
    """Each way in which the money could make up the pots, the plainest first.

    Dead money goes to the main pot and is no part of its player's bet. A log does not say which
    antes and blinds were dead, so a hand is right if any reading explains it.
    """
    blinds = {
        player: [row.amount or 0 for row in seat.rows if row.action == "blind"]
        for player, seat in seats.items()
    }
    sizes = [cents for posted in blinds.values() for cents in posted]
    # A small blind and then a big one are both live. Among any other blinds, some may be dead.
    are_usual = len(sizes) <= 2 and sizes == sorted(sizes)
    choices = [[0] if are_usual else _dead_parts(posted, sizes) for posted in blinds.values()]
    staked = {player: seat.total("blind") + seat.total("bet") for player, seat in seats.items()}
    antes = {player: seat.total("ante") for player, seat in seats.items()}
    for dead in islice(product(*choices), _MOST_READINGS):
        live = {player: staked[player] - cents for player, cents in zip(seats, dead, strict=True)}
        yield _pots(live, sum(dead) + sum(antes.values()), stayers)
        if any(antes.values()):  # a player may be all in for less than the ante
            yield _pots({name: live[name] + antes[name] for name in live}, sum(dead), stayers)


def _dead_parts(posted: Sequence[int], sizes: Sequence[int]) -> list[int]:
    """How much of the blinds may be dead: nothing, one row, or the excess over another blind."""
    beyond = (sum(posted) - size for size in sizes if size < sum(posted))
    return sorted({0, *posted, *beyond})


def _pots(live: Mapping[str, int], dead: int, stayers: Sequence[str]) -> Pots:
    *_, called, highest = sorted([0, *live.values()])
    uncalled = {player: highest - called for player in live if live[player] > called}
    stakes = {player: min(cents, called) for player, cents in live.items()}
    levels = sorted({stakes[player] for player in stayers})
    pots, taken = [], 0
    for level in levels:
        reach = called if level == levels[-1] else level  # players who folded may have bet more
        so_far = dead + sum(min(cents, reach) for cents in stakes.values())
        pots.append(Pot(so_far - taken, tuple(name for name in stayers if stakes[name] >= level)))
        taken = so_far
    return Pots([pot for pot in pots if pot.cents], uncalled)


def could_pay(won: Sequence[Pot], paid: Mapping[str, int], chip: int, spare: int = 0) -> bool:
    """Whether the winners' shares can come to `paid`, once the rake has been taken.

    The rake may come from any pot. A pot is split in whole chips, and its odd chips may go to any
    of its winners. `spare` is the odd chips that the pots before these may have left over.
    """
    if not won:
        return not any(paid.values())
    (cents, winners), later = won[0], won[1:]
    still_in = set(winners).intersection(later[0].players if later else ())
    most = min(cents // len(winners), *(paid.get(player, 0) for player in winners)) // chip * chip
    for share in (most, most - chip) if most else (most,):
        owed = {name: paid[name] - (share if name in winners else 0) for name in paid}
        odd = spare + min(len(winners) * chip - 1, cents - len(winners) * share)
        odd -= sum(owed.pop(player, 0) for player in winners if player not in still_in)
        if odd >= 0 and could_pay(later, owed, chip, odd if still_in else 0):
            return True
    return False


def shares(won: Sequence[Pot], taken: int, first_raked: int, chip: int) -> Counter[str]:
    """What each winner is due if the house takes from one pot first, and then from the others."""
    due: Counter[str] = Counter()
    for cents, winners in (*won[first_raked:], *won[:first_raked]):
        raked = min(taken, cents)
        taken -= raked
        due.update(dict(zip(winners, split_pot(cents - raked, len(winners), chip), strict=True)))
    return due
