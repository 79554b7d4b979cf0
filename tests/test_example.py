"""The example casino gives its worked answers, on both databases."""

import json

from tests.support import EXAMPLE, ON_BOTH, WITH_LOGINS

pytestmark = WITH_LOGINS


@ON_BOTH
def test_reports_match_the_worked_answers(example, cli):
    for name in ("players", "tables", "jackpots", "findings"):
        expected = json.loads((EXAMPLE / "expected" / f"{name}.json").read_text())
        command = [name] if name == "findings" else ["balances", name]
        rows = cli(*command, "--format", "json").json
        assert [{column: row[column] for column in expected[0]} for row in rows] == expected, name


def test_reconcile_finds_a_short_count_on_the_first_day_and_a_silent_table_on_the_second(
    example, cli
):
    first = cli("reconcile", "--day", "2026-03-01", "--format", "json")
    assert first.code == 1
    assert [row for row in first.json if row["status"] != "ok"] == [
        {
            "table": "CD1",
            "check": "fees",
            "expected": "4.50",
            "counted": "4.00",
            "variance": "-0.50",
            "status": "short",
            "shift": None,
        }
    ]
    second = cli("reconcile", "--day", "2026-03-02")
    assert (second.code, "Needs a person: 1 silent table." in second.out) == (1, True)
    example.book([{"day": "2026-03-02", "table": "CD1", "opened": "no"}])
    assert cli("reconcile", "--day", "2026-03-02").code == 0


def test_import_counts_what_it_booked_and_a_repeat_stores_nothing(ledger, cli):
    command = ("import", EXAMPLE / "counts.csv", EXAMPLE / "play.csv", "--format", "json")
    before = ledger.position
    first = cli(*command).json
    assert (first["hands"], first["duplicates"], first["findings"]) == (10, 0, 1)
    assert first["events"] == ledger.position - before
    again = cli(*command).json
    assert (again["hands"], again["events"], again["duplicates"]) == (0, 0, 20)
