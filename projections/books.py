"""One consistent view of the books, from which every report is drawn."""

from dataclasses import dataclass

from domain.house import House
from projections.database import Database


@dataclass(frozen=True, slots=True)
class Books:
    db: Database
    house: House
    position: int  # of the last event that they hold
