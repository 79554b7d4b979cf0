"""Savepoints: trying a write, and undoing it without ending the transaction.

Only a refusal is caught here. Any other error ends the whole transaction.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from domain.problems import Refused
from ledger.log.databases.connection import Connection


@contextmanager
def undone_if_refused(db: Connection, name: str = "attempt") -> Iterator[None]:
    db.execute(f"SAVEPOINT {name}")
    try:
        yield
    except Refused:
        db.execute(f"ROLLBACK TO {name}")
        raise


@contextmanager
def rolled_back(db: Connection) -> Iterator[None]:
    with undone_if_refused(db, "trial"):
        yield
    db.execute("ROLLBACK TO trial")
