"""Holds every query that a test runs to the tables that it names with `over`.

A table that is left out would be read as it is today, even in a report of a past moment.
"""

import re
from functools import cache

from ledger.log.connection import Connection
from projections.models import stored_tables
from projections.store.view import View


@cache
def _tables_in(statement):
    named = set(re.findall(r"\b(?:FROM|JOIN)\s+(\w+)", statement))
    return named & {table.name for table in stored_tables()}


class _Checked:
    def __init__(self, readable, tables):
        self._readable, self._named = readable, {table.name for table in tables}

    def __getattr__(self, method):
        def run(statement, *parameters):
            assert _tables_in(statement) <= self._named, statement
            return getattr(self._readable, method)(statement, *parameters)

        return run


def check_every_query():
    for database in (Connection, View):
        database.over = lambda db, *tables, over=database.over: _Checked(over(db, *tables), tables)
