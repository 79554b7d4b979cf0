import pytest

from domain.house.casino import Casino
from domain.house.house import House, Table
from domain.problems import Refused
from domain.rules.intake.denominations import LOOSE_COIN
from domain.rules.intake.keying import count_form, keyed_cell, slip_form


def test_the_form_has_what_each_place_holds_in_the_houses_own_chips():
    settings = {
        "chips": {"red": 500, "white": 100},
        "cage": {"opening_cash": 1, "opening_chips": 1},
    }
    tables = {
        "a": Table("A", "poker", {}, has_fee_box=True, has_jackpot=True),
        "b": Table("B", "craps", {}, retired_on="2026-02-28"),
        "c": Table("C", "craps", {}, opened_on="2026-03-02"),
    }
    house = House(Casino.from_settings({"timezone": "UTC", **settings}), tables)
    table, cage = count_form(house, "2026-03-01", {("A", "drop")})
    assert [cell.name for cell in table.cells if not cell.is_counted] == [
        "opener",
        "closer",
        "fees",
        "jackpot",
    ]
    assert table.cells[0].denominations == ("$1", "$5", "coin")
    assert [cell.name for cell in cage.cells if not cell.denominations] == ["checks", "markers"]


def test_pieces_become_dollars_with_their_total():
    assert keyed_cell("closer", {2500: 20, 50: 3, LOOSE_COIN: 7}, None) == {
        "closer $25": "500.00",
        "closer $0.50": "1.50",
        "closer coin": "0.07",
        "closer": "501.57",
    }


def test_a_total_never_turns_pieces_into_dollars():
    with pytest.raises(Refused, match=r"make 12,500\.00"):
        keyed_cell("closer", {2500: 500}, 500_00)


def test_a_slip_asks_only_for_what_it_can_hold():
    needed = {name for name, is_needed in slip_form("marker").items() if is_needed}
    assert needed == {"time", "player", "amount", "ref"}
    assert "player" not in slip_form("fill")
    assert "table" not in slip_form("cash-out")
