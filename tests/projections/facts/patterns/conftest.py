"""A young ledger that is fed through ordinary files."""

from itertools import count

import pytest

from ledger import Ledger
from tests.support import as_json

HOUSE = """
[casino]
timezone = "UTC"
{casino}

[controls]
variance_threshold = 25
{controls}

[tables.CD1]
game = "china-dragon"
ante = 5
opening_tray = 2000

[tables.BJ1]
game = "blackjack"
log = "none"
opening_tray = 20000

[tables.DY1]
game = "dynamite"
log = "none"
ante = 5
opening_tray = 5000
opening_jackpot = 9000
{more}
"""
SLIPS = "time,action,player,amount,tender,ref,table,dealer,signed_by"
COUNTS = "day,table,opener,closer,drop,fees,counted_by,verified_by"


class YoungRoom:
    def __init__(self, ledger, folder):
        self.ledger, self._folder, self._numbers = ledger, folder, count(1)

    def set_up(self, controls="", more="", casino=""):
        (house := self._folder / "house.toml").write_text(
            HOUSE.format(controls=controls, more=more, casino=casino)
        )
        self.ledger.setup(house)
        return self

    def file(self, header, *lines):
        """A row may leave off its last cells."""
        path = self._folder / f"{next(self._numbers)}.csv"
        rows = (line + "," * (header.count(",") - line.count(",")) for line in lines)
        path.write_text("\n".join([header, *rows, ""]))
        self.ledger.import_files([path])

    def slips(self, *lines):
        self.file(SLIPS, *lines)

    def counts(self, *lines):
        self.file(COUNTS, *lines)

    def rows(self, **scope):
        return [row for row in as_json(self.ledger.status(**scope)) if row["kind"] == "pattern"]

    def patterns(self, names="pattern subject", **scope):
        """The report, whose open rows must be exactly those of status."""
        report = as_json(self.ledger.report("patterns", **scope))
        waiting = {row["id"] for row in report if row["state"] == "open"}
        assert waiting == {row["id"] for row in self.rows(**scope)}
        return [" ".join(str(row[name]) for name in names.split()) for row in report]


def cash_outs(days, player="P1"):
    return [f"2026-03-{day:02} 20:00,cash-out,{player},9900" for day in days]


@pytest.fixture
def young(target, tmp_path):
    with Ledger(target, by="Ana") as ledger:
        yield YoungRoom(ledger, tmp_path)
