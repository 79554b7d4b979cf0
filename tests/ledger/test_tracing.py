"""trace, sample, show, and the events and receipt of any entry."""

import csv
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256

import pytest

from ledger import Damaged, Ledger
from tests.ledger.audit.history import book_everything
from tests.ledger.histories import histories
from tests.model.cage import HOUSE, Room
from tests.support import EXAMPLE, ON_BOTH, SIGNED, as_json, run_sql, sign_off, slip

DAY = "2026-03-01"


@pytest.fixture
def everything(target, tmp_path):
    with Ledger(target, by="Ana") as ledger:
        book_everything(ledger, tmp_path)
        yield ledger


@pytest.mark.parametrize(("kind", "seed"), histories(100))
def test_every_account_s_trace_adds_up_to_the_trial_balance(target, tmp_path, kind, seed):
    history = kind(target, tmp_path, seed)
    with history.run() as ledger:
        moment = history.rng.randrange(ledger.position // 2, ledger.position)
        for scope in ({}, {"day": history.rng.choice(history.days), "as_of": moment}):
            for row in ledger.report("trial-balance", **scope):
                traced = ledger.trace(row["account"], **scope)
                assert sum(booking["amount"] for booking in traced) == row["change"], row


def test_a_trace_allows_for_a_cage_that_opens_later(set_up):
    room = Room(1, 3)
    ledger = set_up(HOUSE)
    ledger.book([row for row in room.slips if row["action"] == "fill" or row["action"] == "tip"])
    ledger.book([slip(f"{DAY} 20:00", "fill", 500, "BJ1")])
    set_up(room.house(opens_on=room.days[1]), **SIGNED)
    for row in ledger.report("trial-balance"):
        assert ledger.trace(row["account"]).totals["amount"] == row["change"], row
    assert "cage-opening" in {row["act"] for row in ledger.trace("Assets:Cage")}


@ON_BOTH
def test_a_trace_leads_to_the_line_in_the_file(example, cli):
    lines = list(csv.reader((EXAMPLE / "play.csv").read_text().splitlines()))
    logged = sum(Decimal(line[5]) for line in lines if line[3] == "buy-in")
    traced = cli("trace", "assets:dropbox", "--format", "json").json
    assert sum(Decimal(row["amount"]) for row in traced) == logged
    for row in traced:
        _, _, _, action, _, amount, *_ = lines[row["line"] - 1]
        assert (row["file"], row["by"], action) == ("play.csv", "Ana", "buy-in")
        assert Decimal(row["amount"]) == Decimal(amount)
    example.reverse(traced[0]["entry"], **SIGNED)
    undone = as_json(example.trace("Assets:DropBox"))[-1]
    assert (undone["act"], undone["line"]) == ("reversed", traced[0]["line"])
    assert undone["amount"] == f"-{traced[0]['amount']}"
    assert "there is no account 'Revenue:Wim'" in cli("trace", "Revenue:Wim").err


def test_a_counted_win_leads_to_its_count(set_up):
    table = '[tables.BJ1]\ngame = "blackjack"\nlog = "none"\nopening_tray = 10000\n'
    room = set_up(f'[casino]\ntimezone = "UTC"\n{table}')
    room.book([{"day": DAY, "table": "BJ1", "closer": 9000, "drop": 1700}], source="sheet")
    [row] = room.trace("Revenue:Win")
    assert (row["amount"], row["file"], row["line"]) == (-700, "sheet", 1)
    assert room.show(row["entry"]).chapters[0].remarks == (
        "Takings posted: drop=1700.00; win=700.00; fees=0.00; jackpot=0.00",
    )
    room.close_day(DAY, accept_variances=True, reason="no opener", approved_by="Lee")
    fill = {"time": f"{DAY} 12:00", "table": "BJ1", "hand": "", "action": "fill", "amount": 100}
    room.book([fill], source="late")
    assert [(row["amount"], row["file"]) for row in room.trace("Revenue:Win")][1:] == [
        (100, "late")
    ]


def test_a_win_that_was_worked_out_twice_says_which_row_is_the_change(set_up):
    table = '[tables.BJ1]\ngame = "blackjack"\nlog = "none"\nopening_tray = 10000\n'
    room = set_up(f'[casino]\ntimezone = "UTC"\n{table}')
    room.book([{"day": DAY, "table": "BJ1", "opener": 10000, "closer": 9000, "drop": 1700}])
    room.book([{"time": f"{DAY} 12:00", "table": "BJ1", "action": "fill", "amount": 100}])
    first, change = room.trace("Revenue:Win")
    assert (first["amount"], change["amount"]) == (-700, 100)
    assert first["detail"].startswith("A later row")
    assert change["detail"].startswith("This row is only the change")
    assert "= win 600.00" in change["detail"]


@ON_BOTH
def test_the_win_of_a_late_count_leads_to_that_count(set_up):
    table = '[tables.BJ1]\ngame = "blackjack"\nlog = "none"\nopening_tray = 10000\n'
    room = set_up(f'[casino]\ntimezone = "UTC"\n{table}')
    sign_off(room, DAY)
    room.book([{"day": DAY, "table": "BJ1", "closer": 9000, "drop": 1700}], source="late sheet")
    [row] = room.trace("Revenue:Win")
    assert (row["amount"], row["file"], row["line"]) == (-700, "late sheet", 1)


def test_a_trace_that_misses_the_stored_figure_is_damage(example, target):
    run_sql(target, "UPDATE account_totals SET cents = cents + 1 WHERE flow = 'fee'")
    with pytest.raises(Damaged, match="the bookings behind Revenue:Fees add up to"):
        example.trace("Revenue:Fees")


def digest(seed, entry):
    return int(sha256(f"{seed}:{entry}".encode()).hexdigest(), 16)


@ON_BOTH
def test_a_sample_is_the_documented_one(everything, cli):
    standing = [row["entry"] for row in everything.entries(day=DAY) if row["status"] != "reversed"]
    drawn = cli("sample", "--size", 5, "--seed", "x", "--day", DAY, "--format", "json").json
    assert [row["entry"] for row in drawn] == sorted(standing, key=lambda e: digest("x", e))[:5]
    assert {row["population"] for row in drawn} == {len(standing)}
    assert len(everything.sample(1000, 1, day=DAY)) == len(standing)
    assert cli("sample", "--size", 0, "--seed", 1).code == 2


def test_a_sample_by_amount_favours_large_entries(ledger):
    cents = {f"fill/{ref}": ref**3 * 100 for ref in range(1, 41)}
    ledger.book([slip(f"{DAY} 20:00", "fill", ref**3, "DY1", ref=ref) for ref in range(1, 41)])
    drawn = ledger.sample(8, 7, kind="fill", by_amount=True)
    due = sorted(cents, key=lambda entry: Fraction(digest(7, entry), cents[entry]))[:8]
    assert [row["entry"] for row in drawn] == due
    assert drawn.rows[0]["population_amount"] * 100 == sum(cents.values())


def test_a_hand_is_sampled_by_what_was_wagered(example):
    drawn = example.sample(99, 1, kind="hand", by_amount=True)
    live = {row["entry"] for row in example.entries(kind="hand") if row["status"] == "live"}
    wagered = sum(row["amount"] for row in drawn if row["entry"] in live)
    assert wagered == example.balances("players").totals["wagered"]


def test_every_entry_has_a_story_its_events_and_a_receipt(everything, cli):
    cli("keygen", "k")
    events = list(everything.events())
    for entry in {row["entry"].partition("/")[0]: row["entry"] for row in events}.values():
        own = [row for row in events if row["entry"] == entry]
        assert list(everything.events(entry=entry.upper())) == own
        assert f" at position {own[0]['position']}" in cli("show", entry).out
        assert (
            cli(
                "receipt", "--entry", entry, "--everyone", "--key", "k.key", "--output", "r.json"
            ).code
            == 0
        )
        proved = Ledger.check_receipt("r.json", "k.pub")
        assert (proved.story, proved.events) == (everything.show(entry), len(own))
    told = " ".join(cli("show", f"count/dy1/{DAY}").out.split())
    assert "From counts.csv, line 3" in told
    assert "Table counted: " in told
    assert cli("show", f"hand/DY1/{DAY}/04").out == cli("hand", "DY1", 4, "--day", DAY).out
    assert "there is no entry fill/none" in cli("show", "fill/none").err
    assert cli("receipt", "DY1", "--key", "k.key", "--output", "r.json").code == 2


def test_a_count_that_is_booked_again_is_live(example):
    entry = f"count/dy1/{DAY}"
    example.reverse(entry, **SIGNED)
    assert example.show(entry).status == "reversed"
    example.book([{"day": DAY, "table": "DY1", "closer": "1"}])
    story = example.show(entry)
    assert (story.status, story.chapters[-1].act) == ("live", "rebooked")


@ON_BOTH
def test_events_after_any_position(example):
    for filters in ({}, {"table": "DY1"}):
        events = list(example.events(**filters))
        for after in (0, 1, 152, 153, 160, 211, 212, 10**30):
            later = [row for row in events if row["position"] > after]
            assert list(example.events(after=after, **filters)) == later
