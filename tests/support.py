"""Small helpers that many tests share."""

import io
import json
import os
import re
import sqlite3
import sys
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import pytest

from cli.main import run
from ledger import Refused
from ledger.formats.json import rows_json

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "example"
PITLEDGER = [sys.executable, "-c", "from cli.main import main; main()"]  # as its own process
SIGNED = {"reason": "checked on tape", "approved_by": "Lee"}
LEFT_TO_THE_CLOSE = ("variance", "not-counted", "finding", "request")  # kinds of status row
# A test's ledger is in SQLite, unless the test has one of these marks.
ON_BOTH = pytest.mark.parametrize("new_target", ["sqlite", "postgresql"], indirect=True)
ON_POSTGRESQL = pytest.mark.parametrize("new_target", ["postgresql"], indirect=True)
WITH_LOGINS = pytest.mark.usefixtures("noting_logins")  # see logins.py


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def examples(usual):
    """How many examples a random test tries. LONGER=20 in the environment tries 20 times more."""
    return usual * int(os.environ.get("LONGER", "1"))


def run_cli(*arguments):
    """Run a command line in this process."""
    out, err = (
        io.TextIOWrapper(io.BytesIO(), "utf-8", newline="", write_through=True) for _ in range(2)
    )
    with redirect_stdout(out), redirect_stderr(err):
        code = run([str(argument) for argument in arguments])
    return Ran(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def as_json(report):
    """A report's rows as --format json gives them."""
    return json.loads(rows_json(report))


def run_sql(target, *statements):
    """Run statements behind the ledger's back, on either database. Gives the last one's rows."""
    return rows_of_each(target, statements)[-1]


def rows_of_each(target, statements):
    """They share a connection, which costs far more than a statement does."""
    if target.startswith("postgresql://"):
        import psycopg

        connection = psycopg.connect(target, autocommit=True)
    else:
        connection = sqlite3.connect(target, isolation_level=None)
    with closing(connection):
        cursors = map(connection.execute, statements)
        return [cursor.fetchall() if cursor.description else [] for cursor in cursors]


def hand(table, number, began, script):
    """A hand's rows from a script such as 'ante P1 5; deal P1 [A 2 3]; end', a second apart."""
    rows = []
    for second, step in enumerate(filter(str.strip, script.replace("\n", ";").split(";"))):
        words, _, cards = step.partition("[")
        action, player, amount = [*words.split(), "", ""][:3]
        rows.append(
            {
                "time": str(datetime.fromisoformat(began) + timedelta(seconds=second)),
                "table": table,
                "hand": str(number),
                "action": action,
                "player": player,
                "amount": amount,
                "cards": cards.strip("] "),
            }
        )
    return rows


def slip(time, action, amount, table="", player="", ref=""):
    return {
        "time": time,
        "table": table,
        "hand": "",
        "action": action,
        "player": player,
        "amount": amount,
        "ref": ref,
    }


def figures(report, *columns):
    """Some columns of a report, as text, by the value in its first column."""
    return {
        next(iter(row.values())): " ".join(str(row[column]) for column in columns)
        for row in as_json(report)
    }


def variances(ledger, day):
    """The checks of a day that are over or short, as {'CD1 fees': '-0.50'}."""
    rows = as_json(ledger.reconcile(day).report)
    off = (row for row in rows if row["status"] in ("over", "short"))
    return {f"{row['table']} {row['check']}": row["variance"] for row in off}


def answer_status(ledger, day, **signed):
    """Accept each row up to this day that `accept_variances` would not answer."""
    rows = ledger.status(last=day)
    if ids := [row["id"] for row in rows if row["kind"] not in LEFT_TO_THE_CLOSE]:
        ledger.accept(ids, **SIGNED | signed)


def sign_off(ledger, day, **signed):
    """Close every open day up to this one, accepting whatever stands in the way."""
    answer_status(ledger, day, **signed)
    return ledger.close_day(day, accept_variances=True, through=True, **SIGNED | signed)


@contextmanager
def refused(ledger, cause):
    """Expect a refusal that says this, and that stores nothing."""
    before = ledger.position
    with pytest.raises(Refused, match=re.escape(cause)):
        yield
    assert ledger.position == before
