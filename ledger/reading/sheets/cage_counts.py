"""Rows of the cage's count sheet."""

from domain.accounting.accounts import CAGE
from domain.entries.columns import (
    CAGE_CELLS,
    COUNT_SIGNERS,
    DAY,
    GAMING_DATE,
    LAST_COLUMNS,
    SHIFT,
    TABLE,
    Column,
)
from domain.entries.entries import CageCount
from domain.ids import id_key
from domain.problems import refusal
from ledger.reading.cells import excerpt
from ledger.reading.layout import Layout
from ledger.reading.sheets.counts import signers_in
from ledger.reading.sheets.sheet import RowReader, Values

# Read only so that a sheet of tables cannot pass for the cage's.
_TABLE = Column("table", "text", TABLE.other_names, is_written=False)


class CageCountReader(RowReader):
    layout = Layout(
        "cage",
        "cage count",
        (DAY, GAMING_DATE, SHIFT, *CAGE_CELLS, *COUNT_SIGNERS, _TABLE, *LAST_COLUMNS),
        required=["day"],
        known_by=[column.name for column in CAGE_CELLS],
    )
    entry_types = (CageCount,)

    def entry(self, values: Values, line: int) -> CageCount | None:
        house, day = self.sheet.house, values["day"]
        cells = {
            held.name: values[held.name] for held in CAGE_CELLS if values[held.name] is not None
        }
        if not cells:
            return None
        if id_key(values["table"]) not in ("", CAGE):
            raise refusal(
                f"this reads as the cage's count, yet names table {excerpt(values['table'])}",
                "A table's count has the columns opener, closer, drop, fees and jackpot.",
            )
        if house.casino.cage is None:
            raise refusal(
                "this is a count of the cage, and the house file has no [cage]",
                "Add it, with opening_cash and opening_chips, and run setup.",
            )
        if day < house.casino.cage.first_day:
            raise refusal(
                f"the cage does not open until {house.casino.cage.first_day}",
                "Leave the row out, or correct opens_on under [cage].",
            )
        shift = house.shift(day, values["shift"] or None).name
        return CageCount(self.sheet.source, CAGE, day, cells, line, shift, signers_in(values))
