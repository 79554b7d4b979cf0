"""The read models with merged ids read as one person. Nothing that is stored knows of a merge.

A column is known by its name to hold a player, so a new read model's is merged with the rest.
A merged column has no index: to seek by player, find `books.ids_of` in `books.as_logged`.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from domain.accounting.accounts import PLAYER, player_account
from domain.booking import History
from domain.house.house import House
from domain.ids import id_key
from projections.books import Books, Merges
from projections.models.patrons import people_by_alias
from projections.models.register import POSTINGS
from projections.models.totals import PLAYERS
from projections.shadowed import Placed, Shadow, Shadowed
from projections.store.database import Database
from projections.store.read_model import StoredTable

_Form = Callable[[str], str]  # a player's name as a column holds it
_FORMS: Mapping[str, _Form] = {"player": str, "party": str, "folded": id_key}
_NAMES_A_PLAYER = re.compile(rf"\b(?:{'|'.join(_FORMS)})\b|(?<!\()\*", re.IGNORECASE)
_PAIRS = {"sqlite": "json_each(?)", "postgresql": "jsonb_each_text(CAST(? AS JSONB))"}


def open_books(db: Database, dialect: str, house: House, position: int, history: History) -> Books:
    aliases = people_by_alias(db)
    if not aliases:
        return Books(db, house, position, history)
    merged = _Merged(db if isinstance(db, Shadowed) else Shadowed(db, dialect), aliases)
    return Books(merged, house, position, history, Merges(aliases, db))


class _Merged(Shadowed):
    def __init__(self, inner: Shadowed, aliases: Mapping[str, str]) -> None:
        super().__init__(inner.db, inner.dialect)
        self._inner = inner
        self._aliases = aliases

    def placed(self, *asked: Any) -> Placed:
        if any(_forms_in(table, asked) for table in self.tables_in(asked[0])):
            return super().placed(*asked)
        return self._inner.placed(*asked)

    def shadow(self, table: StoredTable[Any], asked: Sequence[object]) -> Shadow | None:
        unmerged, forms = self._inner.shadow(table, asked), _forms_in(table, asked)
        if not forms:
            return unmerged
        select, parameters = unmerged or Shadow(f"SELECT * FROM {self.schema}.{table.name}")
        columns = (self._person_in(name) if name in forms else name for name in table.columns)
        pairs = (self._pairs(forms[name]) for name in table.columns if name in forms)
        twice = [each for pair in pairs for each in (pair, pair)]
        # Not a WITH of its own, through which PostgreSQL would use no index for a join.
        return Shadow(f"SELECT {', '.join(columns)} FROM ({select}) AS held", [*twice, *parameters])

    def _person_in(self, column: str) -> str:
        """The first test is hashed, so only the rows of merged ids pay for the search."""
        pairs = _PAIRS[self.dialect]
        return (
            f"CASE WHEN {column} IN (SELECT key FROM {pairs})"
            f" THEN (SELECT value FROM {pairs} WHERE key = {column}) ELSE {column} END"
        )

    def _pairs(self, form: _Form) -> str:
        return json.dumps({form(alias): form(person) for alias, person in self._aliases.items()})


def _forms_in(table: StoredTable[Any], asked: Sequence[object]) -> Mapping[str, _Form]:
    """The columns to merge. A statement that asks nothing about players is left as fast as ever."""
    if table is POSTINGS:
        return {"account": player_account} if any(PLAYER in str(part) for part in asked) else {}
    if not _NAMES_A_PLAYER.search(str(asked[0])):
        return {}
    if table is PLAYERS:  # so that either id finds the person
        return {"player": str}
    return {column: form for column, form in _FORMS.items() if column in table.columns}
