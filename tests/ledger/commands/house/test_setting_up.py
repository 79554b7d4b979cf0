"""The house file, and changes to it."""

import pytest

from ledger import Ledger, Refused
from tests.support import EXAMPLE, figures, hand, refused, run_cli, sign_off

HOUSE = (EXAMPLE / "house.toml").read_text()


@pytest.fixture
def target(tmp_path):
    """SQLite alone. The tests of requests run these commands' queries on both databases."""
    return str(tmp_path / "ledger.db")


@pytest.fixture
def edited(tmp_path):
    def write(old, new):
        assert old in HOUSE
        path = tmp_path / "house.toml"
        path.write_text(HOUSE.replace(old, new, 1))
        return path

    return write


def antes_of_ten(number, began):
    return hand("CD1", number, began, "ante P1 10; fee P1 1; ante P2 10; fee P2 1; fold P1; end")


def test_a_hand_is_judged_by_the_rules_in_force_when_it_began(example, edited):
    house = edited("ante = 5", "ante = 10")
    assert "ante, fee" in example.setup(house, applies_from="2026-03-05 20:00").summary
    assert example.setup(house, applies_from="2026-03-05 20:00").events == 0
    assert example.setup(house).events == 0
    assert example.book(antes_of_ten(1, "2026-03-05 19:59:59")).findings == 4
    assert example.book(antes_of_ten(2, "2026-03-05 20:00:00")).findings == 0


def test_an_undated_change_can_be_brought_forward(example, edited):
    house = edited("ante = 5", "ante = 10")
    example.setup(house)
    assert example.setup(house, applies_from="2026-03-05").events
    assert example.book(antes_of_ten(1, "2026-03-05 06:00")).findings == 0


@pytest.mark.parametrize(
    ("old", "new", "start", "cause"),
    [
        ("ante = 5", "ante = 10", "2026-03-01 20:05", "its latest hand began at 2026-03-01T20:09"),
        ("ante = 5", "ante = 10", "2026-11-01 01:30", "the clocks change"),
        ("ante = 5", "ante = 10", "soon", "'soon' is not a time"),
        ('"china-dragon"', '"dynamite"', None, "the game of table CD1 can never change"),
        ("Los_Angeles", "Denver", None, "casino.timezone cannot change"),
        ("06:00", "04:00", None, "casino.day_starts cannot change"),
    ],
)
def test_refused_changes(example, edited, old, new, start, cause):
    with refused(example, cause):
        example.setup(edited(old, new), applies_from=start)


def test_nothing_changes_in_a_closed_day(example, edited):
    sign_off(example, "2026-03-01")
    with refused(example, "2026-03-01 is closed"):
        example.setup(edited("ante = 5", "ante = 10"), applies_from="2026-03-01 23:00")
    example.setup(edited("CD1", "CD2"))
    assert list(figures(example.balances("tables", day="2026-03-01"))) == ["CD1", "DY1"]
    assert figures(example.balances("tables"), "tray")["CD2"] == "2000.00"
    assert list(figures(example.balances("tables"))) == ["CD1", "CD2", "DY1"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_house_file_saved_on_windows_is_the_same_house(ledger, tmp_path, encoding):
    path = tmp_path / "house.toml"
    text = (
        HOUSE.replace("ante = 5", 'ante = "5.00"').replace("2000", "2000.0").replace("CD1", "cd1")
    )
    path.write_text(text.replace('"06:00"', "06:00:00"), encoding, newline="\r\n")
    assert ledger.setup(path).events == 0


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("max_ante", "max_anty", 14, "unknown key; did you mean max_ante?"),
        ("max_ante = 100", "max_ante = 4", 14, "below the ante"),
        ("max_ante = 100", "paytable = { four_hi = 3 }", 14, "did you mean four_high?"),
        ("max_ante = 100", "paytable = { other = -1 }", 14, "tables.DY1.paytable.other is -1"),
        ("max_ante = 100", 'ties = "win"', 14, "cannot be 'win'"),
        ("ante = 5", "ante = 5.005", 8, "not an amount"),
        ("ante = 5", "ante = true", 8, "not an amount"),
        ("ante = 5", "ante = nan", 8, "not an amount"),
        ("ante = 5", "ante = 0", 8, "is 0"),
        ("ante = 5", "", 6, "tables.CD1.ante is missing"),
        ("ante = 5", "ante = ", 8, "this is not TOML"),
        ("opening_tray", "opening_jackpot", 9, "unknown key"),
        ("china-dragon", "china dragon", 7, "did you mean china-dragon?"),
        ("Los_Angeles", "Los Angeles", 3, "did you mean America/Los_Angeles?"),
        ('timezone = "America/Los_Angeles"', "", 1, "casino.timezone is missing"),
        ("06:00", "6 am", 4, "cannot be '6 am'"),
        ("DY1", "cd1", 11, "is set up twice"),
        ("[casino]", '[accounts]\n"Revenue:Fees" = " "\n[casino]', 2, "cannot be ''"),
        ("[casino]", '[actions]\n"Muck" = "fld"\n[casino]', 2, "did you mean fold?"),
    ],
)
def test_a_wrong_house_file_names_its_line_and_makes_no_ledger(
    tmp_path, edited, old, new, line, cause
):
    with pytest.raises(Refused) as refusal:
        Ledger(tmp_path / "new.db").setup(edited(old, new))
    [problem] = refusal.value.problems
    assert (problem.file, problem.line) == ("house.toml", line)
    assert cause in problem.cause
    assert not (tmp_path / "new.db").exists()


def test_every_fault_is_listed_at_once(tmp_path, edited):
    house = edited("ante = 5", "anty = 5\nfee = -1")
    ran = run_cli("--db", tmp_path / "new.db", "setup", house)
    assert (ran.code, ran.out, ran.err.count("error: house.toml, line")) == (2, "", 3)


@pytest.mark.parametrize(("paytable", "warns"), [("other = 1", True), ("dynamite = 6", False)])
@pytest.mark.usefixtures("paytable_warnings")
def test_setup_warns_of_a_paytable_that_loses_the_house_money(tmp_path, edited, paytable, warns):
    house = edited("max_ante = 100", f"paytable = {{ {paytable} }}")
    ran = run_cli("--db", tmp_path / "new.db", "setup", house)
    assert (ran.code, "warning: DY1's rules lose the house" in ran.err) == (0, warns)
