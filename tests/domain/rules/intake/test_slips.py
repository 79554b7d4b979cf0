"""What a slip must say for its action."""

import pytest

from domain.entries.actions import ACTIONS
from domain.house.cages import Cage
from domain.problems import Refused
from domain.rules.intake.slips import WrittenSlip, counted_cage, counted_holdings, slip_details

DAY = "2026-03-01"
CAGES = {
    "cage": Cage("cage", 0, 0),
    "Vault": Cage("Vault", 0, 0),
    "new": Cage("new", 0, 0, "2026-04-01"),
}


def details(action, table="", player="Ana", ref="1", **cells):
    return slip_details(WrittenSlip(ACTIONS[action], DAY, table, player, ref, cells), CAGES)


@pytest.mark.parametrize(
    ("action", "row", "kept"),
    [
        ("cash-out", {"tender": "cash", "cage": "CAGE"}, {}),
        ("cash-out", {"tender": "wire", "cage": "vault"}, {"tender": "wire", "cage": "Vault"}),
        ("marker", {"tender": "chips"}, {}),
        ("marker", {"tender": "cash"}, {"tender": "cash"}),
        ("transfer", {"cage": "vault", "to": "cage"}, {"cage": "Vault", "to": "cage"}),
        ("promotion", {"table": "BJ1"}, {"tender": "chips"}),
        ("check-cashed", {"tender": "check"}, {}),
        ("paid-out", {"account": "office  supplies"}, {"account": "Office-Supplies"}),
    ],
)
def test_a_slip_keeps_what_is_not_the_default(action, row, kept):
    assert details(action, **row) == (kept, [])


def test_a_cell_that_the_action_cannot_use_is_named():
    assert details("buy-in", "BJ1", cage="vault", account="7") == ({}, ["cage", "account"])


@pytest.mark.parametrize(
    ("action", "row", "cause"),
    [
        ("buy-in", {"table": "BJ1", "tender": "check"}, "a table takes only cash"),
        ("marker", {"table": "BJ1", "tender": "cash"}, "a table pays only chips"),
        ("promotion", {"table": "BJ1", "tender": "cash"}, "a table pays only chips"),
        ("fill", {"table": "BJ1", "tender": "cash"}, "fill cannot be by cash"),
        ("buy-in", {"tender": "chips"}, "buy-in cannot be by chips"),
        ("marker", {"tender": "check"}, "marker cannot be by check"),
        ("jackpot-payout", {"table": "BJ1", "tender": "wire"}, "cannot be by wire"),
        ("bank-deposit", {"tender": "wire"}, "bank-deposit cannot be by wire"),
        ("bank-withdrawal", {"tender": "check"}, "bank-withdrawal cannot be by check"),
        ("marker", {"ref": ""}, "marker needs a ref"),
        ("returned-check", {"ref": ""}, "returned-check needs a ref"),
        ("marker-payment", {"player": "anon:3"}, "needs a rated player"),
        ("front-money", {"player": "anon"}, "needs a rated player"),
        ("transfer", {"cage": "vault"}, "transfer needs its `to`"),
        ("transfer", {"cage": "vault", "to": "VAULT"}, "from Vault to itself"),
        ("transfer", {"to": "cage"}, "from the cage to itself"),
        ("transfer", {"to": "valut"}, "unknown cage valut"),
        ("cash-out", {"cage": "new"}, "new does not open until 2026-04-01"),
        ("paid-out", {}, "paid-out needs its `account`"),
        ("paid-out", {"account": "?"}, "not a usable account"),
        ("tournament-fee", {}, "needs its `tournament`"),
    ],
)
def test_slips_that_are_refused(action, row, cause):
    with pytest.raises(Refused, match=cause):
        details(action, **row)


def test_a_count_names_its_cage_where_there_are_several():
    assert counted_cage({"cage": CAGES["cage"]}, "", DAY).is_main
    for cages, name, cause in [({}, "", r"no \[cage\]"), (CAGES, "", "names none")]:
        with pytest.raises(Refused, match=cause):
            counted_cage(cages, name, DAY)


def test_only_the_main_cage_counts_markers():
    assert counted_holdings(CAGES["Vault"], {"cash": 5, "markers": 0}) == {"cash": 5}
    with pytest.raises(Refused, match="cannot hold markers"):
        counted_holdings(CAGES["Vault"], {"markers": 1})
