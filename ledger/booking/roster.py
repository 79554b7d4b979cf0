"""One spelling for each player: the first that the ledger met."""

from collections.abc import Sequence
from dataclasses import replace

from domain.entries import Entry, Hand, Slip, rows_in
from domain.ids import DEALER, fold, is_anonymous
from projections.database import Database
from projections.register import spellings

_NAMES_A_QUERY = 500


class Roster:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._by_folded = {"": "", DEALER: DEALER}
        self._usual = set(self._by_folded)

    def spell(self, name: str) -> str:
        self._meet([name])
        return self._by_folded[fold(name)]

    def respell(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        names = dict.fromkeys([row.player for entry in entries for row in rows_in(entry)])
        self._meet([name for name in names if name not in self._usual])
        if self._usual.issuperset(names):
            return entries
        return [self._respelled(entry) for entry in entries]

    def _meet(self, names: Sequence[str]) -> None:
        strangers = {fold(name): name for name in reversed(names)}  # the first spelling wins
        keys = [folded for folded in strangers if folded not in self._by_folded]
        for start in range(0, len(keys), _NAMES_A_QUERY):
            batch = keys[start : start + _NAMES_A_QUERY]
            known = spellings(self._db, batch)
            for folded in batch:
                name = folded if is_anonymous(folded) else known.get(folded, strangers[folded])
                self._by_folded[folded] = name
                self._usual.add(name)

    def _respelled(self, entry: Entry) -> Entry:
        rows = [row._replace(player=self._by_folded[fold(row.player)]) for row in rows_in(entry)]
        if isinstance(entry, Hand):
            return replace(entry, rows=rows)
        return replace(entry, row=rows[0]) if isinstance(entry, Slip) else entry
