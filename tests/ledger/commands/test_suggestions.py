"""A suggested command, pasted into a shell, is about the very thing that was named."""

import shlex

import pytest

from ledger.formats.command_line import STOP_PARSING
from tests.support import SIGNED

HOUSE = """[casino]
name = "Room"
timezone = "UTC"
[tables."Pit 1 $(x)"]
game = "china-dragon"
ante = 5
opening_tray = 20
"""
TRAY = "tray:Pit 1 $(x)"
SIGNING = ["--reason", SIGNED["reason"], "--approved-by", SIGNED["approved_by"]]


def suggested(ran):
    (line,) = (line for line in ran.err.splitlines() if "pitledger " in line)
    return shlex.split(line.partition("pitledger ")[2].removeprefix(STOP_PARSING))


@pytest.fixture(autouse=True)
def _a_table_with_an_odd_name(set_up):
    set_up(HOUSE)


def test_emptying_a_tray_before_retiring_it(cli):
    assert suggested(cli("retire", "Pit 1 $(x)", *SIGNING)) == [
        *("adjust", TRAY, "cage", "20.00"),
        *("--ref", "REF", "--reason", "REASON", "--approved-by", "NAME"),
    ]


def test_reversing_a_ref_with_an_apostrophe(cli):
    options = ["--ref", "O'Neil 2", "--day", "2026-03-01", *SIGNING]
    assert cli("adjust", TRAY, "cage", 1, *options).code == 0
    assert cli(*suggested(cli("adjust", TRAY, "cage", 2, *options)), *SIGNING).code == 0
