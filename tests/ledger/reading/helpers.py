"""A two-table casino, and ways to read a few lines as a file."""

from dataclasses import replace
from pathlib import Path

from msgspec import structs

from domain.entries.entries import Count, Hand
from domain.house.house import Casino, House, Table
from domain.ids import id_key, label_key
from domain.problems import Refused
from ledger.formats.command_line import as_typed
from ledger.reading import InputFile, ReadOptions, Rejected

HOUSE = House(
    Casino(name="Test Room", timezone="America/Los_Angeles"),
    {
        "cd1": Table("CD1", "china-dragon", {}, has_fee_box=True),
        "dy1": Table("DY1", "dynamite", {}, has_jackpot=True),
    },
)
EXAMPLE = Path(__file__).parents[3] / "example"
HEADER = "time,table,hand,action,player,amount,cards,ref,dealer,note"
COUNT_HEADER = "day,table,opener,closer,drop,fees,jackpot"
AT = "2026-03-01 20:00:00"


def house_with(**settings):
    return structs.replace(HOUSE, casino=replace(HOUSE.casino, **settings))


def row(action, player="", amount="", cards="", *, time=AT, table="CD1", hand="1", **rest):
    tail = (rest.get(column, "") for column in ("ref", "dealer", "note"))
    return ",".join((time, table, hand, action, player, amount, cards, *tail))


def buy_in(amount="20.00", player="P1", **cells):
    return row("buy-in", player, amount, hand="", **cells)


def hand(label="1", **cells):
    return [row("ante", "P1", "5.00", hand=label, **cells), row("end", hand=label, **cells)]


def log(*lines, header=HEADER):
    return "\n".join((header, *lines, ""))


def content(entry):
    """What identifies an entry's content: no source, lines, notes or letter case."""

    def of_row(step):
        ids = {name: id_key(getattr(step, name)) for name in ("player", "dealer")}
        return structs.replace(step, note="", line=0, ref=label_key(step.ref), **ids)

    if isinstance(entry, Rejected):
        raise AssertionError([str(problem) for problem in entry.problems])
    if isinstance(entry, Hand):
        return entry.table, entry.day, label_key(entry.label), [of_row(r) for r in entry.rows]
    if isinstance(entry, Count):
        return entry.table, entry.day, dict(entry.cells)
    return entry.table, entry.day, of_row(entry.row), entry.repeat


class Reader:
    """Saves text or bytes as a file, and reads it."""

    def __init__(self, folder):
        self.path = folder / "play.csv"
        self.notices = []

    def entries(self, data, house=HOUSE, **options):
        self.path.write_bytes(data.encode() if isinstance(data, str) else data)
        with InputFile(self.path, house, ReadOptions(**options)) as file:
            self.notices = file.notices
            return list(file.entries())

    def contents(self, data, **options):
        return [content(entry) for entry in self.entries(data, **options)]

    def problems(self, data, **options):
        try:
            entries = self.entries(data, **options)
        except Refused as error:
            return list(error.problems)
        return [p for entry in entries if isinstance(entry, Rejected) for p in entry.problems]

    def message(self, data, **options):
        """The file's one problem."""
        [problem] = self.problems(data, **options)
        return f"{as_typed(problem.told)}. {as_typed(problem.remedy)}"
