"""One run at a time for each reports folder."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic

from domain.problems import Problem, Refused, Unavailable

_LOCK_FILE = ".nightly.lock"
_ATTEMPT_SECONDS = 0.1  # short, so that Ctrl-C is felt while waiting


@contextmanager
def only_run(folder: Path, wait_seconds: float, notify: Callable[[str], None]) -> Iterator[None]:
    """SQLite's lock on an empty file serves on every system, and ends with its process."""
    path, deadline, has_told = folder / _LOCK_FILE, monotonic() + wait_seconds, False
    with closing(_connect(path)) as holder:
        while not _try_to_lock(holder, path):
            if monotonic() >= deadline:
                cause = f"another nightly run was still busy after {wait_seconds:g} seconds"
                remedy = "Let it finish, or give --wait more seconds."
                raise Unavailable(Problem(cause, remedy, str(folder)))
            if not has_told:
                notify(f"waiting up to {wait_seconds:g} seconds for another nightly run")
                has_told = True
        yield


def _connect(path: Path) -> sqlite3.Connection:
    try:
        return sqlite3.connect(path.absolute(), timeout=_ATTEMPT_SECONDS, isolation_level=None)
    except sqlite3.Error as error:
        raise _unusable(path, error) from None


def _try_to_lock(holder: sqlite3.Connection, path: Path) -> bool:
    try:
        holder.execute("PRAGMA journal_mode = OFF")
        holder.execute("BEGIN IMMEDIATE")
    except sqlite3.Error as error:
        if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise _unusable(path, error) from None
        return False
    return True


def _unusable(path: Path, error: sqlite3.Error) -> Refused:
    remedy = "Check that you may write to the reports folder. This file is safe to delete."
    return Refused(Problem(f"the lock cannot be taken: {error}", remedy, str(path)))
