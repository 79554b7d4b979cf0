"""A count that comes by denomination: whether its figures are pieces or dollars, and its total."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from domain.entries.entries import Pile
from domain.money import MOST_CENTS, dollars
from domain.problems import Refused, refusal

LOOSE_COIN = 0  # in place of a denomination. Its figure is always in dollars.
_CELLS_OF_BILLS = ("drop", "cash")
_FEW = ("one", "two", "three")


class Itemised(NamedTuple):
    total: int  # in cents
    piles: list[Pile]  # leaving out the denominations of which there were none


def denomination_name(cents: int) -> str:
    """Such as $25 or $0.50."""
    return f"${dollars(cents):,}".removesuffix(".00") if cents else "coin"


def in_stacks(cents: int, denominations: Sequence[int], cell: str) -> str:
    """An amount as it would look on the table, such as "one stack of twenty 25s"; or nothing."""
    is_paper = cell in _CELLS_OF_BILLS
    size, bundle, piece = (100, "strap", "bill") if is_paper else (20, "stack", "chip")
    sizes = [each for each in denominations if each > 1]
    for number, word in enumerate(_FEW, start=1):
        for each in sizes:
            if cents == number * size * each:
                held = f"{'a hundred' if is_paper else 'twenty'} {denomination_name(each)[1:]}s"
                return f"{word} {bundle}{'s' * (number > 1)} of {held}"
        if number == 1 and cents in sizes:
            return f"one {denomination_name(cents)} {piece}"
    return ""


def itemise(
    cell: str, figures: Mapping[int, int], total: int | None, usually: str | None
) -> Itemised:
    """`figures` has what is written under each denomination, read as if it were an amount.

    So 20 under $25 is {2500: 2000}, and may be twenty chips or twenty dollars. The cell's `total`
    settles which. Without one, `usually` does: the house's "pieces" or "dollars".
    """
    readings = {
        "dollars": dict(figures),
        "pieces": {size: figure * (size or 100) // 100 for size, figure in figures.items()},
    }
    if any(figure % 100 for size, figure in figures.items() if size):
        del readings["pieces"]  # there is no half of a chip
    sums = {way: sum(amounts.values()) for way, amounts in readings.items()}
    if total is not None:
        way = next((way for way in readings if sums[way] == total), None)
        if way is None:
            raise _not_the_total(cell, sums, total)
    elif usually or sums.get("pieces") == sums["dollars"]:
        way = usually or "dollars"
    else:
        raise refusal(
            f"the {cell} has no total to show whether its denominations are pieces or dollars",
            f'Add a column {cell} with the total. Or set denominations = "pieces" or "dollars"'
            " under [casino] in the house file, and run setup.",
        )
    if way not in readings:
        raise refusal(
            f"the {cell} is counted in pieces, and one of its figures is not a whole number",
            "Correct the figure.",
        )
    if sums[way] > MOST_CENTS:
        raise refusal(f"the {cell} is over the limit of {dollars(MOST_CENTS):,}", "Check it.")
    return Itemised(sums[way], _piles(cell, readings[way]))


def _piles(cell: str, amounts: Mapping[int, int]) -> list[Pile]:
    pieces: dict[int, int] = {}
    for size, cents in amounts.items():
        denomination = size or 1  # loose coin is kept as so many cents
        if cents % denomination:
            raise refusal(
                f"the {cell} has {dollars(cents):,} in {denomination_name(size)} pieces,"
                " which is not a whole number of them",
                "Correct the figure, or move it to its own denomination.",
            )
        pieces[denomination] = pieces.get(denomination, 0) + cents // denomination
    return [Pile(cell, size, number) for size, number in sorted(pieces.items()) if number]


def _not_the_total(cell: str, sums: Mapping[str, int], total: int) -> Refused:
    nearest_first = sorted(sums, key=lambda way: abs(sums[way] - total))
    made = ", or ".join(f"{dollars(sums[way]):,} as {way}" for way in nearest_first)
    return refusal(
        f"the {cell} is {dollars(total):,}, but its denominations make {made}",
        "Check each figure against the paper, and correct the one that is wrong.",
    )
