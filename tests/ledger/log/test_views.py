"""The SQL views for auditors' own tools."""

import json
from decimal import Decimal

from tests.support import EXAMPLE, ON_BOTH, SIGNED, run_sql, sign_off


def expected(name):
    return json.loads((EXAMPLE / f"expected/{name}.json").read_text())


@ON_BOTH
def test_balances_are_the_examples_to_the_cent(example, target):
    rows = run_sql(target, "SELECT account, amount FROM audit_balances")
    known = {f"player:{row['player']}": row["balance"] for row in expected("players")}
    known |= {f"tray:{row['table']}": row["tray"] for row in expected("tables")}
    known |= {f"jackpot:{row['table']}": row["balance"] for row in expected("jackpots")}
    assert {account: str(amount) for account, amount in rows if account in known} == known


@ON_BOTH
def test_postings_add_up_to_the_balances_after_every_kind_of_correction(example, target):
    example.reverse_hand("DY1", 1, "2026-03-01", **SIGNED)
    example.adjust("tray:CD1", "player:P1", "0.05", ref="A1", day="2026-03-01", **SIGNED)
    sign_off(example, "2026-03-01")
    sums = "SELECT account, SUM(cents) FROM audit_postings GROUP BY account HAVING SUM(cents) <> 0"
    balances = dict(run_sql(target, "SELECT account, cents FROM audit_balances WHERE cents <> 0"))
    assert dict(run_sql(target, sums)) == balances
    assert sum(balances.values()) == 0
    moved = run_sql(target, "SELECT account, amount FROM audit_postings WHERE kind = 'adjustment'")
    assert {account: str(each) for account, each in moved} == {
        "tray:CD1": "-0.05",
        "player:P1": "0.05",
    }
    for cents, amount in run_sql(target, "SELECT cents, amount FROM audit_postings"):
        assert Decimal(amount) * 100 == cents


@ON_BOTH
def test_events_show_their_json_and_their_booking(example, target):
    assert run_sql(target, "SELECT COUNT(day) FROM audit_events") == [(example.position,)]
    assert run_sql(
        target,
        "SELECT data ->> 'player', CAST(data ->> 'amount' AS bigint), table_name, day, recorded_by"
        " FROM audit_events WHERE type = 'ChipsBought' AND entry = 'buy-in/b1'",
    ) == [("P1", 200_00, "CD1", "2026-03-01", "Ana")]


@ON_BOTH
def test_rebuild_brings_back_views_that_went_with_a_dropped_table(example, target):
    before = run_sql(target, "SELECT * FROM audit_postings ORDER BY booking, account")
    run_sql(target, "DROP TABLE postings" + " CASCADE" * target.startswith("postgresql"))
    example.rebuild()
    assert run_sql(target, "SELECT * FROM audit_postings ORDER BY booking, account") == before
