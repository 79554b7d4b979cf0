"""What every kind of count sheet shares: a row is one count, of one place, day and shift."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from datetime import time

from msgspec import structs

from domain.calendar import add_days
from domain.counts import NOT_OPENED
from domain.entries.columns import COUNT_SIGNERS
from domain.entries.entries import CageCount, Count, Pile
from domain.problems import Problem, Refused, refusal
from domain.rules.intake.count_days import gaming_day_of_count
from domain.rules.intake.denominations import denomination_name, itemise
from ledger.reading.cells import RawRows
from ledger.reading.sheets.denominations import figures_in_cell, figures_in_piles, in_one_cell
from ledger.reading.sheets.sheet import Read, Rejected, Sheet, SheetReader, Values
from ledger.reading.values.times import split_time_of_day


def signers_in(values: Values) -> dict[str, str]:
    return {column.name: values[column.name] for column in COUNT_SIGNERS if values[column.name]}


class CountSheetReader(SheetReader):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._unread_beside: dict[object, list[str]] = {}  # each count, when it first came
        self._counted = [column.name for column in self.layout.columns if column.holds == "amount"]

    @abstractmethod
    def entry(self, values: Values, line: int) -> Count | None:
        """From every column's value. None if the row holds nothing to book."""

    @staticmethod
    def values_of(count: Count) -> list[Values]:
        cells = {"opened": "no"} if NOT_OPENED in count.cells else count.cells
        table = {"cage" if isinstance(count, CageCount) else "table": count.table}
        more = {**count.details, "denominations": in_one_cell(figures_in_piles(count.piles))}
        return [{"day": count.day, **table, "shift": count.shift or "", **cells, **more}]

    def read(self, rows: RawRows) -> Iterator[Read]:
        sheet = self.sheet
        told: list[Problem] = []  # the wrong total for which the rows above it were refused
        for line, cells, text in rows:
            if sheet.is_filler(cells):
                continue
            if sheet.margins.is_margin(cells):
                problems = sheet.margins.problems_of_totals(line, text)
                if problems and problems != told:
                    yield self._rejected(problems, {"note": text}, line)
            elif entry := self._read_row(line, cells, text):
                told = entry.problems if isinstance(entry, Rejected) else told
                yield entry
            else:
                sheet.notice("skipped rows in which nothing was counted")

    def _values_in(self, named: dict[str, str], cells: list[str], line: int) -> Values:
        """Leaves what could be read in `named`, in its clean form, for a rejects file."""
        sheet = self.sheet
        if sheet.dates == "calendar" and not named.get("count_time", "").strip():
            with suppress(Refused):
                day, at = split_time_of_day(named["day"])
                named |= {"day": day, "count_time": at.isoformat()} if at and at != time() else {}
        values, errors = sheet.read_cells(named, line)
        named |= sheet.kept(named, values)
        if errors:
            raise Refused(*(problem for error in errors for problem in error.problems))
        values["piles"] = self._add_up_denominations(values, named, cells)
        values["day"] = self._gaming_day(values, named, line)
        named["day"] = values["day"]
        return values

    def _read_row(self, line: int, cells: list[str], text: str) -> Read | None:
        sheet, named = self.sheet, self.sheet.named_cells(cells, line)
        # A row whose cells cannot be trusted is kept in the note, for a person to retype.
        in_doubt = {"day": named.get("day", ""), "note": text}
        if flaw := sheet.flaw(cells):
            return self._rejected(sheet.problems(flaw, line, text), in_doubt, line)
        try:
            values = self._values_in(named, cells, line)
            count = self.entry(values, line)
            if count:
                self._check_not_told_apart(count, cells, values["count_time"])
        except Refused as error:
            if parts := sheet.header.parts_of(cells):
                named["denominations"] = in_one_cell(parts)
            kept = in_doubt if named.get("count_time") else named
            return self._rejected(sheet.problems(error, line, text), kept, line)
        if not count:
            return None
        if piles := tuple(pile for pile in values["piles"] if pile.cell in count.cells):
            count = structs.replace(count, piles=piles)
        if problems := sheet.margins.problems_of_row(line):
            return self._rejected(problems, sheet.kept(named, self.values_of(count)[0]), line)
        return count

    def _rejected(self, problems: list[Problem], cells: dict[str, str], line: int) -> Rejected:
        return Rejected(problems, [cells], self.layout.name, [line], self.sheet.source)

    def _add_up_denominations(
        self, values: Values, named: dict[str, str], cells: list[str]
    ) -> list[Pile]:
        """Gives each cell that comes by denomination its total."""
        figures: dict[str, dict[int, int]] = {}
        set_aside = figures_in_cell(named.get("denominations", ""), self._counted)
        for part, text in (*self.sheet.header.parts_of(cells), *set_aside):
            try:
                figure = self.sheet.read_amount(text)
            except Refused as error:
                [problem], name = error.problems, denomination_name(part.denomination)
                raise refusal(f"under {name}, {problem.cause}", problem.remedy) from None
            if figure is not None:
                of_cell = figures.setdefault(part.cell, {})
                of_cell[part.denomination] = of_cell.get(part.denomination, 0) + figure
        piles = []
        for cell in figures:
            usually = self.sheet.settings.denominations
            values[cell], of_this_cell = itemise(cell, figures[cell], values[cell], usually)
            piles += of_this_cell
        return piles

    def _gaming_day(self, values: Values, named: dict[str, str], line: int) -> str:
        sheet, day = self.sheet, str(values["day"])
        if named.get("gaming_date") or sheet.header.has_gaming_days:
            return day
        if stated := sheet.margins.stated_at(line).get("gaming_date"):
            self._check_against_heading(day, stated)
        if not re.search("[0-9]", values["count_time"]) or sheet.dates == "gaming":
            return day
        _, at = split_time_of_day(values["count_time"])
        if at is None:
            raise refusal(f"'{values['count_time']}' is not a time of day", "Write it as 05:45.")
        counted = [name for name in self._counted if values[name] is not None]
        if not counted and not values.get("opened"):
            return day
        return gaming_day_of_count(day, at, counted, values["shift"], sheet.dates, sheet.house)

    def _check_against_heading(self, day: str, stated: str) -> None:
        """The morning after is when the counting was done, and is not the gaming day."""
        try:
            gaming_day = self.sheet.times.read_day(stated)
        except Refused:
            return  # such as a range of days
        if day == add_days(gaming_day, 1) and self.sheet.dates != "calendar":
            raise refusal(
                f"the row is dated {day}, under a heading that gives the gaming date {gaming_day}",
                "If the heading is right, delete the column of dates. If the rows are, name that"
                " column day.",
            )

    def _check_not_told_apart(self, count: Count, cells: list[str], time_of_day: str) -> None:
        """A second box or window with the same figures would pass for the first's duplicate."""
        unread = self.sheet.header.unread
        if not (unread or time_of_day):
            return
        here = [time_of_day, *(cells[place] if place < len(cells) else "" for place in unread)]
        key = count.table, count.day, count.shift, *count.cells.items()
        first = self._unread_beside.setdefault(key, here)
        names = ["the time", *(f"the unknown column '{name}'" for name in unread.values())]
        for name, was, cell in zip(names, first, here, strict=True):
            if was != cell:
                raise refusal(
                    f"{count.table} is counted twice on {count.day}, and only {name} tells the"
                    " rows apart",
                    "Add them up in one row, or delete one. If they are shifts, name the column"
                    " shift, and add shifts under [casino].",
                )
