"""What a count's denominations say about its variance."""

from collections.abc import Iterator
from itertools import pairwise

from domain import events as ev
from domain.booking import since_last_reversal
from domain.rules.intake.denominations import denomination_name, in_stacks
from projections.investigation.scene import Scene, Spot


def piles_at(scene: Scene, spot: Spot) -> list[ev.PileCounted]:
    """The largest denomination first. None, if the cell was not counted by denomination."""
    if (check := scene.counted.get(spot)) is None:
        return []
    bookings = since_last_reversal(scene.books.history(spot.entry))
    piles = (each for booking in bookings for each in booking.events)
    of_cell = (p for p in piles if isinstance(p, ev.PileCounted) and p.cell == check.cell)
    return sorted(of_cell, key=lambda pile: -pile.denomination)


def as_stacks(scene: Scene, spot: Spot) -> str:
    """Such as "one stack of twenty 25s", if the variance is just that."""
    variance = scene.out.get(spot, 0)
    # More cannot have been counted twice than was counted at all.
    piles = [p for p in piles_at(scene, spot) if variance <= p.denomination * p.pieces]
    sizes = [pile.denomination for pile in piles]
    return in_stacks(abs(variance), sizes, piles[0].cell) if piles and variance else ""


def misplaced_piles(scene: Scene, spot: Spot) -> Iterator[tuple[int, str]]:
    """How much too high the count would be, had two neighbouring figures changed places."""
    piles = [pile for pile in piles_at(scene, spot) if pile.denomination > 1]
    for pair in pairwise(piles):
        large, small = pair
        excess = (large.pieces - small.pieces) * (large.denomination - small.denomination)
        names = " and ".join(denomination_name(pile.denomination) for pile in pair)
        if excess:
            yield excess, f"the numbers of {names} pieces were written in each other's column"
