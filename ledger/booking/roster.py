"""One spelling for each player: the first that the ledger met."""

from collections.abc import Sequence
from dataclasses import replace

from domain.entries import Count, Hand, rows_in
from domain.ids import DEALER, id_key, is_anonymous
from ledger.booking.preparing import Prepared
from projections.database import Database
from projections.models.totals import spellings

_NAMES_A_QUERY = 500


class Roster:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._by_folded = {"": "", DEALER: DEALER}
        self._usual = set(self._by_folded)

    def respell(self, chunk: Sequence[Prepared]) -> Sequence[Prepared]:
        names = dict.fromkeys([row.player for it in chunk for row in rows_in(it.entry)])
        self._meet([name for name in names if name not in self._usual])
        return chunk if self._usual.issuperset(names) else list(map(self._respelled, chunk))

    def _meet(self, names: Sequence[str]) -> None:
        strangers = {id_key(name): name for name in reversed(names)}  # the first spelling wins
        keys = [folded for folded in strangers if folded not in self._by_folded]
        for start in range(0, len(keys), _NAMES_A_QUERY):
            batch = keys[start : start + _NAMES_A_QUERY]
            known = spellings(self._db, batch)
            for folded in batch:
                name = folded if is_anonymous(folded) else known.get(folded, strangers[folded])
                self._by_folded[folded] = name
                self._usual.add(name)

    def _respelled(self, prepared: Prepared) -> Prepared:
        entry = prepared.entry
        if isinstance(entry, Count) or all(row.player in self._usual for row in rows_in(entry)):
            return prepared
        rows = [row._replace(player=self._by_folded[id_key(row.player)]) for row in rows_in(entry)]
        entry = (
            replace(entry, rows=rows) if isinstance(entry, Hand) else replace(entry, row=rows[0])
        )
        return prepared._replace(entry=entry, ruled=None)  # the ruling had the other spellings
