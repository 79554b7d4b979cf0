"""A simulated floor with counted tables, shifts and a cage."""

import re
from hashlib import sha256

import pytest

from ledger import Ledger
from ledger.reading.templates import write_templates
from tests.ledger.simulation.helpers import read_csv
from tests.support import EXAMPLE, as_json, refused

CASINO = '[casino]\ntimezone = "America/Los_Angeles"\n'
SHIFTS = 'shifts = { day = "06:00", swing = "14:00", grave = "22:00" }\n'
LOGGED = """
[tables.DY1]
game = "dynamite"
ante = 5
opening_tray = 3000
opening_jackpot = 200
"""
COUNTED = """
[tables.BJ1]
game = "blackjack"
log = "none"
opening_tray = 3000
jackpot = true
[tables.PG1]
game = "pai gow"
log = "none"
banked = false
fee_box = true
opening_tray = 3000
"""
CAGE = "[cage]\nopening_cash = 50000\nopening_chips = 200000\n"
DAYS = [f"2026-03-0{number}" for number in range(6, 10)]  # the clocks go forward


def simulated(ledger, folder, **options):
    """What was planted, and what the reconciliations find."""
    play, counts, planted = (folder / f"{name}.csv" for name in ("play", "counts", "planted"))
    run = ledger.simulate(play, counts=counts, planted=planted, start=DAYS[0], days=4, **options)
    ledger.import_files([play, counts, *filter(None, [run.cage_counts])])
    columns = ("day", "table", "shift", "check", "expected", "counted")
    found = [
        {"day": day, **check}
        for day in DAYS
        for check in as_json(ledger.reconcile(day).report)
        if check["status"] not in ("ok", "unchecked")
    ]
    return [
        sorted([row.get(column) or "" for column in columns] for row in rows)
        for rows in (read_csv(planted), found)
    ]


@pytest.fixture
def room(tmp_path):
    with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger:

        def set_up(house, **options):
            (tmp_path / "house.toml").write_text(house)
            ledger.setup(tmp_path / "house.toml", **options)
            return ledger

        yield set_up


@pytest.mark.parametrize(
    "rest", [COUNTED, LOGGED + COUNTED + CAGE, SHIFTS + LOGGED + COUNTED + CAGE]
)
def test_only_what_was_planted_is_out(room, tmp_path, rest):
    ledger = room(CASINO + rest)
    planted, found = simulated(ledger, tmp_path, hands=60, seed=2, variances=0.4)
    assert found == planted
    assert {"BJ1", "PG1"} <= {table for _, table, *_ in planted}
    assert not ledger.findings().rows
    counts = read_csv(tmp_path / "counts.csv")
    assert {row.get("shift") for row in counts} == (
        {"day", "swing", "grave"} if SHIFTS in rest else {None}
    )
    assert all(row["counted_by"] and row["verified_by"] for row in counts)
    fills = [row for row in read_csv(tmp_path / "play.csv") if row["action"] == "fill"]
    assert fills
    assert all(row["signed_by"] for row in fills)


def test_a_table_goes_without_its_log_for_two_days(room, tmp_path):
    room(CASINO + SHIFTS + LOGGED)
    ledger = room(f'{CASINO}{SHIFTS}{LOGGED}log = "none"\n', applies_from=DAYS[1], until=DAYS[2])
    assert simulated(ledger, tmp_path, hands=40, seed=1) == [[], []]
    hands = [row["day"] for row in as_json(ledger.entries()) if row["kind"] == "hand"]
    assert sorted(hands) == [DAYS[0]] * 20 + [DAYS[3]] * 20
    assert not ledger.findings().rows


def test_only_a_logged_table_needs_a_number_of_hands(room, tmp_path):
    ledger = room(CASINO + COUNTED)
    assert simulated(ledger, tmp_path) == [[], []]
    with refused(ledger := room(CASINO + COUNTED + LOGGED), "needs hands"):
        ledger.simulate(tmp_path / "more.csv")


def test_the_templates_examples_make_a_house_that_can_be_simulated(room, tmp_path):
    text = write_templates(tmp_path / "new", "csv")[-1].read_text()
    examples = r"(?m)^# (?=(shifts|game|log|opening_tray|banked|brackets) =|\[tables|\[tax)"
    ledger = room(re.sub(examples, "", text))
    assert simulated(ledger, tmp_path, hands=8) == [[], []]
    assert {(row["table"], row["shift"]) for row in read_csv(tmp_path / "counts.csv")} >= {
        ("BJ1", "grave")
    }


def test_a_released_house_gives_the_released_files(room, tmp_path):
    ledger = room((EXAMPLE / "house.toml").read_text())
    files = [tmp_path / f"{name}.csv" for name in ("play", "counts", "planted")]
    options = {"hands": 90, "seed": 7, "days": 3, "mistakes": 0.1, "variances": 0.5}
    ledger.simulate(files[0], counts=files[1], planted=files[2], **options)
    digest = sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    assert digest[:16] == "524c256967da1b8f"  # from release 1's own program
