"""Whether everyday commands slow down as closed history grows. All times are processor times."""

import shutil
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.measure import Bench, Cost, Jobs, compare, pitledger
from benchmarks.room import Room, answer, change_house, days_to, newcomer, pretend_reported
from ledger import Ledger

_DAYS_A_YEAR = 365
_DAYS_CLOSED_AT_ONCE = 90
_DB = "ledger.db"
_SIGNED = ("--by", "Ana", "--approved-by", "Lee")


def ten_years(bench: Bench) -> None:
    yesterday = datetime.now(UTC).date() - timedelta(1)
    year = max(bench.scaled(_DAYS_A_YEAR), 75)  # so that a whole month has closed
    columns = {}
    for length in (year, 10 * year):
        days = days_to(yesterday, length)
        kept = _kept(bench, f"room-{length}-to-{yesterday}", partial(_trade, days))
        columns[f"{length:,} days"] = _everyday_jobs(kept, bench.folder / str(length), yesterday)
    compare("A room with every feature in use, in CPU seconds", bench.rounds, columns)

    columns = {}
    for length in (bench.scaled(_DAYS_CLOSED_AT_ONCE) * times for times in (1, 10)):
        days = days_to(yesterday, length)
        kept = _kept(bench, f"open-room-{length}-to-{yesterday}", partial(_leave_open, days))
        close = partial(_run, "close-day", yesterday, "--through", "--yes", *_SIGNED)
        columns[f"{length:,} days"] = {"`close-day --through`": partial(_on_copy, close, kept)}
    compare("Closing many days at once, in CPU seconds. A ratio of 10 is linear", 1, columns)


def _kept(bench: Bench, name: str, fill: Callable[[Room], None]) -> Path:
    """A room's folder, unless an earlier run has left it."""
    folder, unfinished = bench.keep / name, bench.keep / f"{name}.unfinished"
    if not folder.exists():
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        with Ledger(unfinished / _DB, by="Ana") as ledger:
            fill(Room(ledger, unfinished))
        unfinished.rename(folder)
    pitledger(folder / _DB, "setup", folder / "house.toml")  # this brings its layout up to date
    return folder


def _trade(days: Sequence[date], room: Room) -> None:
    """Every day is closed and reported but the last, whose files wait in the inbox."""
    room.trade(days[:-1])
    pretend_reported(room.ledger, room.folder / "reports", days[:-1])
    room.ledger.nightly(reports=room.folder / "reports")
    (room.folder / "inbox").mkdir()
    room.write_sheets(days[-1:], room.folder / "inbox")


def _leave_open(days: Sequence[date], room: Room) -> None:
    room.book(days)
    answer(room.ledger, days[-1])


def _everyday_jobs(waiting: Path, folder: Path, day: date) -> Jobs:
    booked = shutil.copytree(waiting, folder / "booked")
    _run("import", *(booked / "inbox").iterdir(), folder=booked)
    closed = shutil.copytree(waiting, folder / "closed")
    _night(closed)
    last_month = day.replace(day=1) - timedelta(1)
    merged = shutil.copytree(closed, folder / "merged")
    _merge_newcomer(merged, last_month)
    changed = shutil.copytree(booked, folder / "changed")
    with Ledger(changed / _DB, by="Ana") as ledger:
        change_house(ledger, changed, "[credit]", "[credit]\nZed = 70")
    month = "--month", f"{last_month:%Y-%m}"
    page = "report", "html", *month, "--output", folder / "page.html"
    return {
        "`status`": partial(_run, "status", folder=booked),
        "`status` after a new credit limit": partial(_run, "status", folder=changed),
        "`reconcile`": partial(_run, "reconcile", "--day", day, folder=booked),
        "`close-day`": partial(_on_copy, partial(_run, "close-day", day, *_SIGNED), booked),
        "`nightly`, one new day": partial(_on_copy, _night, waiting),
        "`nightly`, idle": partial(_night, closed),
        "`nightly` after a merge": partial(_on_copy, _night, merged),
        "`report html --month`": partial(_run, *page, folder=booked),
        "`report cage --month`": partial(_run, "report", "cage", *month, folder=booked),
        "`report cage`": partial(_run, "report", "cage", folder=booked),
        "`report markers`": partial(_run, "report", "markers", folder=booked),
        "`report bank --month`": partial(_run, "report", "bank", *month, folder=booked),
    }


def _merge_newcomer(folder: Path, month: date) -> None:
    """Under a new name, so that the person has one visit and only that day need be drawn again."""
    month -= timedelta(month.day if month.month % 3 == 0 else 0)  # the room has merged that one
    with Ledger(folder / _DB, by="Ana") as ledger:
        ledger.merge_players(newcomer(month), "Nia", reason="ID", approved_by="Lee", is_new=True)


def _run(*arguments: object, folder: Path) -> Cost:
    return Cost(pitledger(folder / _DB, *arguments).cpu_seconds)


def _night(folder: Path) -> Cost:
    places = "--inbox", folder / "inbox", "--reports", folder / "reports"
    return _run("nightly", *places, "--close", "--settle", 0, folder=folder)


def _on_copy(job: Callable[..., Cost], folder: Path) -> Cost:
    copy = shutil.copytree(folder, folder.with_name("copy"))
    try:
        return job(folder=copy)
    finally:
        shutil.rmtree(copy)
