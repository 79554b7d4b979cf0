"""The example casino, carried on until its log holds every type of event."""

from tests.support import EXAMPLE, SIGNED, hand, slip

SPARE_TABLE = '\n[tables.CD2]\ngame = "china-dragon"\nante = 10\n'
OVERPAID_JACKPOT = """
    jackpot-bet anon:1 1; ante anon:1 5; deal anon:1 [A 2 3]; deal dealer [2 4 5]
    bet anon:1 10; payout anon:1 70; jackpot-payout anon:1 10; end
"""


def later_steps(ledger, folder):
    """Calls that each add to the example's log, in order."""
    house = folder / "later.toml"
    house.write_text((EXAMPLE / "house.toml").read_text().replace("= 100", "= 200") + SPARE_TABLE)
    slips = [
        slip("2026-03-02 19:30", "tip", "2", "DY1", "P2", "T1") | {"note": "für Zoë"},
        slip("2026-03-02 19:40", "credit", "100", "DY1", ref="K1"),
    ]
    return [
        lambda: ledger.resolve_matching(reason="recovered", approved_by="Lee"),
        lambda: ledger.reverse_hand("DY1", 1, "2026-03-01", **SIGNED),
        lambda: ledger.reverse_hand("DY1", 3, "2026-03-01", **SIGNED),
        lambda: ledger.import_files(EXAMPLE / "play.csv", rebook=True, **SIGNED),
        lambda: ledger.book([*hand("DY1", 3, "2026-03-02 19:10", OVERPAID_JACKPOT), *slips]),
        lambda: ledger.adjust("cage", "jackpot:DY1", 50, ref="S1", day="2026-03-02", **SIGNED),
        lambda: ledger.close_day("2026-03-01", accept_variances=True, **SIGNED),
        lambda: ledger.book([slip("2026-03-01 23:00", "buy-in", "40", "CD1", "P4", "B9")]),
        lambda: ledger.setup(house, applies_from="2026-03-03"),
        lambda: ledger.retire("CD2", **SIGNED),
    ]


def book_everything(ledger, folder):
    ledger.setup(EXAMPLE / "house.toml")
    ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])
    for step in later_steps(ledger, folder):
        step()
