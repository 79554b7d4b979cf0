"""A simulated floor whose house has a cage."""

import csv

import pytest

from ledger import Ledger
from tests.projections.reports.cage.helpers import CAGE, close, problems
from tests.support import EXAMPLE, refused

DAYS = [f"2026-01-0{number}" for number in range(1, 9)]


@pytest.fixture
def opened(tmp_path):
    house = tmp_path / "house.toml"
    text = f"{(EXAMPLE / 'house.toml').read_text()}\n{CAGE}opens_on = {DAYS[1]}\n"
    house.write_text(text.replace("opening_cash = 20000", "opening_cash = 100"))
    with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger:
        ledger.setup(house)
        yield ledger


def test_the_cage_is_out_only_where_that_was_planted(opened, tmp_path):
    play, counts, planted = (tmp_path / f"{name}.csv" for name in ("play", "counts", "planted"))
    due = []
    for seed in (1, 2):  # the second goes on from the first
        run = opened.simulate(
            play, hands=48, days=4, seed=seed, counts=counts, planted=planted, variances=0.5
        )
        opened.import_files([play, counts, run.cage_counts])
        rows = csv.DictReader(planted.read_text().splitlines())
        due += [(row["day"], None, row["table"], row["check"], row["variance"]) for row in rows]
    assert problems(opened, *DAYS) == due
    assert "cage" in {table for _, _, table, _, _ in due}
    kinds = {row["kind"] for row in opened.entries()}
    assert kinds >= {"marker", "marker-payment", "bank-deposit", "bank-withdrawal", "tips-paid"}
    assert not opened.report("exceptions", first=DAYS[2]).rows
    close(opened, *DAYS)
    assert problems(opened, *DAYS) == due


def test_a_real_count_of_the_cage_is_not_replaced(opened, tmp_path):
    (tmp_path / "counts-cage.csv").write_text("day,cash\n2026-01-02,5\n")
    with refused(opened, "would replace this file"):
        opened.simulate(tmp_path / "play.csv", hands=1, counts=tmp_path / "counts.csv")


def test_every_cage_is_played_and_two_runs_tie_to_their_statements(tmp_path):
    house = tmp_path / "house.toml"
    house.write_text(
        '[casino]\ntimezone = "UTC"\nshifts = { day = "06:00", night = "18:00" }\n'
        '[tables.BJ1]\ngame = "blackjack"\nlog = "none"\nopening_tray = 10000\n'
        f"{CAGE}[cages.vault]\nopening_cash = 9000\nopening_chips = 90000\n"
        f"[cages.window2]\nopening_cash = 500\nopening_chips = 500\nopens_on = {DAYS[1]}\n"
    )
    play, counts, bank = (tmp_path / f"{name}.csv" for name in ("play", "counts", "bank"))
    with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger:
        ledger.setup(house)
        for days in (3, 9):
            run = ledger.simulate(play, days=days, counts=counts, statement=bank)
            ledger.import_files([play, counts, run.cage_counts])
            ledger.import_statement(bank)
        assert ledger.status(last=run.last_day).rows == []
        assert {row["kind"] for row in ledger.entries()} >= {
            *("transfer", "front-money", "front-money-out", "check-cashed", "promotion"),
            *("paid-out", "tournament-entry", "tournament-fee", "tournament-prize"),
        }
        cash = [row for row in ledger.report("cage") if row["holding"] == "cash"]
        assert {row["cage"] for row in cash if row["decreases"]} == {"cage", "vault", "window2"}
        *_, not_in_books, _, _, unexplained = ledger.report("bank", bridge=True)
        assert not_in_books["amount"] == unexplained["amount"] == 0
        waiting = [row["day"] for row in ledger.report("bank") if row["state"] != "matched"]
        assert min(waiting) > DAYS[3]
