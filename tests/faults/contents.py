"""Everything that a ledger's database holds, read with none of the product's code."""

import sqlite3
from collections import Counter
from contextlib import closing

import psycopg


def contents(target, schema="public"):
    """Each table's rows, in no order, from one snapshot."""
    if target.startswith("postgresql://"):
        with psycopg.connect(target) as db:
            # The server may still be carrying out a dead client's COMMIT. Let it finish.
            db.execute(f"SET search_path = {schema}; LOCK log_head")
            return _rows(db, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    with closing(sqlite3.connect(target)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return _rows(db, "SELECT name FROM sqlite_master WHERE type = 'table'")


def _rows(db, listing):
    tables = db.execute(listing).fetchall()
    return {name: Counter(db.execute(f"SELECT * FROM {name}").fetchall()) for (name,) in tables}
