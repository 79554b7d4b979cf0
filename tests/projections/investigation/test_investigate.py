"""Each cause on a small floor worked out by hand, and that its command mends it."""

import shlex

import pytest

from ledger import Ledger
from tests.projections.investigation.measure import is_right, trial
from tests.projections.investigation.planter import ERRORS, THEFTS
from tests.support import ON_BOTH, run_cli

DAY, NEXT = "2026-03-01", "2026-03-02"
HOUSE = """
[casino]
timezone = "UTC"
[tables.A]
game = "china-dragon"
ante = 5
opening_tray = 10000
[tables.B]
game = "china-dragon"
ante = 5
opening_tray = 10000
"""
CAGE = "[cage]\nopening_cash = 50000\nopening_chips = 50000\n"
PLAY = f"""time,table,hand,action,player,amount,ref,dealer
{DAY} 10:00,A,,fill,,2600,F1,
{DAY} 11:00,A,,buy-in,Ann,120,B1,
{DAY} 12:00,A,,fill,,500,F2,
{DAY} 13:00,B,,fill,,700,F3,
{NEXT} 12:00,B,,fill,,100,F4,
""" + "".join(
    f"{DAY} 20:0{hand},A,{hand},{row},,Kim\n"
    for hand in (1, 2, 3)
    for row in (
        *("ante,Ann,5", "fee,Ann,0.50", "ante,Bo,5", "fee,Bo,0.50"),
        *("fold,Bo,", "payout,Ann,10", "end,,"),
    )
)
COUNTS = f"""day,table,opener,closer,drop,fees
{DAY},A,10000,12980,120,3
{DAY},B,10000,10700,0,0
{NEXT},A,12980,12980,0,0
{NEXT},B,10700,10800,0,0
"""
CAGE_COUNTS = f"day,cash,chips,checks,markers\n{DAY},50120,46203,0,0\n{NEXT},50120,46103,0,0\n"


class Floor:
    def __init__(self, ledger, folder):
        self.ledger, self.folder = ledger, folder

    def book(self, *edits, cage=False):
        """The true files, with each (old, new) made in them."""
        (self.folder / "house.toml").write_text(HOUSE + CAGE * cage)
        self.ledger.setup(self.folder / "house.toml")
        self.sheets = [PLAY, COUNTS, *[CAGE_COUNTS] * cage]
        self.take(*edits)

    def take(self, *edits):
        files = []
        for number, text in enumerate(self.sheets):
            for old, new in edits:
                text = text.replace(old, new)
            files.append(self.folder / f"{number}.csv")
            files[-1].write_text(text)
        self.ledger.import_files(files)

    def causes(self, table="A", check="tray", day=DAY):
        return [row for row in self.ledger.investigate(day, table=table) if row["check"] == check]

    def run(self, command):
        words = shlex.split(command.replace("NAME", "Lee"))[1:]
        return run_cli("--db", self.folder / "pitledger.db", *words).code


@pytest.fixture
def floor(tmp_path):
    with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger:
        yield Floor(ledger, tmp_path)


def without(text):
    return [(f"{line}\n", "") for line in PLAY.splitlines() if text in line]


def stolen(dollars):
    return [("12980", str(12980 - dollars))]


F2 = f"{DAY} 12:00,A,,fill,,500,F2,\n"
MISTAKES = [
    ("wrong-table", "fill/f2", [("A,,fill,,500", "B,,fill,,500")], "tray"),
    ("wrong-time", "fill/f2", [(f"{DAY} 12:00", f"{NEXT} 12:00")], "tray"),
    ("mistyped-amount", "fill/f1", [("2600", "6200")], "tray"),
    ("mistyped-amount", "buy-in/b1", [("Ann,120", "Ann,210")], "drop"),
    ("wrong-direction", "credit/f1", [("fill,,2600", "credit,,2600")], "tray"),
    ("duplicate-slip", "fill/f2a", [(F2, F2 + F2.replace("F2", "F2a"))], "tray"),
    ("missing-slip", None, without("F2"), "tray"),
    ("missing-hands", None, without("20:02"), "fees"),
    ("miscount", f"count/a/{DAY}", [("10000,12980", "10000,12880")], "tray"),
    ("miscount", f"count/a/{DAY}", [("10000,12980", "10025,12980")], "opener"),
]


@pytest.mark.parametrize("cage", [False, True])
@pytest.mark.parametrize(("cause", "entry", "edits", "check"), MISTAKES)
def test_the_cause_comes_first_and_its_command_mends_it(floor, cause, entry, edits, check, cage):
    floor.book(*edits, cage=cage)
    first = floor.causes(check=check)[0]
    assert (first["rank"], first["cause"], first["entry"]) == (1, cause, entry)
    assert floor.run(first["next"].replace("FILE", (floor.folder / "0.csv").as_posix())) == 0
    floor.take()
    assert not floor.ledger.reconcile(DAY).needs_person
    assert not floor.ledger.reconcile(NEXT).needs_person
    assert floor.ledger.investigate(DAY).notes == ["No count is out."]


@pytest.mark.parametrize("cage", [False, True])
@pytest.mark.parametrize("dollars", [137, 450, 500, 1000, 2600])
def test_a_theft_is_unexplained_though_it_equals_a_slip_or_twice_one(floor, dollars, cage):
    floor.book(*stolen(dollars), cage=cage)
    first, *rest = floor.causes()
    assert (first["cause"], first["variance"]) == ("unexplained", -dollars)
    assert "Kim (3 hands)" in first["detail"]
    assert "fill F2 (500.00)" in first["detail"]
    assert floor.run(first["next"]) == 0
    for row in rest:
        assert row["evidence"] == "weak"
        assert "a theft of this amount would look the same" in row["detail"]
        assert row["next"].startswith("pitledger show ")


def test_the_cage_rules_out_a_theft_that_looks_like_a_mistyped_fill(floor):
    floor.book(*stolen(2340), cage=True)  # 2,600 for 260
    assert [row["cause"] for row in floor.causes()] == ["unexplained"]


def test_with_no_cage_an_amount_alone_is_said_to_be_no_proof(floor):
    floor.book(*stolen(2340))
    first, second = floor.causes()
    assert (first["evidence"], second["cause"]) == ("fair", "unexplained")
    assert "a theft of this amount would look the same" in first["detail"]


def test_another_tables_mistake_does_not_excuse_a_theft(floor):
    """B's overage is a missing fill, though one of A's fills would fit it too."""
    floor.book(
        *without("F3"),
        ("10700", "10500"),
        ("10800", "10600"),
        ("46203", "46403"),
        ("46103", "46303"),
        *stolen(500),
        cage=True,
    )
    assert floor.causes("B")[0]["cause"] == "missing-slip"
    assert floor.causes("A")[0]["cause"] == "unexplained"


def test_a_skipped_hand_does_not_excuse_a_theft(floor):
    floor.book(*without("20:02"), *stolen(137))
    assert floor.causes(check="fees")[0]["cause"] == "missing-hands"
    assert floor.causes()[0]["cause"] == "unexplained"


def test_a_missing_number_does_not_excuse_a_shortage(floor):
    slips = "".join(f"{DAY} 1{n}:30,B,,credit,,50,C{n},\n" for n in (1, 3))
    floor.book((F2, F2 + slips), ("10700", "10600"), ("10800", "10700"), *stolen(300))
    first, second = floor.causes()[:2]
    assert (first["cause"], second["cause"]) == ("unexplained", "missing-slip")
    assert "skip from C1 to C3" in second["detail"]


def test_a_fill_booked_as_a_credit_leaves_a_gap_though_both_pads_have_like_refs(floor):
    far_off = "".join(f"{DAY} 1{n}:30,B,,credit,,50,F50{n},\n" for n in (1, 2, 3))
    counts = ("10700", "10550"), ("10800", "10650")
    floor.book((F2, F2.replace("fill", "credit") + far_off), *counts)
    first = floor.causes()[0]
    assert (first["cause"], first["entry"]) == ("wrong-direction", "credit/f2")
    assert "the fills skip from F1 to F3" in first["detail"]


def test_two_mistakes_that_share_the_cages_count(floor):
    floor.book(("2600", "6200"), ("fill,,700", "credit,,700"), cage=True)
    at_cage = floor.causes("cage", "chips")
    assert at_cage[0]["variance"] == 3600 - 1400
    assert {row["entry"] for row in at_cage[:2]} == {"fill/f1", "credit/f3"}
    assert [floor.causes(table)[0]["evidence"] for table in "AB"] == ["strong", "strong"]


def test_a_hand_dealt_after_the_count(floor):
    floor.book(
        (f"{DAY} 20:03", f"{NEXT} 05:55"),
        ("120,3", "120,2"),
        ("12980,12980,0,0", "12980,12980,0,1"),
    )
    first = floor.causes(check="fees")[0]
    assert (first["cause"], first["entry"]) == ("wrong-time", f"hand/a/{DAY}/3")


def close(ledger):
    ledger.close_day(DAY, approved_by="Lee", accept_variances=True, reason="looked")


def test_a_closed_day_is_mended_by_late_entries(floor):
    floor.book(("2600", "6200"))
    close(floor.ledger)
    assert floor.run(floor.causes()[0]["next"]) == 0
    floor.take()
    report = floor.ledger.investigate(DAY)
    assert not report.rows
    assert "has A's tray out by -3,600.00" in report.notes[1]


def test_a_closed_miscount_needs_its_day_reopened(floor):
    floor.book(("10000,12980", "10000,12880"))
    close(floor.ledger)
    first = floor.causes(check="opener", day=NEXT)[0]
    assert first["next"].startswith(f"pitledger reopen-day {DAY} ")
    assert floor.run(first["next"]) == 0
    assert floor.run(floor.causes()[0]["next"]) == 0
    floor.take()
    assert not floor.ledger.reconcile(NEXT).needs_person


def test_a_count_that_came_after_the_close(floor):
    floor.book(("Ann,120", "Ann,210"), (f"{DAY},A,10000,12980,120,3\n", ""))
    close(floor.ledger)
    assert "Not counted" not in floor.ledger.investigate(DAY, table="B").notes[0]
    assert "Not counted" in floor.ledger.investigate(DAY).notes[0]
    floor.take(("Ann,120", "Ann,210"))
    assert floor.causes(check="drop")[0]["entry"] == "buy-in/b1"


@ON_BOTH
def test_both_databases_and_the_past_give_the_same_answer(ledger, tmp_path):
    floor = Floor(ledger, tmp_path)
    floor.book(*without("20:02"), ("2600", "6200"), cage=True)
    before = ledger.investigate(DAY).rows
    assert {row["cause"] for row in before} >= {"missing-hands", "mistyped-amount"}
    position = ledger.verify().events
    ledger.reverse(entry="fill/f1", reason="mistyped", approved_by="Lee")
    assert ledger.investigate(DAY, as_of=position).rows == before


def test_a_simulated_room_with_one_thing_planted_a_day(tmp_path):
    days = [[kind] for kind in (*ERRORS, *THEFTS)]
    found = list(trial(tmp_path, "whole room", 1, days, hands=45))
    assert len(found) == len(days)
    wrong = [truth for truth, first in found if not is_right(truth, first)]
    assert len(wrong) <= 1
    assert not [truth for truth in wrong if truth.kind in THEFTS]


@pytest.mark.parametrize(
    ("setting", "causes"),
    [("", ["unexplained", "mistyped-amount"]), ("banked = false", ["mistyped-amount"])],
)
def test_a_buy_in_beyond_the_drop_of_a_table_with_no_hand_log(floor, setting, causes):
    """500 was typed as 5,000. Only where the tray bears that out does it go before a theft."""
    table = f'[tables.C]\ngame = "pai gow"\nlog = "none"\nopening_tray = 9000\n{setting}\n'
    (floor.folder / "house.toml").write_text(HOUSE + table)
    floor.ledger.setup(floor.folder / "house.toml")
    floor.sheets = [
        f"{PLAY}{DAY} 11:00,C,,buy-in,Ann,5000,B9,\n",
        f"{COUNTS}{DAY},C,9000,8200,800,\n",
    ]
    floor.take()
    rows = floor.causes("C", "drop")
    assert [(row["cause"], row["variance"]) for row in rows] == [(name, -4200) for name in causes]
    assert rows[-1]["entry"] == "buy-in/b9"


@pytest.mark.parametrize(
    ("figures", "drop", "check", "cause", "evidence"),
    [
        ("2000,", 3000, "fills", "missing-slip", "fair"),
        ("2000,500", 3000, "fills", "missing-slip", "strong"),
        ("2000,500", 3000, "win", "missing-slip", "strong"),
        ("0,2500", 30000, "win", "mistyped-amount", "fair"),
    ],
)
def test_a_count_sheets_own_figures_are_explained(floor, figures, drop, check, cause, evidence):
    table = '[tables.C]\ngame = "pai gow"\nlog = "none"\nopening_tray = 10000\n'
    (floor.folder / "house.toml").write_text(HOUSE + table)
    floor.ledger.setup(floor.folder / "house.toml")
    floor.sheets = [
        f"day,table,opener,closer,drop,fills,win\n{DAY},C,10000,9500,{drop},{figures}\n"
    ]
    floor.take()
    first = floor.causes("C", check)[0]
    assert (first["cause"], first["evidence"]) == (cause, evidence)
    told = "a fill of 2,000.00 at C is not in the books" if drop == 3000 else "a zero too many"
    assert told in first["detail"]


def test_a_missing_transfer_between_two_cages(floor):
    vault = "[cages.vault]\nopening_cash = 9000\n"
    (floor.folder / "house.toml").write_text(HOUSE + CAGE + vault)
    floor.ledger.setup(floor.folder / "house.toml")
    rows = f"{DAY},cage,50700,50000,0\n{DAY},vault,8300,0,0\n"
    floor.sheets = [f"day,cage,cash,chips,checks\n{rows}"]
    floor.take()
    [first] = floor.causes("vault", "cash")
    assert "a transfer of 700.00 at vault, to cage, is not in the books" in first["detail"]
