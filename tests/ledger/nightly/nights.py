"""Running a night, and reading what it filed."""

import csv
from pathlib import Path

PLAY = "time,table,hand,action,player,amount,cards,ref\n"
COUNTS = "day,table,opener,closer,drop,fees,jackpot\n"
CLOSING = {"close": True, "approved_by": "Lee"}


def buy_in(day, amount, ref):
    return f"{day} 12:00,CD1,,buy-in,P1,{amount},,{ref}\n"


def night(ledger, settle=0, **options):
    return ledger.nightly(settle=settle, **options)


def is_clear(result):
    """Whether nothing needs a person, but for the silence between the tests' days and today."""
    refused = [file for file in result.files if file.problems]
    rows = [row for row in result.status if (row["kind"], row["table"]) != ("silent-table", None)]
    return not (refused or rows or result.problems or any(day.needs_person for day in result.days))


def fates(result):
    return [(file.name, file.status) for file in result.files]


def filed(day, report):
    return list(csv.DictReader(Path("reports", day, f"{report}.csv").read_text().splitlines()))


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*.csv")}
