"""Holds every query that a test runs to the tables that it names with `over`.

A table that is left out would be read as it is today, even in a report of a past moment.
"""

import re
import sys
from functools import cache

from ledger.log.databases.connection import Connection
from projections.models import stored_tables
from projections.store.view import View

RUN_ON_POSTGRESQL = set()  # the file and line of each such query, for every_query.py


def _tables_in(statement):
    named = set(re.findall(r"\b(?:FROM|JOIN)\s+(\w+)", statement))
    return named & {table.name for table in stored_tables()}


@cache
def _check(statement, tables):
    assert _tables_in(statement) <= {table.name for table in tables}, statement


def _checked(method):
    def run(self, statement, *parameters):
        _check(statement, self._tables)
        return getattr(self._readable, method)(statement, *parameters)

    return run


class _Checked:
    def __init__(self, readable, tables):
        self._readable, self._tables = readable, tables

    rows, value, stream = map(_checked, ("rows", "value", "stream"))


def _checking(over, dialect):
    def checked_over(db, *tables):
        if getattr(db, dialect) == "postgresql":
            caller = sys._getframe(1)
            RUN_ON_POSTGRESQL.add((caller.f_code.co_filename, caller.f_lineno))
        return _Checked(over(db, *tables), tables)

    return checked_over


def check_every_query():
    Connection.over = _checking(Connection.over, "dialect")
    View.over = _checking(View.over, "_dialect")
