"""The desk's everyday pages beside the same commands, and ten people at it at once."""

import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from html import unescape
from http.client import HTTPException
from pathlib import Path
from statistics import median
from time import perf_counter
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.floor import booked
from benchmarks.growth import DAYS_FOR_TEN_MILLION_EVENTS, day_at
from benchmarks.measure import PITLEDGER, Bench, Cost, Jobs, compare, pitledger, print_table
from ledger import Ledger

_PEOPLE = 10
_MOST_SECONDS_A_PAGE = 120
Pages = Mapping[str, tuple[str, list[str]]]  # each one's address, and the commands that it replaces


class _Person:
    """A browser of its own, which goes straight to the desk and through no proxy."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.read(address.replace("/?", "/files?"))

    def read(self, path: str, form: Mapping[str, str] | None = None) -> str:
        body = urlencode(form).encode() if form else None
        with self._opener.open(urljoin(self._address, path), body, _MOST_SECONDS_A_PAGE) as answer:
            return str(answer.read().decode())

    def time(self, path: str) -> Cost:
        started = perf_counter()
        self.read(path)
        return Cost(perf_counter() - started)

    def book_a_fill(self, day: str, ref: str) -> None:
        path = "/slips?action=fill"
        hidden = re.findall(r'name="(form_token|once)" value="(.*?)"', self.read(path))
        slip = {"time": f"{day}T12:00", "table": "CD1", "amount": "100", "ref": ref, "by": "bench"}
        if "Booked 1 slip" not in self.read(path, {n: unescape(v) for n, v in hidden} | slip):
            raise OSError(f"the fill {ref} was not booked")


def desk(bench: Bench) -> None:
    db = bench.folder / "desk.db"  # a copy, since the ten people book slips
    shutil.copy(booked(bench, bench.scaled(DAYS_FOR_TEN_MILLION_EVENTS)), db)
    with Ledger(db) as ledger:
        events, day, last_day = ledger.position, day_at(ledger, 1 / 2), ledger.outline().last_day
        pages = _everyday_pages(ledger, day)
    with _served(db) as address:
        person = _Person(address)
        for path, _ in pages.values():  # a desk that has been open a while has loaded its parts
            person.read(path)
        commands: Jobs = {name: partial(_all_of, db, lines) for name, (_, lines) in pages.items()}
        served: Jobs = {name: partial(person.time, path) for name, (path, _) in pages.items()}
        columns = {"Seconds, commands": commands, "Seconds, page": served}
        compare(f"The desk, on {events:,} events", bench.rounds, columns)
        _ten_at_once(address, pages, last_day or day, bench.rounds)


def _everyday_pages(ledger: Ledger, day: str) -> Pages:
    player = max(ledger.balances("players", day=day), key=lambda row: str(row["hands"]).zfill(9))
    name, month, open_days = player["player"], day[:7], ledger.outline().open_days
    on_day, of_a_table = f"--day {day}", ("report master", "reconcile", "findings", "entries")
    return {
        "Today": ("/", [f"status --to {open_days[-1]}", f"reconcile --day {open_days[0]}"]),
        "A day": (f"/day/{day}", [f"status {on_day}", f"reconcile {on_day}"]),
        "Counts": (f"/counts?day={day}", [f"reconcile {on_day}"]),
        "Approvals": ("/approvals", ["requests"]),
        "Master, a month": (f"/reports/master?month={month}", [f"report master --month {month}"]),
        "Revenue, a month": (
            f"/reports/revenue?month={month}",
            [f"report revenue --month {month}"],
        ),
        "Players' balances": ("/reports/balances?days=all", ["balances players"]),
        "A day's entries": (f"/reports/entries?day={day}", [f"entries {on_day}"]),
        "A table's day": (
            f"/place?name=DY1&day={day}",
            [
                f"report trial-balance {on_day}",
                *(f"{each} --table DY1 {on_day}" for each in of_a_table),
            ],
        ),
        "A hand": (f"/entry?id=hand/dy1/{day}/7", [f"hand DY1 7 {on_day}"]),
        "A player's day": (
            f"/player?name={name}&day={day}",
            [f"report statement --player {name} {on_day}"],
        ),
    }


def _all_of(db: Path, lines: list[str]) -> Cost:
    return Cost(sum(pitledger(db, *line.split()).seconds for line in lines))


@contextmanager
def _served(db: Path) -> Iterator[str]:
    command = [str(PITLEDGER), "--db", str(db), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def _ten_at_once(address: str, pages: Pages, day: str, rounds: int) -> None:
    """Each person reads every page and books a slip, in each round, without a pause."""
    paths = [path for path, _ in pages.values()]
    seconds: list[float] = []
    errors: list[str] = []

    def work(number: int) -> None:
        person = _Person(address)
        for turn in range(rounds):
            try:
                seconds.extend(person.time(p).seconds for p in paths[number:] + paths[:number])
                person.book_a_fill(day, f"bench-{number}-{turn}")
            except (OSError, HTTPException) as error:
                errors.append(str(error))

    with ThreadPoolExecutor(_PEOPLE) as people:
        list(people.map(work, range(_PEOPLE)))
    times = (f"{pick(seconds or [0]):.2f}" for pick in (median, max))
    print_table(
        f"{_PEOPLE} people at once",
        ("Pages", "Slips", "Errors", "Median seconds", "Slowest"),
        (f"{len(seconds):,}", str(_PEOPLE * rounds - len(errors)), str(len(errors)), *times),
    )
    if errors:
        raise SystemExit(f"the first error was: {errors[0]}")
