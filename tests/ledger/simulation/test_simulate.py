"""A simulated log books cleanly, and raises exactly what was planted in it."""

from collections import Counter
from decimal import Decimal
from random import Random

import pytest

from domain.findings import FINDING_KINDS as KINDS
from ledger import Ledger, Refused
from ledger.simulation.games import ROUNDS
from tests.ledger.simulation.helpers import Run, read_csv
from tests.model.books import books, comparable
from tests.model.log import floor_from_files
from tests.model.random_house import random_house_toml
from tests.support import EXAMPLE, ON_BOTH, SIGNED, as_json, run_cli, sign_off

HOUSE = (EXAMPLE / "house.toml").read_text()
POKER_KINDS = {"wrong-rake", "wrong-jackpot-drop"}  # the example has no poker table
HIDDEN_KINDS = {
    "full": set(),
    "cards": {"wrong-payout", "wrong-jackpot-payout"},
    "money": {"wrong-dealer-draw", "impossible-cards"},
}


@pytest.fixture
def target(tmp_path):
    """SQLite alone, but for the one test that asks for each database."""
    return str(tmp_path / "pitledger.db")


def set_up(ledger, folder, house, **options):
    (folder / "house.toml").write_text(house)
    ledger.setup(folder / "house.toml", **options)


def assert_agrees_with_the_model(run, house):
    model = books(floor_from_files(house, run.log.read_text()))
    assert model.findings() == comparable(
        {column: cell or None for column, cell in row.items()} for row in run.mistakes
    )
    for of in ("players", "tables", "jackpots"):
        expected = getattr(model, of)()
        booked = [
            {each: row[each] for each in expected[0]} for row in as_json(run.ledger.balances(of))
        ]
        assert sorted(booked, key=str) == sorted(expected, key=str)


@pytest.mark.parametrize("style", HIDDEN_KINDS)
def test_an_honest_floor_raises_nothing_and_reconciles(ledger, tmp_path, style):
    run = Run(ledger, tmp_path, hands=90, days=3, style=style)
    assert run.imported.hands == 90
    assert run.days == ["2026-01-01", "2026-01-02", "2026-01-03"]
    assert [ledger.reconcile(day).summary for day in run.days] == ["balanced"] * 3
    rows = read_csv(run.log)
    assert any(row["cards"] for row in rows) == (style != "money")
    assert any("payout" in row["action"] for row in rows) == (style != "cards")


@pytest.mark.parametrize("style", HIDDEN_KINDS)
def test_every_kind_that_a_style_shows_is_planted_and_found(ledger, tmp_path, style):
    run = Run(ledger, tmp_path, hands=500, days=4, style=style, mistakes=0.3, variances=1)
    assert run.found == run.planted
    assert {row["kind"] for row in run.mistakes} == KINDS.keys() - POKER_KINDS - HIDDEN_KINDS[style]
    assert (run.result.mistakes, run.result.variances) == (run.imported.findings, 8)
    assert_agrees_with_the_model(run, HOUSE)


@pytest.mark.parametrize(("seed", "style"), list(enumerate(HIDDEN_KINDS)))
def test_tables_play_by_their_own_rules(target, tmp_path, seed, style):
    house = random_house_toml(Random(seed), hands=0)
    with Ledger(target) as ledger:
        set_up(ledger, tmp_path, house)
        run = Run(ledger, tmp_path, hands=150, days=2, seed=seed, style=style, mistakes=0.2)
        assert run.found == run.planted
        assert_agrees_with_the_model(run, house)


@ON_BOTH
def test_a_run_goes_on_from_the_last_one_closed_or_not(new_target, tmp_path):
    with Ledger(new_target(), by="Ana") as ledger:
        ledger.setup(EXAMPLE / "house.toml")
        ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])
        for first_day in ("2026-03-03", "2026-03-05", "2026-03-07"):
            run = Run(ledger, tmp_path, hands=60, days=2, mistakes=0.1, variances=1)
            assert (run.result.first_day, run.imported.duplicates) == (first_day, 0)
            assert run.found == run.planted
            if first_day == "2026-03-05":
                for day in ledger.days(only_open=True):
                    sign_off(ledger, day["day"])


def test_a_rule_change_applies_from_its_moment(ledger, tmp_path):
    raised = HOUSE.replace("ante = 5\nopening", "ante = 25\nopening")
    set_up(ledger, tmp_path, raised, applies_from="2026-01-01 19:30")
    run = Run(ledger, tmp_path, hands=80)
    antes = [row for row in read_csv(run.log) if (row["table"], row["action"]) == ("CD1", "ante")]
    assert {row["amount"] for row in antes} == {"5.00", "25.00"}
    assert run.found == ([], [])


def test_the_floor_is_plausible(ledger, tmp_path):
    ledger.simulate(tmp_path / "log.csv", hands=2400)
    rows = read_csv(tmp_path / "log.csv")
    assert [row["time"] for row in rows] == sorted(row["time"] for row in rows)
    assert {"void", "tip", "fill", "credit", "jackpot-payout"} <= {row["action"] for row in rows}
    assert len({row["dealer"] for row in rows if row["table"] == "CD1" and row["hand"]}) > 2
    model = books(floor := floor_from_files(HOUSE, (tmp_path / "log.csv").read_text()))
    assert len(floor.days) == 3
    assert sum(entry.hand == "1" for entry in floor.entries) == 2 * 3
    assert any(floor.house.gaming_day(entry.rows[-1]) != entry.day for entry in floor.entries)
    # Everyone bought the chips that they played with, and cashed out what was left.
    assert {row["balance"] for row in model.players()} == {"0.00"}
    assert "anon" in {row["player"] for row in model.players()}
    for day in floor.days:
        assert all(0 < Decimal(row["tray"]) < 15_000 for row in model.tables(last=day))


@pytest.mark.parametrize(("start", "cut"), [("2026-03-07", "03:10"), ("2026-10-31", "02:00")])
def test_a_night_on_which_the_clocks_change(ledger, tmp_path, start, cut):
    set_up(ledger, tmp_path, HOUSE.replace("06:00", cut))
    run = Run(ledger, tmp_path, hands=240, days=2, start=start, style="money")
    assert (run.imported.notices, run.found) == ([], ([], []))
    assert ("-08:00" in run.log.read_text()) == (start == "2026-10-31")


def test_play_goes_on_from_the_last_day_played_whenever_paperwork_was_typed(ledger, tmp_path):
    Run(ledger, tmp_path, hands=40, days=2, start="2026-01-01")
    first, second = (row["player"] for row in as_json(ledger.balances("players"))[-2:])
    ledger.merge_players(first, second, **SIGNED)
    assert ledger.simulate(tmp_path / "next.csv", hands=10).first_day == "2026-01-03"


def test_a_seed_replays_its_files(ledger, tmp_path):
    def files(seed):
        paths = [tmp_path / name for name in ("log", "counts", "planted")]
        rates = {"mistakes": 0.2, "variances": 0.5}
        ledger.simulate(paths[0], hands=50, seed=seed, counts=paths[1], planted=paths[2], **rates)
        return [path.read_bytes() for path in paths]

    assert files(1) == files(1) != files(2)


def test_one_dealer_overpays_one_player(ledger, tmp_path):
    run = Run(ledger, tmp_path, hands=250, collusion=0.4)
    assert run.found == run.planted
    dealers = {(row["table"], row["hand"]): row["dealer"] for row in read_csv(run.log)}
    pairs = Counter((dealers[row["table"], row["hand"]], row["player"]) for row in run.mistakes)
    assert list(pairs) == [(run.result.colluding_dealer, run.result.colluding_player)]
    assert pairs.total() > 5
    assert all(Decimal(row["actual"]) > Decimal(row["expected"]) for row in run.mistakes)


def test_a_retired_table_is_left_out_and_odd_names_are_quoted(ledger, tmp_path):
    added = (f"[tables.'{each}']\ngame = 'dynamite'\nante = 1\n" for each in ('Pit "B", 2', "Old"))
    set_up(ledger, tmp_path, HOUSE + "".join(added))
    ledger.retire("Old", **SIGNED)
    run = Run(ledger, tmp_path, hands=20)
    assert {row["table"] for row in read_csv(run.log)} == {"", "CD1", "DY1", 'Pit "B", 2'}
    assert run.found == ([], [])


def test_a_game_with_no_simulator_is_named(ledger, tmp_path, monkeypatch):
    monkeypatch.delitem(ROUNDS, "dynamite")
    with pytest.raises(Refused, match="table DY1 plays dynamite, which has no simulator"):
        ledger.simulate(tmp_path / "log.csv", hands=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--hands 0", "--hands cannot be 0"),
        ("--days 11", "Give 1 to 10, the number of hands"),
        ("--mistakes 5", "a rate from 0 to 1"),
        ("--mistakes nan", "a rate from 0 to 1"),
        ("--variances 0.1", "Name one with --counts"),
        ("--collusion 0.1 --style money", "Use --style full"),
        ("--start 2026-03-02", "Start on 2026-03-03 or later"),
        ("--start 2199-12-31 --days 2", "would pass the year 2199"),
        ("--counts ./log.csv", "Give each file its own name"),
        ("--counts pitledger.db", "this file is a database"),
        ("--planted nowhere/list.csv", "no such file or directory"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(example, cli, tmp_path, options, message):
    ran = cli("simulate", "--hands", 10, "--output", "log.csv", *options.split())
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err
    assert not list(tmp_path.glob("*log.csv*"))


def test_the_command_says_what_it_wrote_and_books_nothing(ledger, target, tmp_path):
    before, log = ledger.position, tmp_path / "log.csv"
    ran = run_cli("--db", target, "simulate", "--hands", 9, "--output", log, "--format", "json")
    assert (ran.json["hands"], ran.json["rows"]) == (9, len(read_csv(log)))
    assert ledger.position == before
