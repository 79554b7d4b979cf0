"""What all of the Ledger shares: the connection, the writer's name, and a view of the books."""

import getpass
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from datetime import date, datetime, timedelta
from os import PathLike
from typing import TYPE_CHECKING, Self, TypedDict

from domain.calendar import FOREVER, Period, parse_day, utc_text
from domain.house import House
from domain.ids import hand_entry_id
from domain.problems import refusal
from ledger.booking.signoff import storable
from ledger.log.connection import Head, connect
from ledger.results import Progress
from projections.books import Books
from projections.house import load_house
from projections.moments import position_at, restated_by
from projections.report import Report

if TYPE_CHECKING:
    from ledger.booking.writer import Writer

FilePath = str | PathLike[str]
Day = str | date
Moment = int | str | datetime  # a log position, or a recording time
_MOST_WAIT_SECONDS = 86_400


class Scope(TypedDict, total=False):
    """Which gaming days a report covers, and the moment whose knowledge it shows."""

    day: Day | None
    first: Day | None
    last: Day | None
    as_of: Moment | None


def period_of(scope: Scope) -> Period:
    if unknown := scope.keys() - Scope.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return Period.of(scope.get("day"), scope.get("first"), scope.get("last"))


def hand_entry(books: Books, table: str, hand: str | int, day: Day) -> str:
    return hand_entry_id(books.house.table(table).name, parse_day(day), str(hand))


class Session:
    def __init__(
        self,
        target: FilePath = "pitledger.db",
        *,
        schema: str | None = None,
        by: str | None = None,
        wait: float = 60,
        notify: Callable[[str], None] | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Nothing is opened until the first call.

        `by` is recorded with each write, and defaults to the login name. A writer queues for up
        to `wait` seconds. `notify` hears notices, and `progress` how far long work has come.
        """
        if not 0 <= wait <= _MOST_WAIT_SECONDS:
            raise refusal(f"--wait cannot be {wait}", f"Give 0 to {_MOST_WAIT_SECONDS} seconds.")
        self._db = connect(target, schema)
        self._db.wait_seconds = wait
        self._by = storable(_login_name() if by is None else by, "--by")
        self._notify = self._db.notify = notify or (lambda notice: None)
        self._progress: Progress = progress or (lambda done, total: None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @property
    def position(self) -> int:
        """The position of the last event in the log."""
        with self._db.reading() as head:
            return head.position

    def _writer(self, *, keep: bool = True) -> "AbstractContextManager[Writer]":
        from ledger.booking.writer import open_writer

        return open_writer(self._db, self._by, keep=keep)

    @contextmanager
    def _books(self, as_of: Moment | None = None) -> Iterator[Books]:
        with self._db.reading() as head, self._books_at(head, as_of) as books:
            yield books

    @contextmanager
    def _books_at(self, head: Head, as_of: Moment | None) -> Iterator[Books]:
        """The books of an open snapshot, or of an earlier moment in it."""
        self._db.require_current_read_models(head)
        house = load_house(self._db)
        if house is None:
            raise self._db.no_ledger()
        today = Books(self._db, house, head.position)
        with self._books_through(self._position_at(as_of, head, today), head, today) as books:
            yield books

    @contextmanager
    def _books_through(self, position: int, head: Head, today: Books) -> Iterator[Books]:
        """`position` is one that `_position_at` gave."""
        if position == head.position:
            yield today
            return
        from ledger.log.log import Log
        from ledger.replay import books_as_of

        with books_as_of(Log(self._db, head), today.house, position, self._progress) as books:
            yield books

    def _position_at(self, moment: Moment | None, head: Head, today: Books) -> int:
        if moment is None:
            return head.position
        position, recorded_at = _limits_of(moment, head, today.house)
        if position > head.position:
            self._notify(f"the log ends at position {head.position}")
        if position >= head.position and recorded_at >= head.recorded_at:
            return head.position
        reached = position_at(today, position, recorded_at)
        if position and not reached:
            self._notify(f"nothing had been recorded by {moment}")
        if end := restated_by(today, reached):
            self._notify(
                f"position {reached} is inside a write that goes on to restate a jackpot;"
                f" the books were next whole at {end}"
            )
        return reached

    def _report(self, draw: Callable[[Books, Period], Report], scope: Scope) -> Report:
        period, as_of = period_of(scope), scope.get("as_of")
        with self._books(as_of) as books:
            report = draw(books, period)
        if as_of is None:
            return report
        return replace(report, notes=[*report.notes, f"As known at position {books.position}."])


def _limits_of(as_of: Moment, head: Head, house: House) -> tuple[int, str]:
    """The last position, and the last recording time, that a moment takes in."""
    text, calendar = str(as_of).strip(), house.casino.calendar
    if text.lower() == "now":
        return head.position, head.recorded_at
    if text.isascii() and text.isdigit() and len(text) < 19:
        return int(text), head.recorded_at
    if len(text) < len(FOREVER) or not text[:4].isdigit():
        remedy = "Give a log position such as 120, or a time such as '2026-03-03 09:00'."
        raise refusal(f"'{text}' is neither a position nor a time", remedy)
    if len(text) == len(FOREVER):  # what was known by the end of that gaming day
        return head.position, utc_text(calendar.end_of(parse_day(text)) - timedelta(microseconds=1))
    return head.position, utc_text(calendar.parse_time(text))


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
