"""The kinds of sheet. A new one is a module with a SheetReader, and a line here."""

from ledger.reading.cage_counts import CageCountReader
from ledger.reading.counts import CountReader
from ledger.reading.play import PlayReader
from ledger.reading.sheet import Sheet, SheetReader

READERS: list[type[SheetReader]] = [
    PlayReader,
    CountReader,
    CageCountReader,
]  # a tie goes to the earlier


def reader_for(sheet: Sheet) -> SheetReader:
    return next(reader for reader in READERS if reader.layout is sheet.header.layout)(sheet)
