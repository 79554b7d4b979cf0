"""What every pattern's rule gives back, and the few tools that the rules share."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import floor, log10
from typing import Protocol, TypeVar

from msgspec import Struct

from domain.calendar import Period, add_days
from domain.house.casino import Controls
from domain.money import dollars

WINDOW_DAYS = 30  # how far back a rule looks, so that its cost does not grow with the ledger
DAYS_OF_GRACE = 2  # before chips count as walked, since a guest may keep them through a stay
OLD_DAYS = 30  # a debt that is older has left the first column of the aged markers
_LONGEST_ODDS = 1_000_000


class Clue(Struct, frozen=True):
    """One entry that is evidence for a pattern."""

    entry: str
    day: str  # its gaming day
    posting_day: str  # later, if it came after its day had closed
    cents: int  # the figure that matters; if it changes, the clue is new evidence


class Sighting(Struct, frozen=True):
    """A pattern as it could be seen at the end of one posting day."""

    subject: str  # a player, a member of staff or a table
    day: str
    cents: int | None
    detail: str  # what was seen, and how unlikely it is
    clues: Sequence[Clue]
    topic: str = ""  # keeps apart two unrelated things about one subject
    table: str | None = None


class Evidence(Protocol):
    @property
    def clue(self) -> Clue: ...


_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)
_Evidence = TypeVar("_Evidence", bound=Evidence)


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def window_to(day: str) -> Period:
    return Period(add_days(day, 1 - WINDOW_DAYS), day)


def day_by_day(
    evidence: Sequence[_Evidence], days: Period, is_telling: Callable[[_Evidence], bool]
) -> Iterator[tuple[str, list[_Evidence]]]:
    """Each of these days on which something telling was posted, with the window as known then."""
    for day in sorted({one.clue.posting_day for one in evidence if is_telling(one)}):
        if days.holds(day):
            first = window_to(day).first
            known = [
                one for one in evidence if first <= one.clue.day and one.clue.posting_day <= day
            ]
            if any(one.clue.posting_day == day and is_telling(one) for one in known):
                yield day, known


def large_sum(controls: Controls) -> int:
    """The least of a patron's money that counts as large: half of what needs a currency report."""
    return max(controls.currency_report // 2, 1)


def total_of(clues: Iterable[Clue]) -> int:
    return sum(clue.cents for clue in clues)


def amount(cents: int) -> str:
    return f"{dollars(cents):,}"


def one_time_in(chance: float) -> str:
    """Such as "about 1 time in 1,000". Two digits are as many as such an estimate deserves."""
    if chance * _LONGEST_ODDS < 1:
        return "less than 1 time in a million"
    odds = round(1 / chance)
    return f"about 1 time in {round(odds, 1 - floor(log10(odds))):,}"
