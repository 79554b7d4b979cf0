"""A filter that names nobody is refused, with the nearest name."""

import pytest

from ledger import Ledger, Refused
from tests.support import EXAMPLE

DAY = "2026-03-01"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Ledger(tmp_path_factory.mktemp("room") / "pitledger.db", by="Ana") as ledger:
        ledger.setup(EXAMPLE / "house.toml")
        slip = {"time": f"{DAY} 20:00", "table": "CD1", "action": "tip", "amount": 5}
        ledger.book([slip | {"player": "Maria", "dealer": "Dmitri"}])
        yield ledger


@pytest.mark.parametrize(
    ("ask", "nearest"),
    [
        (lambda room: room.findings(player="Mariq"), "Maria"),
        (lambda room: list(room.events(player="Mariq")), "Maria"),
        (lambda room: room.report("statement", player="Mariq"), "Maria"),
        (lambda room: room.report("markers", player="Mariq"), "Maria"),
        (lambda room: room.findings(dealer="Dmitry"), "Dmitri"),
        (lambda room: room.findings(table="CD11"), "CD1"),
        (lambda room: list(room.events(table="CD11")), "CD1"),
        (lambda room: room.entries(table="CD11"), "CD1"),
        (lambda room: room.status(table="CD11"), "CD1"),
        (lambda room: room.reconcile(DAY, table="CD11"), "CD1"),
        (lambda room: room.investigate(DAY, table="CD11"), "CD1"),
        (lambda room: room.balances("tables", table="CD11"), "CD1"),
        (lambda room: room.sample(1, 1, table="CD11"), "CD1"),
        (lambda room: room.report("w2g", table="CD11"), "CD1"),
    ],
)
def test_a_mistyped_name(room, ask, nearest):
    with pytest.raises(Refused, match=f"did you mean {nearest}"):
        ask(room)


def test_somebody_with_nothing_to_show_is_not_refused(room):
    assert [len(room.findings(player=name)) for name in ("MARIA", "dealer", "anon:1")] == [0] * 3
