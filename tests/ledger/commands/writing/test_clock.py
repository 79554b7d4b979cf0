"""A machine whose clock is far from the log's."""

from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from ledger import Ledger, Unavailable
from ledger.commands.writing import clock
from tests.ledger.commands.approvals.staff import both_sign, hire
from tests.support import EXAMPLE, ON_BOTH, SIGNED, as_json, hand, refused, run_cli, slip


@pytest.fixture
def set_clock(monkeypatch):
    def set_to(text):
        moment = datetime.fromisoformat(text).replace(tzinfo=UTC)
        monkeypatch.setattr(clock, "read_clock", lambda: moment)

    set_to("2026-03-05 12:00")
    return set_to


@pytest.fixture
def notices():
    return []


@pytest.fixture
def casino(set_clock, target, notices):
    with Ledger(target, by="Ana", notify=notices.append) as ledger:
        ledger.setup(EXAMPLE / "house.toml")
        ledger.import_files(EXAMPLE / "play.csv")
        yield ledger


def buy_in(ledger, ref, amount=10):
    ledger.book([slip("2026-03-04 20:00", "buy-in", amount, "CD1", "Zed", ref)])


@contextmanager
def stopped(ledger, cause):
    before = ledger.position
    with pytest.raises(Unavailable, match=cause):
        yield
    assert ledger.position == before


def bought(ledger, as_of):
    rows = ledger.balances("players", as_of=as_of)
    return sum(row["buy_ins"] for row in rows if row["player"] == "Zed")


@pytest.mark.parametrize("wrong", ["2027-03-05", "2026-03-04 11:00"])
def test_a_far_clock_stamps_nothing(casino, set_clock, wrong):
    set_clock(wrong)
    with stopped(casino, f"clock says {wrong}"):
        buy_in(casino, "Z1")
    with stopped(casino, "accept_clock"):
        casino.adjust("cage", "jackpot:DY1", 100, ref="seed", **SIGNED)
    assert casino.import_files(EXAMPLE / "play.csv").events == 0
    assert casino.rebuild() == casino.verify().position


def test_a_far_clock_is_not_blamed_on_good_rows(casino, set_clock, tmp_path):
    set_clock("2062-03-05")
    rejects = tmp_path / "rejects.csv"
    with pytest.raises(Unavailable) as raised:
        casino.import_files(EXAMPLE / "counts.csv", rejects=rejects)
    assert [problem.line for problem in raised.value.problems] == [None]
    assert not rejects.exists()


def test_a_clock_that_is_hours_behind_backdates_nothing(casino, set_clock, notices):
    set_clock("2026-03-04 13:00")
    casino.adjust("cage", "jackpot:DY1", 100, ref="seed", **SIGNED)
    [seed] = casino.entries(kind="adjustment")
    assert seed["time"] == "2026-03-05T04:00:00-08:00"
    assert ["check the clock" in notice for notice in notices] == [True]


def test_a_far_clock_can_be_vouched_for_but_not_from_before_any_play(casino, set_clock):
    assert casino.accept_clock(**SIGNED).events == 0
    set_clock("1999-01-01")
    with refused(casino, "before the ledger's first hand"):
        casino.accept_clock(**SIGNED)
    set_clock("2040-01-01")
    with refused(casino, "approv"):
        casino.accept_clock(reason="reopened")
    assert [casino.accept_clock(**SIGNED).events for _ in range(2)] == [2, 0]
    buy_in(casino, "Z1")
    assert (bought(casino, "2039-12-01"), bought(casino, "2040-01-02")) == (0, 10)


@ON_BOTH
def test_a_ledger_stamped_in_the_future_has_a_way_on(casino, set_clock, target, tmp_path):
    buy_in(casino, "Z1", 1)
    set_clock("2032-03-05")
    casino.accept_clock(reason="vouched for in error", approved_by="Lee")
    for ref in "ABCDEFG":
        buy_in(casino, ref, 10)
    casino.adjust("cage", "tray:CD1", 5, ref="misdated", **SIGNED)
    hurt = casino.verify()
    set_clock("2026-03-06 12:00")
    with stopped(casino, "accept_clock"):
        buy_in(casino, "Z2", 100)
    ran = run_cli("--db", target, "accept-clock", "--reason", "was 2032", "--approved-by", "Lee")
    assert (ran.code, "report exceptions --from 2032-03-04" in ran.out + ran.err) == (0, True), ran
    set_clock("2026-03-08 12:00")
    buy_in(casino, "Z2", 100)

    moments = ("2026-03-05 12:00", "2026-03-06 12:00", "2026-03-09", "now", hurt.position)
    assert [bought(casino, moment) for moment in moments] == [1, 71, 171, 171, 71]
    root = casino.verify().root
    assert casino.verify(since=(hurt.position, hurt.root)).root == root
    shown, _ = (row for row in as_json(casino.report("exceptions")) if row["kind"] == "clock")
    assert shown["detail"] == "went from 2032-03-05T00:00Z to 2026-03-06T12:00Z: was 2032"
    casino.archive(tmp_path / "log.gz")
    with Ledger(tmp_path / "restored.db") as restored:
        assert restored.restore(tmp_path / "log.gz").root == root


@pytest.mark.parametrize("right", ["2026-02-01 20:00", "2040-02-01 20:00"])
def test_with_staff_it_takes_two_keys(set_clock, cli, right):
    hire(cli)
    set_clock(right)
    both_sign(cli, "accept-clock", "--reason", "checked against the wall")
    assert cli("import", EXAMPLE / "counts.csv").code in (0, 1)
    [shown] = (
        row
        for row in cli("report", "exceptions", "--format", "json").json
        if row["kind"] == "clock"
    )
    assert shown["detail"].startswith(f"went from 2026-03-05T12:00Z to {right[:10]}")
    assert cli("verify").code == 0


def fee_charged(ledger, number, began):
    """The fee that the rules then in force ask, where a hand paid 0.10."""
    script = "ante P1 5; fee P1 0.10; ante P2 5; fee P2 0.10; fold P2; end"
    ledger.book(hand("CD1", number, began, script))
    return {row["expected"] for row in as_json(ledger.findings(hand=number, kind="wrong-fee"))}


@pytest.fixture
def dearer(tmp_path):
    path = tmp_path / "dearer.toml"
    path.write_text(
        (EXAMPLE / "house.toml").read_text().replace("[tables.CD1]", "[tables.CD1]\nfee = 2")
    )
    return path


@pytest.mark.parametrize("mistyped", ["2062-03-06", "2027-03-01"])
def test_setup_without_from_mends_a_mistyped_year(casino, dearer, mistyped):
    assert "far ahead" in casino.setup(dearer, applies_from=f"{mistyped} 06:00").summary
    assert fee_charged(casino, 101, "2026-03-04 20:00") == {"0.50"}
    assert f"replaces the change dated {mistyped}" in casino.setup(dearer).summary
    assert fee_charged(casino, 102, "2026-03-05 20:00") == {"2.00"}
    assert casino.setup(dearer).summary == "Nothing has changed."


def test_setup_without_from_keeps_a_planned_date_and_says_so(casino, dearer):
    casino.setup(dearer, applies_from="2026-04-01 06:00")
    again = casino.setup(dearer)
    assert (again.events, "Not in force until 2026-04-01" in again.summary) == (0, True)
    assert fee_charged(casino, 101, "2026-03-05 20:00") == {"0.50"}
