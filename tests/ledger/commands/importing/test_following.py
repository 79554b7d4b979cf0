"""import --follow."""

import csv
import signal

import pytest

from ledger import Ledger, Refused, Unavailable
from tests.faults.victim import Blow, Victim
from tests.ledger.commands.floors import assert_books_match, open_floor
from tests.ledger.log.processes import (
    HOUSE,
    PLAY,
    assert_holds_the_example,
    finish,
    hands_booked,
    started,
    wait_until,
)
from tests.model.books import books
from tests.model.floor import deal_floor
from tests.support import ON_BOTH, SIGNED, run_cli, run_sql

pytestmark = pytest.mark.usefixtures("quick_polls")

HEADER = "time,table,hand,action,player,amount\n"


def folded_hand(number, table="DY1", ante=5, day="2026-03-01"):
    steps = (f"ante,P1,{ante}", "jackpot-bet,P1,1", "fold,P1,", "end,,")
    return "".join(
        f"{day} 20:{number:02}:0{n},{table},{number},{each}\n" for n, each in enumerate(steps)
    )


def follow_through(ledger, path, *steps, **options):
    """Follow a file. Each time the feed has been idle a while, do the next step; then stop."""
    waiting, polls = list(steps), 0

    def stop():
        nonlocal polls
        polls += 1
        if polls % 8 == 0:
            if not waiting:
                return True
            waiting.pop(0)()
        return False

    path.touch()
    return ledger.follow(path, stop=stop, **options)


def appending(path, text):
    def append():
        with path.open("a") as stream:
            stream.write(text)

    return append


@ON_BOTH
def test_a_hand_is_committed_as_it_ends_and_the_lock_is_free_meanwhile(ledger, target, tmp_path):
    feed, seen = tmp_path / "feed.csv", []
    with Ledger(target, wait=0) as other:

        def look():
            other.rebuild()
            seen.append(hands_booked(other))

        second = folded_hand(2)
        parts = (HEADER + folded_hand(1), second[:-4], second[-4:])
        result = follow_through(
            ledger, feed, *(s for each in parts for s in (appending(feed, each), look))
        )
    assert (seen, result.hands, result.rejected) == ([1, 1, 2], 2, 0)


def test_a_killed_feed_catches_up_in_few_commits_with_nothing_lost_or_doubled(target, tmp_path):
    floor, feed = deal_floor(3, 150), tmp_path / "feed.csv"
    feed.write_text(floor.csv_text())
    with open_floor(target, floor, tmp_path) as ledger:
        arguments = ("--db", target, "import", "--follow", "-", "--format", "json")
        with started(*arguments) as first:
            first.stdin.write(floor.csv_text()[:30_000])
            first.stdin.flush()
            wait_until(lambda: hands_booked(ledger))
        before = run_sql(target, "SELECT COUNT(DISTINCT recorded_at) FROM bookings")[0][0]
        with feed.open() as stdin, started(*arguments, stdin=stdin) as second:
            ran = finish(second)
        assert (ran.code, ran.json["duplicates"] > 0) == (0, True)
        assert_books_match(ledger, books(floor))
    assert run_sql(target, "SELECT COUNT(DISTINCT recorded_at) FROM bookings")[0][0] < before + 10


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_feed_with_its_summary(tmp_path, stop):
    target = tmp_path / "pitledger.db"
    with Ledger(target) as ledger:
        ledger.setup(HOUSE)
        with started("--db", target, "import", "--follow", PLAY) as feed:
            wait_until(lambda: hands_booked(ledger) == 9)
            feed.send_signal(stop)
            ran = finish(feed)
    assert (ran.code, ran.err) == (0, "")
    assert ran.out.startswith("Booked 10 hands, 7 slips")
    assert_holds_the_example(target)


def test_bad_hands_are_set_aside_once_however_often_the_feed_restarts(tmp_path):
    target, rejects = tmp_path / "pitledger.db", tmp_path / "rejects.csv"
    run_cli("--db", target, "setup", HOUSE)
    text = HEADER + folded_hand(1, ante="five") + folded_hand(2) + folded_hand(2, ante=10)
    for _ in range(2):
        with started("--db", target, "import", "--follow", "-", "--rejects", rejects) as feed:
            ran = finish(feed, text)
        assert ran.code == 1
        assert "stdin, line 2: " in ran.err
        assert "with other content" in ran.err
        assert "Set 2 entries aside" in ran.out
        with rejects.open() as rows:
            assert [row["hand"] for row in csv.DictReader(rows)] == ["1"] * 4 + ["2"] * 4
    with Ledger(target) as ledger:
        assert hands_booked(ledger) == 1


def test_new_rules_and_new_tables_are_picked_up(ledger, target, tmp_path):
    feed, house = tmp_path / "feed.csv", tmp_path / "house.toml"
    added = '\n[tables.DY2]\ngame = "dynamite"\nante = 5\n'
    house.write_text(HOUSE.read_text().replace("max_ante = 100", "max_ante = 20") + added)
    with Ledger(target) as owner:
        result = follow_through(
            *(ledger, feed, appending(feed, HEADER + folded_hand(1, ante=50))),
            lambda: owner.setup(house, applies_from="2026-03-01 20:02"),
            appending(feed, folded_hand(2, ante=50) + folded_hand(3, table="DY2")),
        )
    assert (result.hands, result.rejected) == (3, 0)
    assert [(row["table"], row["hand"]) for row in ledger.findings()] == [("DY1", "2")]


def test_a_restart_does_not_bring_back_a_reversed_hand(sqlite_ledger, tmp_path):
    feed = tmp_path / "feed.csv"
    feed.write_text(HEADER + folded_hand(1))
    follow_through(sqlite_ledger, feed)
    sqlite_ledger.reverse_hand("DY1", 1, "2026-03-01", **SIGNED)
    assert (follow_through(sqlite_ledger, feed).duplicates, hands_booked(sqlite_ledger)) == (1, 0)


def test_a_feed_stops_if_the_casinos_clock_changes_under_it(sqlite_ledger, tmp_path):
    feed, house = tmp_path / "feed.csv", tmp_path / "house.toml"
    house.write_text(HOUSE.read_text().replace("06:00", "21:00"))
    steps = (lambda: sqlite_ledger.setup(house), appending(feed, HEADER + folded_hand(1)))
    with pytest.raises(Refused, match="Start the feed again"):
        follow_through(sqlite_ledger, feed, *steps)
    assert hands_booked(sqlite_ledger) == 0


def test_a_feed_that_cannot_book_says_from_which_line(ledger, target, tmp_path):
    feed, rivals = tmp_path / "feed.csv", []

    def take_the_lock():
        rivals.append(Victim("--db", target, "rebuild", blow=Blow("pause")))
        rivals[0].wait_for_pause()

    steps = (
        appending(feed, HEADER + folded_hand(1)),
        take_the_lock,
        appending(feed, folded_hand(2)),
    )
    with Ledger(target, wait=0) as hasty, pytest.raises(Unavailable, match=r"feed\.csv, line 6: "):
        follow_through(hasty, feed, *steps)
    with rivals[0] as rival:
        assert (rival.finish().code, hands_booked(ledger)) == (0, 1)


@pytest.mark.parametrize("extra", [["--dry-run"], ["--rebook"], ["--sheet", "A"], ["other.csv"]])
def test_options_that_make_no_sense_for_a_feed_are_refused(tmp_path, extra):
    ran = run_cli("--db", tmp_path / "pitledger.db", "import", "--follow", PLAY, *extra)
    assert (ran.code, ran.err.startswith("error: --follow ")) == (2, True)
