"""What read models need from a database, and which tables they are."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

Record = tuple[Any, ...]

LAYOUT = 1  # raise it when a read model changes, so that old ones are rebuilt

# Each table with its primary key.
READ_MODELS: dict[str, tuple[str, ...]] = {
    "projected": ("layout",),
    "casino": ("position",),
    "house_tables": ("table_name",),
    "rule_changes": ("position",),
    "players": ("folded",),
    "bookings": ("position",),
    "entries": ("entry",),
    "postings": ("account", "posting_day", "position"),
    "player_totals": ("grain", "span", "player"),
    "hand_totals": ("grain", "span", "table_name"),
    "account_totals": ("grain", "span", "account", "flow", "late"),
    "findings": ("id",),
    "jackpot_steps": ("table_name", "play_order"),
    "jackpot_claims": ("entry",),
    "jackpot_awards": ("entry", "party"),
    "counts": ("table_name", "cell", "day"),
    "closes": ("day",),
    "closed_checks": ("day", "table_name", "check_name"),
}


class Writable(Protocol):
    """All that a fold needs. Statements mark parameters with `?` and run on both databases."""

    def execute(self, statement: str, *parameters: object) -> None: ...

    def execute_many(self, statement: str, records: Sequence[Record]) -> None: ...

    def insert(self, table: str, records: Sequence[Record]) -> None:
        """Whole rows, by the database's fastest route."""


class Database(Writable, Protocol):
    """An open transaction."""

    def rows(self, statement: str, *parameters: object) -> list[Record]: ...

    def value(self, statement: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""

    def stream(self, statement: str, *parameters: object) -> Iterator[Record]:
        """Rows in bounded memory."""


def marks(values: Sequence[object]) -> str:
    """The parameter marks for `IN (…)` or `VALUES (…)`."""
    return ",".join("?" * len(values)) or "NULL"
