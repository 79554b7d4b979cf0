"""One consistent view of the books, from which every report is drawn."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from domain.booking import Booking, History
from domain.house import House
from projections.database import Database, Record

Reader = Callable[[Iterable[Record]], Iterator[Booking]]  # the bookings at some (position, size)


class Books(NamedTuple):
    db: Database
    house: House
    position: int  # of the last event that they hold
    history: History  # from the log itself, as far as that position
