"""One consistent view of the books, from which every report is drawn."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple

from domain.booking import Booking, History
from domain.calendar import FOREVER
from domain.house.house import House
from domain.ids import id_key
from projections.models.patrons import people_by_alias
from projections.store.database import Database, Record
from projections.store.view import Moment, View

Reader = Callable[[Iterable[Record]], Iterator[Booking]]  # the bookings at some (position, size)


class Merges:
    def __init__(self, people_by_alias: Mapping[str, str], as_logged: Database) -> None:
        self.as_logged = as_logged
        self.people = {id_key(alias): person for alias, person in people_by_alias.items()}
        self.aliases: dict[str, list[str]] = {}
        self.keys: dict[str, list[str]] = {}  # the same, as id_keys
        for alias, person in people_by_alias.items():
            self.aliases.setdefault(person, []).append(alias)
            self.keys.setdefault(id_key(person), []).append(id_key(alias))


class Books(NamedTuple):
    db: Database
    house: House
    position: int  # the position of the last event in these books
    history: History  # reads an entry's bookings from the log, up to that position
    merges: Merges | None = None
    # Opens the books as they were at an earlier position.
    at: "Callable[[int], AbstractContextManager[Books]] | None" = None
    last_day: str = FOREVER  # the latest posting day; a search can stop here

    @property
    def as_logged(self) -> Database:
        """The books with each player id as it was logged. In `db`, merged ids are one person."""
        return self.merges.as_logged if self.merges else self.db

    def person(self, player: str) -> str:
        """The name that a player id goes by after any merges."""
        return self.merges.people.get(id_key(player), player) if self.merges else player

    def ids_of(self, person: str) -> list[str]:
        return [person, *(self.merges.aliases.get(person, ()) if self.merges else ())]

    def logged_keys(self, people: Iterable[str]) -> list[str]:
        """Every id_key under which the people with these id_keys were logged."""
        merged = self.merges.keys if self.merges else {}
        return sorted(key for person in people for key in (person, *merged.get(person, ())))


def open_books(
    db: Database,
    dialect: str,
    house: House,
    position: int,
    history: History,
    moment: Moment | None = None,
) -> Books:
    """The books now, or at a past `moment`. A merge is applied as they are read."""
    as_logged = View(db, dialect, moment) if moment else db
    if aliases := people_by_alias(as_logged):
        merged = View(db, dialect, moment, aliases)
        return Books(merged, house, position, history, Merges(aliases, as_logged))
    return Books(as_logged, house, position, history)
