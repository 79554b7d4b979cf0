"""A registry of read models, and what follows from the whole set of them."""

from collections.abc import Iterable, Sequence
from typing import Any
from zlib import crc32

from domain.events import Event
from domain.registry import Registry
from projections.store.read_model import Fold, ReadModel, StoredTable, TotalsTable


class FoldsByType(dict[type[Event], Sequence[Fold]]):
    """The folds that an event of each type goes to, worked out when the type is first met."""

    def __init__(self, models: Iterable[ReadModel]) -> None:
        self._folds = [pair for model in models for pair in model.folds.items()]

    def __missing__(self, kind: type[Event]) -> Sequence[Fold]:
        return self.setdefault(kind, [fold for base, fold in self._folds if issubclass(kind, base)])


class ReadModels(Registry[ReadModel]):
    def __init__(self, *models: ReadModel) -> None:
        super().__init__(*models)
        self.folds = self.derived(lambda: FoldsByType(self.values()))
        self.totals_tables = self.derived(self._totals_tables)
        self.layout = self.derived(self._layout)

    def tables(self) -> list[StoredTable[Any]]:
        return [table for model in self.values() for table in model.tables]

    def definitions(self) -> str:
        """The script that creates the tables, and one more that says how far they have got."""
        reach = "CREATE TABLE projected (layout BIGINT PRIMARY KEY, position BIGINT NOT NULL);"
        statements = (statement for table in self.tables() for statement in table.definition())
        return "\n".join([reach, *statements, ""])

    def _totals_tables(self) -> dict[str, TotalsTable[Any]]:
        return {table.name: table for table in self.tables() if isinstance(table, TotalsTable)}

    def _layout(self) -> int:
        """A number that changes with any read model's version or tables."""
        versions = [(model.name, model.version) for model in self.values()]
        return crc32(f"{versions}{self.definitions()}".encode())
