"""Rows of a count sheet."""

from typing import Any

from domain.entries import Count
from domain.problems import refusal
from ledger.reading.layout import DAY, LAST_COLUMNS, TABLE, Column, Layout
from ledger.reading.sheet import RowReader

_COUNTED = (
    Column("opener", "amount", "opening, opening tray, open", is_guarded=True),
    Column("closer", "amount", "closing, closing tray, close", is_guarded=True),
    Column("drop", "amount", "drop box", is_guarded=True),
    Column("fees", "amount", "fee, fee box, collection", is_guarded=True),
    Column("jackpot", "amount", "jackpot circle", is_guarded=True),
)


class CountReader(RowReader):
    layout = Layout(
        "counts",
        "count sheet",
        (DAY, TABLE, *_COUNTED, *LAST_COLUMNS),
        known_by=[column.name for column in _COUNTED],
    )
    entry_types = (Count,)

    def entry(self, values: dict[str, Any], line: int) -> Count | None:
        if not values["table"]:
            raise refusal("the row has no table", "Fill in its table.")
        table = self.sheet.house.table(values["table"])
        cells = {c.name: values[c.name] for c in _COUNTED if values[c.name] is not None}
        boxes = (("fees", "fee box", table.has_fee_box), ("jackpot", "jackpot", table.has_jackpot))
        for column, box, is_there in boxes:
            if not is_there and cells.pop(column, 0):
                raise refusal(
                    f"{table.name} has no {box} to count",
                    f"Empty the {column} cell, or check the table.",
                )
        return Count(self.sheet.source, table.name, values["day"], cells, line) if cells else None

    @staticmethod
    def values_of(count: Count) -> list[dict[str, Any]]:
        return [{"day": count.day, "table": count.table, **count.cells}]
