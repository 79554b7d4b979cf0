"""The kinds of sheet. A new one is a module with a SheetReader, and a line here."""

from ledger.reading.layout import Layout
from ledger.reading.sheets.cage_counts import CageCountReader
from ledger.reading.sheets.counts import CountReader
from ledger.reading.sheets.play import PlayReader
from ledger.reading.sheets.sheet import Sheet, SheetReader

READERS: dict[Layout, type[SheetReader]] = {  # a tie goes to the earlier
    reader.layout: reader for reader in (PlayReader, CountReader, CageCountReader)
}


def reader_for(sheet: Sheet) -> SheetReader:
    return READERS[sheet.header.layout](sheet)
