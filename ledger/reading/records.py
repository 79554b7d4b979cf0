"""Rows handed over in Python, as dicts keyed like the columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from domain.entries.entries import Source
from domain.house.house import House
from domain.problems import refusal
from ledger.reading.cells import Broken, RawRows
from ledger.reading.options import Notices, Reading, ReadOptions
from ledger.reading.sheets.kinds import reader_for
from ledger.reading.sheets.sheet import Read, Sheet
from ledger.reading.sources.keyed import Keyed

Record = Mapping[str, object]


def read_records(
    records: Iterable[Record],
    house: House,
    source: Source,
    options: ReadOptions,
    notices: Notices | None = None,
) -> Iterator[Read]:
    """A record's line is its number, from 1. In a list, later rows can settle earlier ones."""
    reading = Reading(source, house, options, Notices() if notices is None else notices)
    rest = iter(records)
    if not (head := list(islice(rest, 1))):
        return
    keyed = Keyed(map(str, head[0]) if isinstance(head[0], Mapping) else (), reading)
    reread = (lambda: _rows(keyed, records)) if isinstance(records, Sequence) else None
    reader = reader_for(Sheet(keyed.header, reading, reread))
    yield from reader.read(_rows(keyed, chain(head, rest)))
    yield from reader.unfinished()


def _rows(keyed: Keyed, records: Iterable[object]) -> RawRows:
    for number, record in enumerate(records, start=1):
        if isinstance(record, dict | Mapping):
            cells = keyed.cells(tuple(map(str, record)), record.values())
        else:
            cause = f"the row is a {type(record).__name__}, not a dict"
            cells = Broken([], refusal(cause, "Give a list of dicts, keyed like the columns."))
        yield number, cells, ",".join(cells)
