"""Reads play logs and count sheets, in the forms that people save them in, into entries.

bytes (content, feed) → lines → cells (delimited, keyed, workbook) → entries (kinds)
"""

from ledger.reading.feed import follow
from ledger.reading.input_file import InputFile, RefusedFile
from ledger.reading.options import Notices, ReadOptions
from ledger.reading.records import read_records
from ledger.reading.rejects import Rejects
from ledger.reading.sheets.sheet import Read, Rejected

__all__ = [
    "InputFile",
    "Notices",
    "Read",
    "ReadOptions",
    "RefusedFile",
    "Rejected",
    "Rejects",
    "follow",
    "read_records",
]
