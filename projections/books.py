"""One consistent view of the books, from which every report is drawn."""

from typing import NamedTuple

from domain.booking import History
from domain.house import House
from projections.database import Database


class Books(NamedTuple):
    db: Database
    house: House
    position: int  # of the last event that they hold
    history: History  # from the log itself, as far as that position
