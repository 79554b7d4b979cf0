"""A simulated month's files, open for more to be written in. Every count stays right."""

import csv
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from domain.house.house import House, Table
from domain.house.shifts import Shift
from domain.ids import ANONYMOUS

Row = dict[str, str]
_SMALL_CHANGE = 1_200
_SLIP_COLUMNS = ("time", "action", "table", "player", "amount", "tender", "ref")
# What each slip at a cage does to the cage, for each dollar. `tender` stands for the slip's own.
_AT_THE_CAGE = {
    "buy-in": {"tender": 1, "chips": -1},
    "cash-out": {"tender": -1, "chips": 1},
    "fill": {"chips": -1},
    "marker": {"markers": 1, "chips": -1},
    "marker-payment": {"markers": -1, "tender": 1},
    "opening-marker": {"markers": 1},
    "promotion": {"tender": -1},
    "returned-check": {},
}


class Files(NamedTuple):
    play: Path
    counts: Path
    cage_counts: Path


class Papers:
    """Amounts here are whole dollars."""

    def __init__(self, house: House, files: Files) -> None:
        self.house, self._files = house, files
        self.counts, self.cage_counts = _read(files.counts), _read(files.cage_counts)
        self.days = sorted({row["day"] for row in self.counts})
        tables = house.tables.values()
        self.logged = [table for table in tables if table.is_logged_on(self.days[0])]
        self.counted = [table for table in tables if table.is_banked and table not in self.logged]
        self._slips: list[Row] = []

    def at(self, day: str, hours: float) -> datetime:
        """So many hours into a gaming day."""
        return self.house.casino.calendar.start_of(day) + timedelta(seconds=int(hours * 3600))

    def shift_of(self, count: Row) -> Shift:
        return self.house.shift(count["day"], count.get("shift") or None)

    def counts_of(self, table: str) -> list[Row]:
        return [row for row in self.counts if row["table"] == table]

    def dealers_by_count(self) -> Mapping[str, list[Row]]:
        """The counts of the shifts in which each dealer dealt."""
        calendar, dealt = self.house.casino.calendar, defaultdict(set)
        for row in _read(self._files.play):
            if row["action"] == "end":
                moment = calendar.parse_time(row["time"])
                dealt[row["table"], calendar.gaming_day(moment)].add((row["dealer"], moment))
        counts = defaultdict(list)
        for count in self.counts:
            shift, hands = self.shift_of(count), dealt[count["table"], count["day"]]
            for dealer in sorted({dealer for dealer, moment in hands if shift.holds(moment)}):
                counts[dealer].append(count)
        return counts

    def slip(
        self, moment: datetime, action: str, player: str, dollars: int, tender: str = ""
    ) -> None:
        """At the main cage."""
        self._write(moment, action, "", player, dollars, tender)
        # A patron's check goes into the cage, and the house's own is drawn on the bank.
        holding = {"check": "checks" if action != "cash-out" else ""}.get(tender, tender)
        for name, sign in _AT_THE_CAGE[action].items():
            self.change_cage(moment, holding if name == "tender" else name, sign * dollars)

    def fill(self, moment: datetime, table: Table, dollars: int) -> None:
        """The chips leave the cage. The table's count is left as it was."""
        if dollars:
            self._write(moment, "fill", table.name, "", dollars, "")
            self.change_cage(moment, "chips", -dollars)

    def buy_at(self, moment: datetime, table: Table, player: str, dollars: int, kept: int) -> None:
        """A player buys in, and leaves the table with `kept`. A fill makes the tray good."""
        self._write(moment, "buy-in", table.name, player, dollars, "")
        self.fill(moment, table, kept)
        [count] = (row for row in self.counts_of(table.name) if self.shift_of(row).holds(moment))
        self.change_drop(count, dollars)

    def change_drop(self, count: Row, dollars: int) -> None:
        add(count, "drop", dollars)
        last_second = self.at(count["day"], 24) - timedelta(seconds=1)
        self.change_cage(last_second, "cash", dollars)

    def change_cage(self, moment: datetime, holding: str, dollars: int) -> None:
        for count in self.cage_counts:
            if holding in count and self.shift_of(count).ends > moment:
                add(count, holding, dollars)

    def take_from_tray(self, count: Row, dollars: int) -> None:
        """What goes missing stays missing, so the shortage shows once."""
        add(count, "closer", -dollars)
        for later in self.counts_of(count["table"]):
            if self.shift_of(later).starts >= self.shift_of(count).ends:
                add(later, "opener", -dollars)
                add(later, "closer", -dollars)

    def leave_out_small_change(self) -> None:
        """Make the month quicker to import, by writing less of what no pattern could involve.

        Small buy-ins at counted tables go unrated, and each shift's small cash-outs share a slip.
        """
        calendar, counted = self.house.casino.calendar, {table.name for table in self.counted}
        starts = sorted({self.shift_of(count).starts for count in self.cage_counts})
        kept: list[Row] = []
        shared: dict[int, Row] = {}
        for row in _read(self._files.play):
            is_buy_in = row["action"] == "buy-in" and row["table"] in counted
            is_cash_out = row["action"] == "cash-out" and not row["tender"]
            if not (is_buy_in or is_cash_out) or Decimal(row["amount"]) > _SMALL_CHANGE:
                kept.append(row)
            elif is_cash_out:
                shift = bisect_right(starts, calendar.parse_time(row["time"]))
                if shift in shared:
                    add(shared[shift], "amount", Decimal(row["amount"]))
                else:
                    kept.append(shared.setdefault(shift, row | {"player": ANONYMOUS}))
        _write(self._files.play, kept, kept[0])

    def save(self, slips: Path) -> list[Path]:
        """Gives all the files, in the order in which to import them."""
        _write(slips, sorted(self._slips, key=lambda slip: slip["time"]), _SLIP_COLUMNS)
        _write(self._files.counts, self.counts, self.counts[0])
        _write(self._files.cage_counts, self.cage_counts, self.cage_counts[0])
        return [self._files.play, slips, self._files.counts, self._files.cage_counts]

    def _write(self, moment: datetime, *cells: object) -> None:
        values = moment.isoformat(), *map(str, cells), f"{self.days[0]}/{len(self._slips) + 1}X"
        self._slips.append(dict(zip(_SLIP_COLUMNS, values, strict=True)))


def add(row: Row, cell: str, dollars: int | Decimal) -> None:
    row[cell] = str(Decimal(row[cell]) + dollars)


def drop_of(count: Row) -> int:
    return int(Decimal(count["drop"]))


def _read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def _write(path: Path, rows: Iterable[Row], columns: Iterable[str]) -> None:
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(columns))
        writer.writeheader()
        writer.writerows(rows)
