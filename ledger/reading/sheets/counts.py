"""Rows of a count sheet."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from domain.counts import NOT_OPENED
from domain.entries.columns import (
    COUNT_SIGNERS,
    COUNT_TIME,
    DAY,
    FURTHER_TABLE_CELLS,
    GAMING_DATE,
    LAST_COLUMNS,
    OPENED,
    SHIFT,
    TABLE,
    TABLE_CELLS,
)
from domain.entries.entries import Count
from domain.ids import id_key
from domain.problems import refusal
from domain.rules.jackpots.funds import cells_to_keep
from ledger.reading.cells import excerpt
from ledger.reading.layout import Layout
from ledger.reading.sheets.count_rows import CountSheetReader, signers_in
from ledger.reading.sheets.denominations import DENOMINATIONS
from ledger.reading.sheets.sheet import Values

_COUNTED = (*TABLE_CELLS, *FURTHER_TABLE_CELLS)
_PHYSICAL = {"reserve", *(column.name for column in TABLE_CELLS)}
_NO = ("no", "n", "false", "0", "closed")


class CountReader(CountSheetReader):
    layout = Layout(
        "counts",
        "count sheet",
        (
            DAY,
            GAMING_DATE,
            COUNT_TIME,
            TABLE,
            *_COUNTED,
            SHIFT,
            *COUNT_SIGNERS,
            OPENED,
            DENOMINATIONS,
            *LAST_COLUMNS,
        ),
        required=["day", "table"],
        known_by=[*_PHYSICAL, "opened"],
    )
    entry_types = (Count,)

    def entry(self, values: Values, line: int) -> Count | None:
        if not values["table"]:
            raise refusal("the row has no table", "Fill in its table.")
        house, name = self.sheet.house, values["table"]
        cells = {c.name: values[c.name] for c in _COUNTED if values[c.name] is not None}
        shift = None
        if values["shift"] and house.shifts_on(values["day"]):
            shift = house.shift(values["day"], values["shift"]).name
        elif values["shift"]:
            self._check_one_shift(name, values["day"], values["shift"], cells)
        cells = self._cells_at(name, values["day"], cells)
        if not any(cells.values()) and not cells.keys() & _PHYSICAL:
            cells = {}  # a formula shows a win of 0 in a row that nobody filled in
        if not cells and id_key(values["opened"]) in _NO:
            cells = {NOT_OPENED: 0}
        place = self.sheet.source, name, values["day"]
        return Count(*place, cells, line, shift, signers_in(values)) if cells else None

    def _cells_at(self, name: str, day: str, cells: dict[str, int]) -> dict[str, int]:
        """A cell for a place that the table or the jackpot fund lacks must be empty or 0."""
        house = self.sheet.house
        cells = cells_to_keep(house, name, day, cells)
        if "fees" in cells and not house.table(name).has_fee_box and cells.pop("fees"):
            cause = f"{name} has no fee box to count"
            raise refusal(cause, "Empty the fees cell, or check the table.")
        return cells

    def _check_one_shift(self, table: str, day: str, shift: str, cells: Iterable[str]) -> None:
        """If the house has no shifts, a second shift's count would be taken for a duplicate."""
        self.sheet.notice(
            "took each row for a whole day's count, since the house file has no shifts;"
            " if the day has other counts, add shifts under [casino] and run setup"
        )
        for cell in cells:
            shifts = self._shifts[table, day, cell]
            shifts.add(id_key(shift))
            if len(shifts) > 1:
                raise refusal(
                    f"the {cell} of {table} on {day} is counted by shift"
                    f" ({excerpt(', '.join(sorted(shifts)))}), and the house file has no shifts",
                    "Add shifts under [casino] and run setup, or give one row for the whole day.",
                )

    @cached_property
    def _shifts(self) -> defaultdict[tuple[str, str, str], set[str]]:
        """Under which shifts each figure is given, anywhere in the file."""
        shifts = defaultdict(set)
        for line, named in self.sheet.all_rows():
            values, errors = self.sheet.read_cells(named, line)
            for column in () if errors or not values["shift"] else _COUNTED:
                if values[column.name] is not None:
                    shifts[values["table"], values["day"], column.name].add(id_key(values["shift"]))
        return shifts
