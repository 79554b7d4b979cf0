"""What the product is measured against."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from time import perf_counter
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from benchmarks.floor import FIRST_DAY, Floor
from benchmarks.measure import Cost


def write_journals(floor: Floor, journal: Path, beancount: Path) -> int:
    """One transaction for each money row, in Ledger's syntax and Beancount's. Returns how many."""
    accounts: set[str] = set()
    transactions = 0
    with journal.open("w") as plain, beancount.open("w") as bean:
        for row in floor.rows():
            if not row["amount"]:
                continue
            table = f"Assets:Table:T{row['table']}"
            player = f"Liabilities:Player:P{row['player'].replace(':', '')}"
            sign = "-" if "payout" in row["action"] else ""
            postings = f"  {table}  {sign}{row['amount']} USD\n  {player}\n\n"
            plain.write(f"{row['time'][:10]} {row['action']}\n{postings}")
            bean.write(f'{row["time"][:10]} * "{row["action"]}"\n{postings}')
            accounts |= {table, player}
            transactions += 1
        bean.writelines(f"{FIRST_DAY} open {account}\n" for account in sorted(accounts))
    return transactions


def bare_insert(ledger: Path, scratch: Path) -> Cost:
    """One executemany and commit of a ledger's events, already encoded and in memory."""
    with closing(sqlite3.connect(ledger)) as source:
        columns = "originator_id, originator_version, topic, state"
        rows = source.execute(f"SELECT {columns} FROM pitledger_events").fetchall()
    scratch.unlink(missing_ok=True)
    started = perf_counter()
    with closing(sqlite3.connect(scratch)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("CREATE TABLE events (id, version, topic, state, PRIMARY KEY (id, version))")
        db.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)
        db.commit()
    return Cost(perf_counter() - started)


class _Hand(Aggregate):
    def __init__(self, table: str, label: str) -> None:
        self.table, self.label = table, label
        self.actions: list[str] = []

    @event("Acted")
    def act(self, time: str, action: str, player: str, amount: str, cards: str) -> None:
        self.actions.append(action)


class Textbook(Application[UUID]):
    """The library as its tutorial uses it: an aggregate and a save a hand, and no rules."""

    def __init__(self, path: Path) -> None:
        super().__init__({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)})

    def book(self, rows: Iterable[Mapping[str, str]]) -> None:
        hand = None
        for row in rows:
            hand = hand or _Hand(row["table"], row["hand"])
            hand.act(row["time"], row["action"], row["player"], row["amount"], row["cards"])
        self.save(hand)
