"""Ledgers with many days in them."""

import csv
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from benchmarks.floor import DAYS, FIRST_DAY, booked, floor_in, simulate_more
from benchmarks.measure import Bench, asking, compare, pitledger

_HANDS_ON_A_QUIET_DAY = 30
_TABLES = [f"BJ{number}" for number in range(1, 201)]
_SHIFTS = {"day": "06:00", "swing": "14:00", "grave": "22:00"}
_DAYS_BETWEEN_FILLS = 7
_TRAY, _FILL = 10_000, 2_000


def open_year(bench: Bench) -> None:
    """One jackpot count is out on the second day, and no day is closed."""
    columns = {}
    for days in (bench.scaled(36) + 1, bench.scaled(364) + 1):
        db = bench.folder / f"{days}.db"
        floor_in(bench.folder).set_up(db)
        floor = simulate_more(db, days * _HANDS_ON_A_QUIET_DAY, days, "--start", FIRST_DAY)
        pitledger(db, "import", floor.play, _with_a_jackpot_miscounted(floor.counts))
        commands = {"`days`": "days", "`status`": "status"}
        columns[f"Seconds on {days} days"] = asking(db, commands)
    compare("Open days, with a jackpot miscounted once", bench.rounds, columns)


def _with_a_jackpot_miscounted(sheet: Path) -> Path:
    with sheet.open(newline="", encoding="utf-8-sig") as stream:
        counts = list(csv.DictReader(stream))
    count = next(count for count in counts if count["jackpot"] and count["day"] > FIRST_DAY)
    count["jackpot"] = f"1{count['jackpot']}"
    with sheet.with_stem("miscounted").open("w", newline="") as stream:
        writer = csv.DictWriter(stream, list(count))
        writer.writeheader()
        writer.writerows(counts)
    return Path(stream.name)


def three_years(bench: Bench) -> None:
    """Beside the same reports on three days of the usual ten tables, and of these tables."""
    reports = ["master", "revenue", "exceptions", "trial-balance"]
    commands = ["reconcile", "status", "balances tables", *(f"report {name}" for name in reports)]
    named = {f"`{command} --day`": command for command in commands}
    usual = asking(booked(bench, bench.scaled(DAYS)), named, "--day", FIRST_DAY)
    columns = {"10 tables": usual}
    for length in (DAYS, bench.scaled(3 * 365) + 1):
        first = date.fromisoformat(FIRST_DAY) - timedelta(length)
        days = [first + timedelta(number) for number in range(length)]
        db = _counted_floor(bench, days)
        columns[f"{length:,} days"] = asking(db, named, "--day", days[-2])
    compare(f"{len(_TABLES)} counted tables in three shifts, in seconds", bench.rounds, columns)


def _counted_floor(bench: Bench, days: list[date]) -> Path:
    house = bench.folder / "counted.toml"
    shifts = ", ".join(f'{name} = "{start}"' for name, start in _SHIFTS.items())
    table = f'game = "blackjack"\nlog = "none"\nopening_tray = {_TRAY}\n'
    tables = "".join(f"[tables.{name}]\n{table}" for name in _TABLES)
    house.write_text(f'[casino]\ntimezone = "UTC"\nshifts = {{ {shifts} }}\n{tables}')
    return bench.ledger(f"{len(days)}-counted", house, partial(_sheets, bench.folder, days))


def _sheets(folder: Path, days: list[date]) -> list[Path]:
    """Each table is counted every shift, and has a fill once a week."""
    with (folder / "slips.csv").open("w") as slips, (folder / "counts.csv").open("w") as counts:
        slips.write("time,table,action,amount,ref\n")
        counts.write("day,table,shift,opener,closer,drop\n")
        ref = 0
        for day in days:
            for number, name in enumerate(_TABLES):
                if (day.toordinal() + number) % _DAYS_BETWEEN_FILLS == 0:
                    ref += 1
                    slips.write(f"{day} 12:00:00,{name},fill,{_FILL},F{ref}\n")
                for shift in _SHIFTS:
                    counts.write(f"{day},{name},{shift},{_TRAY},{_TRAY},{500 + number}\n")
    return [Path(slips.name), Path(counts.name)]
