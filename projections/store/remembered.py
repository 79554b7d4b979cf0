"""Asking the database each question once, for as long as its answers cannot change."""

from collections.abc import Iterator
from typing import Any

from projections.store.database import Readable, Record

_MOST_ROWS_KEPT = 50_000
_CHARACTERS_A_ROW = 100  # a long statement takes room too


class Remembered:
    """The answers given in one reading transaction, which sees no write. It ends with that."""

    def __init__(self, db: Readable) -> None:
        self._db = db
        self._answers: dict[Record, list[Record]] = {}
        self._room = _MOST_ROWS_KEPT

    def rows(self, statement: str, *parameters: object) -> list[Record]:
        question = (statement, *parameters)
        if (rows := self._answers.get(question)) is None:
            rows = self._db.rows(statement, *parameters)
            size = 1 + len(rows) + len(parameters) + len(statement) // _CHARACTERS_A_ROW
            if size > _MOST_ROWS_KEPT:
                return rows
            if size > self._room:
                self._answers, self._room = {}, _MOST_ROWS_KEPT
            self._answers[question] = rows
            self._room -= size
        return rows.copy()  # a caller may sort its own

    def value(self, statement: str, *parameters: object) -> Any:
        rows = self.rows(statement, *parameters)
        return rows[0][0] if rows else None

    def stream(self, statement: str, *parameters: object) -> Iterator[Record]:
        return self._db.stream(statement, *parameters)
