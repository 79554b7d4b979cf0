"""Rows of a count sheet."""

from collections.abc import Iterator

from domain.entries import COUNT_CELLS, Count
from domain.money import dollars
from domain.problems import Refused, refusal
from ledger.reading.cells import RawRows, read_id
from ledger.reading.header import COUNT_COLUMNS
from ledger.reading.sheet import Rejected, Sheet


class CountReader:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet

    def read(self, rows: RawRows) -> Iterator[Count | Rejected]:
        for line, cells, text in rows:
            if self._sheet.is_filler(cells):
                continue
            entry = self._read_row(line, cells, text)
            if isinstance(entry, Rejected) or entry.cells:
                yield entry
            else:
                self._sheet.notice("skipped rows in which nothing was counted")

    def unfinished(self) -> Iterator[Rejected]:
        return iter(())

    def _read_row(self, line: int, cells: list[str], text: str) -> Count | Rejected:
        kept = self._sheet.named_cells(cells)
        counted: dict[str, int] = {}
        try:
            self._sheet.check_shape(cells)
        except Refused as error:
            # Its cells are not to be trusted, so that only mending can bring the row back.
            kept, errors = {"day": kept["day"], "note": text}, [error]
        else:
            errors = [e for c in COUNT_COLUMNS if (e := self._read_cell(c, kept, counted))]
        errors = errors or self._drop_absent_boxes(kept["table"], counted)
        if not errors:
            return Count(self._sheet.source, kept["table"], kept["day"], counted, line)
        totals = self._sheet.totals_error(cells)
        problems = [
            problem
            for error in ([totals] if totals else errors)
            for problem in self._sheet.problems(error, line, text)
        ]
        return Rejected(problems, [kept], "count")

    def _read_cell(
        self, column: str, kept: dict[str, str], counted: dict[str, int]
    ) -> Refused | None:
        """Normalises the cell in place, or says why not."""
        text = kept.get(column, "")
        try:
            if column in COUNT_CELLS:
                if (cents := self._sheet.amounts.read(text)) is not None:
                    counted[column], kept[column] = cents, str(dollars(cents))
            elif column == "day":
                kept[column] = self._sheet.times.read_day(text)
            elif name := read_id(text):
                kept[column] = self._sheet.house.table(name).name
            else:
                return refusal("the row has no table", "Fill in its table.")
        except Refused as error:
            return error
        return None

    def _drop_absent_boxes(self, name: str, counted: dict[str, int]) -> list[Refused]:
        table = self._sheet.house.table(name)
        boxes = (("fees", "fee box", table.has_fee_box), ("jackpot", "jackpot", table.has_jackpot))
        return [
            refusal(
                f"{name} has no {box} to count", f"Empty the {column} cell, or check the table."
            )
            for column, box, is_there in boxes
            if not is_there and counted.pop(column, 0)
        ]
