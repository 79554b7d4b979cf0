"""Strict controls, and closing more than one finished day."""

import os
import subprocess

import pytest

from ledger import Ledger
from tests.ledger.status import month as plant
from tests.ledger.status.month import DAYS, TODAY, Month, at, house, listed
from tests.projections.reports.casino import HOUSE, count, dynamite, lost
from tests.support import PITLEDGER, SIGNED, as_json, refused


def test_the_template_is_strict(tmp_path):
    Ledger.template(tmp_path)
    with Ledger(tmp_path / "new.db", by="Ana") as ledger:
        ledger.setup(tmp_path / "house.toml")
        with refused(ledger, "needs an approver"):
            ledger.resolve_matching(day=DAYS[0], reason="none")


def test_a_dealer_can_neither_resolve_nor_approve_their_own(set_up, target):
    month = Month()
    plant.finding(month, DAYS[0])
    room = month.book(set_up(house()))
    [name] = listed(room, "id")
    with refused(room, "needs an approver"):
        room.accept(name, reason="mine")
    with refused(room, "dee dealt hand 1 at CD1"):
        room.resolve_matching(day=DAYS[0], reason="mine", approved_by="dee")
    with Ledger(target, by="DEE") as dealer, refused(room, "DEE dealt hand 1"):
        dealer.resolve(name, **SIGNED)
    assert room.accept(name, **SIGNED).summary == "Resolved 1 finding."


def test_only_finished_days_close_and_one_at_a_time(set_up):
    month = Month()
    del month.counts[DAYS[1]], month.play[DAYS[1]]
    room = month.book(set_up(house()))
    room.accept(listed(room, "id"), **SIGNED)
    room.close_day(DAYS[0], approved_by="Lee")
    with refused(room, f"would close every day from {DAYS[1]}"):
        room.close_day(DAYS[2], approved_by="Lee")
    with refused(room, f"{TODAY} has not ended"):
        room.close_day(TODAY, approved_by="Lee", through=True)
    closed = room.close_day(DAYS[3], approved_by="Lee", through=True)
    assert closed.summary == f"Closed {DAYS[2]}.\nClosed {DAYS[3]}."


def test_accept_variances_does_not_answer_for_a_silent_table(set_up):
    month = Month()
    plant.silent_table(month, DAYS[0])
    room = month.book(set_up(house()))
    with refused(room, "1 silent table"):
        room.close_day(DAYS[0], accept_variances=True, **SIGNED)


def test_through_gives_the_books_of_one_close_after_another(new_target, tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE)
    days, books = ["2026-03-01", "2026-03-02", "2026-03-03"], []
    for turns in (days, days[-1:]):
        with Ledger(new_target(), by="Ana") as room:
            room.setup(tmp_path / "house.toml")
            room.book([*lost(1, f"{days[0]} 20:00"), *dynamite(1, f"{days[1]} 20:00")])
            room.book(lost(1, f"{days[2]} 20:00"))
            # The jackpot is 11 short, so closing the first day restates the next one's award.
            room.book([count(days[0], "DY1", 5000, 5005, 0, jackpot=690)])
            for day in turns:
                room.close_day(day, accept_variances=True, through=True, **SIGNED)
            room.verify()
            assert as_json(room.report("jackpot-payouts"))[0]["amount"] == "691.00"
            books.append([as_json(room.report("journal")), as_json(room.days()), room.position])
    assert books[0] == books[1]


@pytest.mark.parametrize(
    ("day", "doubt"),
    [
        (DAYS[1], None),
        (DAYS[3], f"This closes 3 days, {DAYS[1]} to {DAYS[3]}."),
        (TODAY, f"This closes 6 days, {DAYS[1]} to {TODAY}. {TODAY} has not ended."),
    ],
)
def test_what_a_close_asks_first(set_up, day, doubt):
    room, asked = set_up(house(strict=False)), []
    room.close_day(DAYS[0], approved_by="Lee")
    room.close_day(day, approved_by="Lee", confirm=lambda text: asked.append(text) or True)
    assert asked == [doubt] * bool(doubt)


@pytest.mark.parametrize("new_target", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("at_terminal", "flags", "code"), [(True, [], 2), (True, ["--yes"], 0), (False, [], 0)]
)
def test_only_a_terminal_is_asked(set_up, target, at_terminal, flags, code):
    set_up(house(strict=False)).book(plant.walkover(1, at(TODAY)))
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"n\n")
    closing = ["close-day", TODAY, "--approved-by", "Lee", "--accept-variances", "--reason", "x"]
    ran = subprocess.run(
        [*PITLEDGER, "--db", target, *closing, *flags],
        stdin=terminal if at_terminal else subprocess.DEVNULL,
        stderr=terminal,
        stdout=subprocess.PIPE,
        timeout=60,
        check=False,
    )
    os.close(keyboard)
    os.close(terminal)
    assert (ran.returncode, b"Closed" in ran.stdout) == (code, code == 0)
