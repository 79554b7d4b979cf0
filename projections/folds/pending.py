"""Changes to read models, held back so that they reach the database in bulk."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from domain.booking import Booking
from domain.events import Event
from projections.database import Record, Writable

# posting day, table, players, and 1, or -1 for a reversal
PlayedHand = tuple[str, str | None, Sequence[str], int]


class Pending:
    """Each table's changes keep their order. Neighbours of one kind go as one batch."""

    def __init__(self) -> None:
        self._batches: dict[str, list[tuple[str | None, list[Record]]]] = defaultdict(list)
        self.hands: list[PlayedHand] = []  # for the totals

    def inserts(self, table: str) -> list[Record]:
        """The list to which new rows of this table are added."""
        return self._batch(table, None)

    def change(self, table: str, statement: str, *parameters: object) -> None:
        self._batch(table, statement).append(parameters)

    def flush(self, db: Writable, only: str | None = None) -> None:
        for table in [only] if only else list(self._batches):
            for statement, records in self._batches.pop(table, ()):
                if statement:
                    db.execute_many(statement, records)
                elif records:
                    db.insert(table, records)

    def take_hands(self) -> list[PlayedHand]:
        hands, self.hands = self.hands, []
        return hands

    def _batch(self, table: str, statement: str | None) -> list[Record]:
        batches = self._batches[table]
        if not batches or batches[-1][0] != statement:
            batches.append((statement, []))
        return batches[-1][1]


Fold = Callable[[Any, Booking, Pending], None]
Folds = dict[type[Event], Fold]
