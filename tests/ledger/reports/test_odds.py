"""The odds of a ledger's tables, as the odds command gives them."""

from decimal import Decimal

import pytest

from domain.games import GAMES
from domain.games.odds import paytable_warning
from ledger import Refused
from tests.domain.games.test_odds import GENEROUS


def test_dynamite_is_one_object_in_json_and_a_list_in_the_terminal(ledger, cli):
    [row] = cli("odds", "dy1", "--format", "json").json
    assert row["table"] == "DY1"
    assert 10 < Decimal(row["house_edge_percent"]) < 12
    results = [each for each in row if each.startswith(("wins_", "ties", "loses", "folds"))]
    assert abs(sum(Decimal(row[each]) for each in results) - 100) < Decimal("0.05")
    lines = [" ".join(line.split()) for line in cli("odds", "DY1").out.splitlines()]
    assert f"house edge {row['house_edge_percent']}%" in lines


def test_china_dragon_earns_its_fee_from_each_player(ledger):
    fees = {row["players"]: str(row["fees_per_hand"]) for row in ledger.odds("CD1")}
    assert fees == {2: "1.00", 3: "1.50", 4: "2.00", 5: "2.50", 6: "3.00", 7: "3.50"}


def test_an_unknown_table_and_a_game_without_odds_are_refused(ledger, monkeypatch):
    with pytest.raises(Refused, match="unknown table DY11; did you mean DY1"):
        ledger.odds("DY11")
    monkeypatch.setitem(GAMES, "dynamite", GAMES["dynamite"]._replace(odds=None))
    with pytest.raises(Refused, match="DY1 plays dynamite, whose odds are not worked out"):
        ledger.odds("DY1")
    assert paytable_warning("DY1", "dynamite", GENEROUS.model_dump()) is None
