"""Dated settings and loosened controls, through a ledger. The rules have tests of their own."""

import gzip
import json
from decimal import Decimal

from domain.house.casino import Casino
from domain.rules.house_changes.release_2 import as_release_2_stored
from tests.support import ON_BOTH, ROOT, SIGNED, refused, slip

HOUSE = """
[casino]
timezone = "UTC"
[tables.BJ1]
game = "blackjack"
log = "none"
opening_tray = 10000
[tax]
brackets = [[0, 3.5], [50000, 4.5]]
"""


def count(day):
    return {"day": day, "table": "BJ1", "opener": 10000, "closer": 10000, "drop": 60000}


def tax(ledger, month):
    return next(row["amount"] for row in ledger.report("tax", month=month) if row["line"] == "tax")


@ON_BOTH
def test_a_reopened_month_keeps_its_rates(set_up):
    ledger = set_up(HOUSE)
    ledger.book([count("2026-03-31"), count("2026-04-01")])
    ledger.close_day("2026-03-31", approved_by="Lee")
    ledger.reopen_day("2026-03-31", **SIGNED)
    dearer = HOUSE.replace("3.5", "6").replace("4.5", "8")
    with refused(ledger, "keeps its rates for good"):
        set_up(dearer, applies_from="2026-03-01")
    set_up(dearer)
    for _ in range(2):
        assert (tax(ledger, "2026-03"), tax(ledger, "2026-04")) == (Decimal(2200), Decimal(3800))
        ledger.rebuild()


def test_a_loosened_control_holds_the_next_day_open_each_time(set_up):
    ledger = set_up(HOUSE)
    ledger.book([count("2026-03-01"), count("2026-03-02")])
    ledger.close_day("2026-03-01", approved_by="Lee")
    for _ in range(2):
        set_up(HOUSE)
        set_up(f"{HOUSE}[controls]\ncurrency_report = 900000\n")
        [row] = ledger.status(day="2026-03-02")
        assert row["kind"] == "control-change"
        with refused(ledger, "1 loosened control"):
            ledger.close_day("2026-03-02", approved_by="Lee")
        ledger.accept(row["id"], **SIGNED)
    assert ledger.close_day("2026-03-02", approved_by="Lee").events


def test_a_private_number_is_refused_wherever_text_comes_in(set_up, cli, tmp_path):
    ledger, card = set_up(HOUSE), "4111 1111 1111 1111"
    with refused(ledger, "note cell holds what looks like a payment card"):
        ledger.book([slip("2026-03-01 20:00", "fill", 100, "BJ1", ref="1") | {"note": card}])
    with refused(ledger, "reason holds what looks like a payment card"):
        ledger.adjust("cage", "tray:BJ1", 5, ref="1", reason=card, approved_by="Lee")
    sheet = f"time,table,action,amount,ref,memo\n2026-03-01 20:00,BJ1,fill,100,1,paid by {card}\n"
    (tmp_path / "slips.csv").write_text(sheet)
    ran = cli("import", "slips.csv")
    assert (ran.code, "line 2" in ran.err, "1111" in ran.out + ran.err) == (2, True, False), ran


def test_a_setup_that_release_2_asked_for_would_store_that_release_s_settings():
    archives = (ROOT / "tests/fixtures/version_2/casino/files").glob("*archive*")
    leaves = [line for path in archives for line in gzip.decompress(path.read_bytes()).splitlines()]
    states = [json.loads(leaf.split(b"\t")[4]) for leaf in leaves if b"\tCasinoConfigured/" in leaf]
    assert states
    for settings in (state["settings"] for state in states):
        casino, is_strict = Casino.from_settings(settings), settings["controls"]["strict"]
        assert json.dumps(as_release_2_stored(casino, is_strict=is_strict)) == json.dumps(settings)
