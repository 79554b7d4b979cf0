"""A change to the house that loosens a control waits for a second person to accept it.

Each setting declares which way is looser (see domain/house/casino.py), and `setup` records it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from domain.rules.status.rows import StatusRow, row_id


class LoosenedControl(NamedTuple):
    position: int  # so that loosening a control a second time needs a second acceptance
    day: str  # the next day that was due to close
    change: str  # in words
    person: str  # who ran setup


def control_changes(loosened: Iterable[LoosenedControl]) -> Iterator[StatusRow]:
    for position, day, change, person in loosened:
        detail = f"{person} loosened a control: {change}"
        yield StatusRow(row_id("C", day, position, change), day, None, None, detail)
