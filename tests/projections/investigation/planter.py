"""Plants clerical errors and thefts in the files of an honest simulated floor.

It edits their rows as a clerk or a thief would, and shares no code with the investigation.
"""

import csv
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

SHIFTS = ("day", "swing", "grave")
ERRORS = (
    "wrong-table",
    "wrong-time",
    "mistyped-amount",
    "wrong-direction",
    "duplicate-slip",
    "missing-slip",
    "missing-hands",
    "miscount",
)
THEFTS = ("round", "uneven", "as-a-slip")
LOGGED = ("CD1", "DY1", "DY2")


class Planted(NamedTuple):
    kind: str
    cause: str
    day: str
    shift: str | None
    table: str
    check: str  # where it must show
    entry: str | None = None


def read(path):
    with path.open(newline="") as stream:
        return list(csv.DictReader(stream))


def write(path, rows):
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def _since_six(row):
    return datetime.fromisoformat(row["time"]) - timedelta(hours=6)


def _day(row):
    return str(_since_six(row).date())


def _entry(row):
    return f"{row['action']}/{row['ref'].lower()}"


def _add(row, cell, dollars):
    row[cell] = str(Decimal(row[cell]) + dollars)


class Planter:
    def __init__(self, rng, play, counts, cage):
        self.rng, self.play, self.counts, self.cage = rng, play, counts, cage
        self.has_shifts = "shift" in counts[0]
        self.used = set()

    def plant(self, kind, day):
        """None if the day gives no chance for it."""
        try:
            if kind in THEFTS:
                return Planted(kind, "unexplained", day, *self.theft(kind, day))
            return Planted(kind, kind, day, *getattr(self, kind.replace("-", "_"))(day))
        except IndexError:
            return None

    def _shift(self, row):
        return SHIFTS[_since_six(row).hour // 8] if self.has_shifts else None

    def _slip(self, day, *, tables=None, only_chips=False):
        """Fills and credits half of the time, since they are few beside the rest."""
        kinds = ("fill", "credit")
        if not only_chips and self.rng.random() < 0.5:
            kinds = ("buy-in", "cash-out")

        def can_show(row):
            if tables or row["table"] in LOGGED:
                return row["table"] in (tables or LOGGED)
            is_cash = row["action"] == "cash-out" and not row.get("tender")
            return bool(self.cage) and (is_cash or row["action"] in ("fill", "credit"))

        slips = [row for row in self.play if row["action"] in kinds and _day(row) == day]
        row = self.rng.choice([row for row in slips if can_show(row) and id(row) not in self.used])
        self.used.add(id(row))
        shows = ("cage", "chips") if row["table"] in ("", "BJ1") else (row["table"], "tray")
        return row, (self._shift(row), *shows)

    def wrong_table(self, day):
        row, where = self._slip(day, tables=LOGGED)
        row["table"] = self.rng.choice([table for table in LOGGED if table != row["table"]])
        return *where, _entry(row)

    def wrong_time(self, day):
        row, where = self._slip(day)
        hours = self.rng.choice((8, 12, 24) if self.has_shifts else (24,)) * self.rng.choice(
            (-1, 1)
        )
        row["time"] = str(datetime.fromisoformat(row["time"]) + timedelta(hours=hours))
        return *where, _entry(row)

    def mistyped_amount(self, day):
        row, where = self._slip(day)
        whole, cents = row["amount"].split(".")
        place = self.rng.randrange(len(whole))
        typed = [
            whole + "0",
            whole.removesuffix("0"),
            whole[1:2] + whole[0] + whole[2:],
            whole[:place] + self.rng.choice("123456789") + whole[place + 1 :],
        ]
        wrong = self.rng.choice([text for text in typed if text != whole and text[:1] > "0"])
        row["amount"] = f"{wrong}.{cents}"
        return *where, _entry(row)

    def wrong_direction(self, day):
        row, where = self._slip(day, only_chips=True)
        row["action"] = "credit" if row["action"] == "fill" else "fill"
        if any(_entry(other) == _entry(row) for other in self.play if other is not row):
            row["ref"] += "-2"  # the import would refuse the same number twice
        return *where, _entry(row)

    def duplicate_slip(self, day):
        row, where = self._slip(day)
        copy = row | {"ref": row["ref"] + self.rng.choice(("A", "-2", " copy"))}
        self.used.add(id(copy))
        self.play.append(copy)
        return *where, _entry(copy)

    def missing_slip(self, day):
        row, where = self._slip(day)
        self.play[:] = [other for other in self.play if other is not row]
        return where

    def missing_hands(self, day):
        table, began, hand = self.rng.choice(LOGGED), {}, None
        for row in self.play:
            if row["table"] == table and row["hand"]:
                if hand is None or row["hand"] != hand[1]:
                    hand = _day(row), row["hand"]
                began.setdefault(hand, []).append(row)
        first = int(self.rng.choice([number for on, number in began if on == day]))
        lost = [began.get((day, str(first + step)), []) for step in range(self.rng.randint(1, 3))]
        if lost[0][-1]["action"] == "void":
            raise IndexError
        gone = {id(row) for rows in lost for row in rows}
        self.play[:] = [row for row in self.play if id(row) not in gone]
        return self._shift(lost[0][0]), table, "fees" if table == "CD1" else "jackpot"

    def _count(self, day, cells):
        """A count, the cell, and the counts of that table or cage that come after it."""
        cell = self.rng.choice(
            [cell for cell in cells if self.cage or cell not in ("cash", "chips")]
        )
        table = self.rng.choice(LOGGED[1:] if cell == "jackpot" else LOGGED)
        rows = [row for row in self.counts if row["table"] == table]
        if cell in ("cash", "chips"):
            table, rows = "cage", self.cage
        index = self.rng.choice([index for index, row in enumerate(rows) if row["day"] == day])
        where = rows[index].get("shift"), table, "tray" if cell == "closer" else cell
        return rows[index], cell, rows[index + 1 :], where

    def miscount(self, day):
        row, cell, _, where = self._count(day, ("closer", "closer", "opener", "jackpot", "cash"))
        dollars = self.rng.choice((5, 20, 25, 90, 100, 500, 1000, self.rng.randint(1, 300)))
        _add(
            row, cell, dollars * self.rng.choice((-1, 1) if Decimal(row[cell]) > dollars else (1,))
        )
        return *where, "/".join(filter(None, ("count", where[1].lower(), day, where[0])))

    def theft(self, kind, day):
        row, cell, later, where = self._count(day, ("closer", "closer", "drop", "cash", "chips"))
        dollars = self.rng.choice((20, 25, 50, 100, 200, 250, 300, 400, 500, 1000, 1500, 2000))
        if kind == "uneven":
            dollars = self.rng.randint(5, 600) * self.rng.choice((1, 5))
        elif kind == "as-a-slip":
            slips = [
                slip
                for slip in self.play
                if slip["ref"] and _day(slip) == day and self._shift(slip) == where[0]
                if where[1] in (slip["table"], "cage")
            ]
            dollars = Decimal(self.rng.choice(slips)["amount"])
        if Decimal(row[cell]) < dollars:
            raise IndexError
        _add(row, cell, -dollars)
        if cell == "drop":  # the cage gets the box as the day ends
            ends = max((n for n, count in enumerate(self.cage) if count["day"] == day), default=0)
            later, cell = self.cage[ends:], "cash"
        for count in later:  # what is taken stays gone
            for name in ("opener", "closer") if cell == "closer" else (cell,):
                _add(count, name, -dollars)
        return where
