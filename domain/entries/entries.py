"""Entries as they arrive, normalised and not yet booked: hands, slips and counts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct, field, msgpack

from domain.entries.actions import ACTIONS

SIGNERS = ("signed_by", "counted_by", "verified_by")
COUNT_CELLS = ("opener", "closer", "drop", "fees", "jackpot")


class Source(NamedTuple):
    """The file that an entry came from. A feed has no digest."""

    name: str
    sha256: str | None


class Row(Struct, frozen=True, array_like=True, gc=False):
    """One action. Text that the action does not have is empty."""

    at: str  # in the form that domain.calendar gives
    action: str
    player: str = ""  # tidied; `dealer` and `anon:…` in lower case
    amount: int | None = None  # cents
    cards: str = ""  # stored spellings, separated by one space
    dealer: str = ""
    ref: str = ""
    note: str = ""
    line: int = 0


class Hand(Struct, frozen=True):
    """The rows of one hand. The last is its `end` or `void`."""

    source: Source
    table: str  # as the house file spells it
    day: str  # the gaming day of its first row
    label: str  # the hand id
    rows: Sequence[Row]

    def __reduce__(self) -> tuple[Callable[..., "Hand"], tuple[object, ...]]:
        fields = (self.source, self.table, self.day, self.label)
        return _unpickle_hand, (*fields, msgpack.encode(self.rows[0]), msgpack.encode(self.rows))


def _unpickle_hand(source: Source, table: str, day: str, label: str, *packed: bytes) -> Hand:
    return Hand(source, table, day, label, _PackedRows(*packed))


class _PackedRows(Sequence[Row]):
    """A hand's rows as they came from another process. Booking it seldom needs any but the first.

    They pass several times faster as MessagePack than they would pickled.
    """

    _ROW, _ROWS = msgpack.Decoder(Row), msgpack.Decoder(list[Row])

    def __init__(self, first: bytes, every: bytes) -> None:
        self._first, self._packed = self._ROW.decode(first), every

    @cached_property
    def _rows(self) -> list[Row]:
        return self._ROWS.decode(self._packed)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        return self._first if index == 0 else self._rows[index]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)


class Slip(Struct, frozen=True):
    """A row outside hands."""

    source: Source
    table: str  # empty at the cage
    day: str
    row: Row
    repeat: int = 1  # numbers identical slips in one file, if they have no ref
    ref_scope: str = ""  # "day", "table" or "table-day", if each has its own series of refs
    has_offset: bool = False  # whether its time came with an offset from UTC
    details: Mapping[str, str] = field(default_factory=dict)  # its other cells, by column

    @property
    def tender(self) -> str:
        return self.details.get("tender") or ACTIONS[self.row.action].tenders[0]


class Pile(Struct, frozen=True):
    """The chips, bills or coins of one denomination in one cell of a count."""

    cell: str  # such as closer, drop or cash
    denomination: int  # in cents; loose coin is given as so many single cents
    pieces: int


class Count(Struct, frozen=True):
    """What was physically counted at one table for one gaming day or shift."""

    source: Source
    table: str
    day: str
    cells: Mapping[str, int]  # only those that were counted
    line: int = 0
    shift: str | None = None  # as the house file spells it
    details: Mapping[str, str] = field(default_factory=dict)  # its other cells, by column
    piles: tuple[Pile, ...] = ()  # of the cells that were counted by denomination


class CageCount(Count, frozen=True):
    """A cage's count.

    `table` holds the cage's name, and `cells` holds its cash, chips and so on.
    """


Entry = Hand | Slip | Count


def rows_in(entry: Entry) -> Sequence[Row]:
    if isinstance(entry, Hand):
        return entry.rows
    return [entry.row] if isinstance(entry, Slip) else []


def first_line(entry: Entry) -> int:
    return entry.line if isinstance(entry, Count) else rows_in(entry)[0].line
