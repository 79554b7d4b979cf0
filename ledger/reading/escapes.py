"""The apostrophe that keeps a spreadsheet from running or rounding a cell of a rejects file."""

import re

from ledger.reading.cells import RawRows

# A formula, an apostrophe of the user's own, or digits that would not survive as a number
_AT_RISK = re.compile(r"\s*[-=+@']|[\t\r]|0[0-9]+\Z|[0-9]{12,}\Z")


def escaped(cell: str) -> str:
    return f"'{cell}" if _AT_RISK.match(cell) else cell


def unescaped_rows(rows: RawRows) -> RawRows:
    for row in rows:
        cells = row[1]
        cells[:] = [
            cell[1:] if cell[:1] == "'" and _AT_RISK.match(cell, 1) else cell for cell in cells
        ]
        yield row
