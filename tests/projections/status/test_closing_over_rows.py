"""Closes that accept rows, that cover several days, or that nobody attends."""

import os
import subprocess
from cProfile import Profile

import pytest

from domain.calendar import add_days
from ledger import Ledger, Refused
from tests.ledger.commands.approvals.staff import by
from tests.projections.reports.casino import HOUSE, columns, count, dynamite, lost
from tests.projections.status import month as plant
from tests.projections.status.month import DAYS, TODAY, Month, at, house, listed
from tests.support import PITLEDGER, SIGNED, as_json, refused


def test_a_dealer_can_neither_resolve_nor_approve_their_own(set_up, target):
    month = Month()
    plant.finding(month, DAYS[0])
    room = month.book(set_up(house()))
    [name] = listed(room, "id")
    with refused(room, "second person"):
        room.accept(name, reason="mine")
    with refused(room, "dee dealt hand 1 at CD1"):
        room.resolve_matching(day=DAYS[0], reason="mine", approved_by="dee")
    with Ledger(target, by="DEE") as dealer, refused(room, "DEE dealt hand 1"):
        dealer.resolve(name, **SIGNED)
    assert room.accept(name, **SIGNED).summary == "Resolved 1 finding."


def test_through_gives_the_books_of_one_close_after_another(new_target, tmp_path):
    (tmp_path / "house.toml").write_text(f"{HOUSE}[controls]\njackpot_record = 1000\n")
    days, books = ["2026-03-01", "2026-03-02", "2026-03-03"], []
    for turns in (days, days[-1:]):
        with Ledger(new_target(), by="Ana") as room:
            room.setup(tmp_path / "house.toml")
            room.book([*lost(1, f"{days[0]} 20:00"), *dynamite(1, f"{days[1]} 20:00")])
            room.book(lost(1, f"{days[2]} 20:00"))
            # The jackpot is 11 short, so closing the first day restates the next one's award.
            room.book([count(days[0], "DY1", 5000, 5005, 0, jackpot=690)])
            silent = [
                row["id"] for row in room.status(last=days[-1]) if row["kind"] == "silent-table"
            ]
            room.accept(silent, **SIGNED)
            for day in turns:
                room.close_day(day, accept_variances=True, through=True, **SIGNED)
            room.verify()
            assert columns(room.balances("jackpots"), "paid") == [("691.00",)]
            books.append([as_json(room.report("journal")), as_json(room.days()), room.position])
    assert books[0] == books[1]


@pytest.mark.parametrize(
    ("at_terminal", "flags", "code"), [(True, [], 2), (True, ["--yes"], 0), (False, [], 0)]
)
def test_only_a_terminal_is_asked(set_up, target, at_terminal, flags, code):
    Month().book(set_up(house()))
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"n\n")
    closing = ["close-day", DAYS[1], "--through", "--approved-by", "Lee"]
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


def test_strict_true_still_reads_and_false_is_refused(set_up):
    room = set_up(house())
    position = room.position
    set_up(house().replace("[controls]", "[controls]\nstrict = true"))
    assert room.position == position
    with pytest.raises(Refused, match=r"strict cannot be turned off.*Delete this line"):
        set_up(house().replace("[controls]", "[controls]\nstrict = false"))


def test_accept_variances_tells_and_records_each_row_until_the_day_is_reopened(set_up):
    month = Month()
    plant.finding(month, DAYS[0])
    plant.variance(month, DAYS[0])
    month.counts[DAYS[0]][0]["drop"] = ""
    room = month.book(set_up(house()))
    short, missing, finding = before = listed(room, "id")
    closed = room.close_day(DAYS[0], accept_variances=True, **SIGNED)
    assert [line.split(",")[0] for line in closed.summary.split("\n")] == [
        f"Accepted {short}",
        f"Accepted {missing}",
        f"Closed over {finding}",
        f"Closed {DAYS[0]}. Posted -0.75 to over/short.",
    ]
    assert (str(closed.over_short), closed.closed[0].accepted) == ("-0.75", tuple(before))
    recorded = columns(room.report("exceptions"), "kind table amount approved_by")
    assert [row[1:] for row in recorded if row[0] == "acceptance"] == [
        ("CD1", amount, "Lee") for amount in ("-0.75", "0.00", "10.00")
    ]
    assert listed(room, "id") == [finding]
    room.reopen_day(DAYS[0], **SIGNED)
    assert listed(room, "id") == before


def test_one_request_and_one_approval_cover_a_close_and_any_kind_of_row(set_up, cli):
    month = Month()
    for put in (plant.finding, plant.variance, plant.worklist, plant.slip_gap):
        put(month, DAYS[1])
    plant.silent_table(month, DAYS[0])
    month.book(set_up(house()))
    for name in ("ana", "lee"):
        Ledger.keygen(name)
    staff = '[staff.Ana]\nkey = "ana.pub"\n[staff.Lee]\nkey = "lee.pub"\napproves = true\n'
    room = set_up(house() + staff, **SIGNED)
    *all_but_one, last = [f"--accept={name}" for name in listed(room, "id", last=DAYS[1])]
    closing = ("close-day", DAYS[1], "--through", "--reason", "seen", *by("ana"), *all_but_one)
    position = room.position
    assert (cli(*closing).code, room.position) == (2, position)
    assert cli(*closing, last).code == 1
    assert cli("approve", "R1", *by("lee")).code == 0
    assert (listed(room, last=DAYS[1]), room.reconcile(DAYS[1]).closed) == ([], True)
    assert cli(*closing, last).code == 0  # a retry
    room.verify()


@pytest.mark.parametrize(
    ("flags", "told"),
    [([], "automatic"), (["--approved-by", "Lee"], "automatic, on Lee's standing instruction")],
)
def test_the_nights_closes_are_nobodys_approval(set_up, cli, flags, told):
    room = Month(DAYS[-1:]).book(set_up(house()))
    assert cli("nightly", "--close", *flags).code == 0
    assert columns(room.days(), "status approved_by reason") == [("closed", None, told)]
    for line in (("reconcile", "--day", DAYS[-1]), ("show", f"close/{DAYS[-1]}")):
        shown = " ".join(cli(*line).out.split())
        assert told in shown
        assert "approved" not in shown.lower()
    assert room.close_day(DAYS[-1], approved_by="Kim").events == 0


def test_a_night_in_the_middle_of_play_neither_fails_nor_says_that_all_is_well(set_up):
    room = Month(DAYS[-1:]).book(set_up(house()))
    room.book(plant.walkover(1, at(TODAY)))
    night = room.nightly()
    assert night.exit_code == 0
    assert night.verdict == "Still to come, on a day that has not ended: 4 missing counts."


def test_closing_five_times_the_days_is_five_times_the_work(new_target, tmp_path):
    """Work is counted in calls, so that the speed of the machine does not come into it."""

    def calls_to_close(number):
        days = [add_days(TODAY, back - number) for back in range(number)]
        with Ledger(new_target(), by="Ana") as ledger:
            ledger.setup(tmp_path / "house.toml")
            Month(days).book(ledger)
            with Profile() as profile:
                ledger.close_day(days[-1], through=True, approved_by="Lee")
        return sum(each.callcount for each in profile.getstats())

    (tmp_path / "house.toml").write_text(house())
    calls_to_close(2)  # loads the modules
    assert calls_to_close(60) < 5.5 * calls_to_close(12)
