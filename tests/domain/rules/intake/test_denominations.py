import pytest

from domain.entries.entries import Pile
from domain.problems import Refused
from domain.rules.intake.denominations import LOOSE_COIN, in_stacks, itemise

PIECES, DOLLARS = {25_00: 20_00, 100_00: 3_00}, {25_00: 500_00, 100_00: 300_00}
PILES = [Pile("closer", 25_00, 20), Pile("closer", 100_00, 3)]


@pytest.mark.parametrize(
    ("figures", "total", "usually"),
    [(PIECES, 800_00, "dollars"), (DOLLARS, 800_00, None), (PIECES, None, "pieces")],
)
def test_the_total_settles_pieces_or_dollars_and_else_the_house_does(figures, total, usually):
    assert itemise("closer", figures, total, usually) == (800_00, PILES)


def test_coin_is_always_in_dollars():
    piles = [Pile("cash", 1, 3_17), Pile("cash", 20_00, 2)]
    assert itemise("cash", {20_00: 2_00, LOOSE_COIN: 3_17}, 43_17, None) == (43_17, piles)


@pytest.mark.parametrize(
    ("figures", "total", "usually", "words"),
    [
        (PIECES, 825_00, None, "make 800.00 as pieces, or 23.00 as dollars"),
        (PIECES, None, None, "whether its denominations are pieces or dollars"),
        ({25_00: 110_00}, 110_00, None, "not a whole number of them"),
        ({25_00: 1_50}, None, "pieces", "not a whole number"),
        ({100_000_00: 100_000_00}, None, "pieces", "over the limit"),
    ],
)
def test_refusals(figures, total, usually, words):
    with pytest.raises(Refused, match=words):
        itemise("closer", figures, total, usually)


@pytest.mark.parametrize(
    ("cents", "cell", "told"),
    [
        (500_00, "closer", "one stack of twenty 25s"),
        (1000_00, "chips", "two stacks of twenty 25s"),
        (100_00, "closer", "one $100 chip"),
        (10_000_00, "cash", "one strap of a hundred 100s"),
        (510_00, "closer", ""),
    ],
)
def test_an_amount_in_stacks(cents, cell, told):
    assert in_stacks(cents, [100_00, 25_00], cell) == told
