"""Simulated tables that share a jackpot fund."""

import pytest

from ledger import Ledger
from tests.ledger.simulation.helpers import read_csv
from tests.support import as_json

DAYS = ["2026-03-01", "2026-03-02"]
CASINO = '[casino]\ntimezone = "UTC"\nshifts = { day = "06:00", night = "18:00" }\n'
FUND = "[funds.Big]\nopening = 300\nopening_reserve = 40\nreserve_percent = 12.5\nreseed = 25\n"
DYNAMITE = 'game = "dynamite"\nante = 5\n'
POKER = 'game = "poker"\nrake_percent = 5\njackpot_drop = 1\n'
COUNTED = 'game = "dynamite"\nlog = "none"\n'


@pytest.mark.parametrize(
    ("tables", "style"),
    [([DYNAMITE] * 4, "full"), ([DYNAMITE, DYNAMITE, COUNTED], "cards"), ([POKER] * 3, "full")],
)
def test_only_what_was_planted_is_found(tmp_path, tables, style):
    house, play, counts, planted = (
        tmp_path / name for name in ("h.toml", "p.csv", "c.csv", "x.csv")
    )
    sections = (f'[tables.T{n}]\n{rules}fund = "Big"\n' for n, rules in enumerate(tables))
    house.write_text(CASINO + FUND + "".join(sections))
    with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger:
        ledger.setup(house)
        files = {"counts": counts, "planted": planted}
        ledger.simulate(play, hands=250, start=DAYS[0], days=2, style=style, mistakes=0.05, **files)
        ledger.import_files([play, counts])
        found, hidden = (
            sorted([row[name] for name in ("day", "table", "hand", "kind")] for row in rows)
            for rows in (as_json(ledger.findings()), read_csv(planted))
        )
        assert found == hidden
        checks = [row for day in DAYS for row in as_json(ledger.reconcile(day).report)]
        assert {row["status"] for row in checks} <= {"ok", "unchecked"}
        assert sum(row["table"] == "Big" for row in checks) == 8
        assert ledger.balances("jackpots").totals["paid"] > 0
