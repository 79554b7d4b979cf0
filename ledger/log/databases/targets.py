"""Which database a target names. PostgreSQL's driver is loaded only for PostgreSQL."""

import re
from os import PathLike, fspath
from os.path import lexists
from pathlib import Path

from domain.problems import refusal
from domain.steps import parameter, words
from ledger.log.databases.connection import Connection
from ledger.log.databases.sqlite import SQLiteConnection

_LIBPQ_TARGET = r"postgres(ql)?://|(\w+\s*=.*\s)?(host|hostaddr|dbname|service|user|password)\s*="
_OTHER_ADDRESS = r"(?i)^[\w+]{2,}:/|://|:[^\\].*@|password\s*="


def connect(target: str | PathLike[str], schema: str | None = None) -> Connection:
    """A connection for a SQLite path, or for a libpq URL or connection string."""
    text = fspath(target)
    if re.match(_LIBPQ_TARGET, text) or _is_settings(text):
        from ledger.log.databases.postgres import PostgresConnection

        return PostgresConnection(text, schema)
    if not Path(text).is_absolute() and re.search(_OTHER_ADDRESS, text):
        # The text is not repeated, since it may hold a password.
        cause = words(parameter("target"), " is a kind of URL that is not known")
        raise refusal(cause, "Give a file or postgresql://…")
    if schema:
        remedy = words("Leave ", parameter("schema"), " out, and use one file for each casino.")
        raise refusal("a SQLite ledger has no schemas", remedy)
    return SQLiteConnection(Path(text))


def _is_settings(text: str) -> bool:
    """Whether a target is a PostgreSQL connection string, and not a file's name.

    `port=5433` is one, and so is the mistyped `prot=5433 sslmode=disable`. `year=2026.db` is not.
    """
    if not re.match(r"\s*\w+\s*=", text) or lexists(text):
        return False
    from ledger.log.databases.postgres import is_keyword

    return any(map(is_keyword, re.findall(r"(?:^|[\s;])(\w+)\s*=", text)))
