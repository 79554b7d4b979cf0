"""Reads play logs and count sheets, in the forms that people save them in, into entries.

sources/ turns a file into rows of cells. sheets/ turns those rows into entries, and asks values/
what each cell says. input_file.py, feed.py and records.py are the three ways in.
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
