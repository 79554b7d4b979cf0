"""Rows of the cage's count sheet."""

from domain.entries.columns import (
    CAGE_CELLS,
    CAGE_NAME,
    COUNT_SIGNERS,
    COUNT_TIME,
    DAY,
    GAMING_DATE,
    LAST_COLUMNS,
    SHIFT,
    TABLE,
    SheetColumn,
)
from domain.entries.entries import CageCount
from domain.ids import id_key
from domain.problems import refusal
from domain.rules.intake.slips import counted_cage, counted_holdings
from ledger.reading.cells import excerpt
from ledger.reading.layout import Layout
from ledger.reading.sheets.count_rows import CountSheetReader, signers_in
from ledger.reading.sheets.denominations import DENOMINATIONS
from ledger.reading.sheets.sheet import Values

# Read only so that a sheet of tables cannot pass for the cage's.
_TABLE = SheetColumn("table", "text", TABLE.other_names, is_written=False)


class CageCountReader(CountSheetReader):
    layout = Layout(
        "cage",
        "cage count",
        (
            DAY,
            GAMING_DATE,
            COUNT_TIME,
            SHIFT,
            CAGE_NAME,
            *CAGE_CELLS,
            *COUNT_SIGNERS,
            _TABLE,
            DENOMINATIONS,
            *LAST_COLUMNS,
        ),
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
        if (
            (table := values["table"].strip())
            and id_key(table) != id_key(house.cage("").name)
            and not house.is_cage(table)
        ):
            raise refusal(
                f"this reads as a cage's count, yet names table {excerpt(table)}",
                "A table's count has the columns opener, closer, drop, fees and jackpot.",
            )
        cage = counted_cage(house.cages, values["cage"] or table, day)
        if not (cells := counted_holdings(cage, cells)):
            return None
        shift = house.shift(day, values["shift"] or None).name
        return CageCount(self.sheet.source, cage.name, day, cells, line, shift, signers_in(values))
