"""Finding things by what a person remembers of them."""

import pytest

from ledger import Refused
from tests.support import ON_BOTH, as_json, hand

pytestmark = ON_BOTH


def test_players_and_dealers_are_found_by_the_start_of_their_ids(ledger):
    script = "ante Kim 5; ante Kit 5; ante Lu 5; void"
    ledger.book([row | {"dealer": "Kira"} for row in hand("DY1", 1, "2026-03-04 20:00", script)])
    found = [(row["found"], row["player"] or row["dealer"]) for row in as_json(ledger.search("ki"))]
    assert found == [("player", "Kim"), ("player", "Kit"), ("dealer", "Kira")]
    assert list(ledger.findings(dealer="Kira")) == []
    with pytest.raises(Refused, match="has no dealer Kiraa; did you mean Kira"):
        ledger.findings(dealer="Kiraa")


def test_the_outline_gives_the_last_day_with_entries(example):
    assert example.outline().last_day == "2026-03-02"
