"""The cage against a room in which real cash, chips, checks and markers change hands."""

from datetime import date
from decimal import Decimal
from random import Random

import pytest

from ledger import Ledger
from tests.cli.test_export import by_beancount, by_hledger, run
from tests.model.cage import HOLDINGS, HOUSE, PLAYERS, TABLES, Room
from tests.projections.reports.cage.helpers import (
    cage,
    close,
    in_trial_balance,
    problems,
    trial,
    write_csv,
)
from tests.support import ON_BOTH, SIGNED, as_json, examples


def dollars(cents):
    return Decimal(cents) / 100


def held(purses):
    return {holding: dollars(purses[holding]) for holding in HOLDINGS}


def book(ledger, room, folder):
    sheets = {"cage": room.cage_counts, "counts": room.table_counts, "slips": room.slips}
    files = [write_csv(folder / f"{name}.csv", rows) for name, rows in sheets.items()]
    return ledger.import_files(files)


def test_a_month_in_which_each_theft_shows_once(set_up, cli, tmp_path):
    thefts = {
        (9, "swing"): ("cash", 700_00),
        (14, "day"): ("PK1", 40_00),
        (20, "day"): ("chips", 1),
    }
    room = Room(1, 22, thefts, whole_days=(3, 20, 21))
    ledger = set_up(room.house())
    book(ledger, room, tmp_path)
    due = [
        ("2026-03-10", "swing", "cage", "cash", "-700.00"),
        ("2026-03-15", "day", "PK1", "tray", "-40.00"),
        ("2026-03-21", None, "cage", "chips", "-0.01"),
    ]
    assert problems(ledger, *room.days) == due
    checked = [row for row in ledger.reconcile(room.days[0]).report if row["table"] == "cage"]
    assert [row["check"] for row in checked] == [*HOLDINGS] * 3
    close(ledger, room.days[-1])
    assert problems(ledger, *room.days) == due

    truth, books = room.evenings[room.days[-1]], trial(ledger)
    assert cage(ledger, "counted", month="2026-03") == held(truth) == in_trial_balance(ledger)
    assert cage(ledger, "over_short")["cash"] == -700
    assert books["Expenses:OverShort:Cage"] == Decimal("700.01")
    assert books["Assets:Bank"] == dollars(truth["bank"])
    assert book(ledger, room, tmp_path).events == 0
    assert not ledger.verify(rerule=True).differences

    for name, read in (("a.journal", by_hledger), ("a.beancount", by_beancount)):
        assert cli("export", "--output", name).code == 0
        assert read(name) == books
    run("bean-check", "a.beancount")


@pytest.mark.parametrize("seed", range(examples(3)))
def test_the_books_tie_in_any_order_of_files_closes_and_opening(seed, tmp_path):
    """Slips are held back past closes, and the cage opens on any day, before or after its files."""
    rng, room = Random(seed), Room(seed, 5, whole_days=[seed % 5], slips_a_shift=7)
    first = rng.randrange(3)
    open_days = room.days[first:]
    # A slip with no ref is told from its twin only within one file, and the room makes no twins.
    batches = [[] for _ in range(4)]
    for slip in room.slips:
        rng.choices(batches, [12, 1, 1, 1])[0].append(slip)
    with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger:

        def set_up(text):
            (tmp_path / "house.toml").write_text(text, encoding="utf-8")
            ledger.setup(tmp_path / "house.toml")

        set_up(HOUSE)
        ledger.book(room.table_counts)
        steps = [lambda: set_up(room.house(open_days[0])), lambda: ledger.book(batches[1])]
        ledger.book(batches[0])
        close(ledger, *room.days[:first])
        past = first and as_json(ledger.report("trial-balance", day=room.days[first - 1]))
        for step in rng.sample(steps, 2):
            step()
        ledger.book([count for count in room.cage_counts if count["day"] in open_days])
        close(ledger, *open_days[:2])
        ledger.book(batches[2] + batches[3])

        assert [row for row in problems(ledger, *open_days[2:]) if row[2] == "cage"] == []
        close(ledger, *open_days[2:])
        assert past == (first and as_json(ledger.report("trial-balance", day=room.days[first - 1])))
        for day in open_days:
            closing = cage(ledger, "closing", day=day)
            assert closing == in_trial_balance(ledger, day=day) == held(room.evenings[day])
        for day in room.days:
            outstanding = ledger.report("markers", day=day).totals["outstanding"]
            assert outstanding == trial(ledger, day=day).get("Assets:Receivables", 0)
        for day in open_days[:3:2]:
            for row in ledger.report("trial-balance", day=day):
                assert ledger.trace(row["account"], day=day).totals["amount"] == row["change"], row
        assert not trial(ledger).keys() & {"Assets:Cage", "Assets:CageCountDifference"}
        if not first:  # the late slips explain every variance that was signed for
            assert "Expenses:OverShort:Cage" not in trial(ledger)

        # From the middle first, so that some late slips stay late, on an earlier day.
        ledger.reopen_day(open_days[1], **SIGNED)
        assert [row for row in problems(ledger, *open_days[1:]) if row[2] == "cage"] == []
        ledger.reopen_day(room.days[0], **SIGNED)
        assert problems(ledger, *room.days) == []
        close(ledger, *room.days)
        assert "Expenses:OverShort:Cage" not in trial(ledger)
        for day in open_days:
            assert in_trial_balance(ledger, day=day) == held(room.evenings[day])
            assert {row["ref"] for row in ledger.report("markers", day=day)} == {*room.unpaid[day]}


@ON_BOTH
def test_chips_are_conserved_and_markers_are_paid_oldest_first(set_up, tmp_path):
    room = Room(7, 4, slips_a_shift=9)
    ledger = set_up(room.house())
    book(ledger, room, tmp_path)
    close(ledger, *room.days)
    for day in room.days:
        books, truth = trial(ledger, day=day), room.evenings[day]
        places = ("Assets:CageChips", "Assets:Tray", "Assets:FeeBox")
        chips = sum(amount for name, amount in books.items() if name.startswith(places))
        owed = -sum(amount for name, amount in books.items() if name.startswith("Liabilities"))
        assert chips == -books["Assets:HouseChips"]
        assert chips + owed == 500_000 + dollars(sum(TABLES.values()))
        balances = {row["player"]: row["balance"] for row in ledger.balances("players", last=day)}
        assert [balances.get(name, 0) for name in PLAYERS] == [
            dollars(truth[name]) for name in PLAYERS
        ]
        listed = {
            row["ref"]: (row["player"], row["issued"], row["outstanding"], row["days"])
            for row in ledger.report("markers", day=day)
        }
        assert listed == {
            ref: (
                player,
                issued,
                dollars(cents),
                (date.fromisoformat(day) - date.fromisoformat(issued)).days,
            )
            for ref, (player, issued, cents) in room.unpaid[day].items()
        }
