"""A play log as entries (hands and slips), to and from CSV."""

import csv
import io
from dataclasses import dataclass

from tests.model.house import House
from tests.model.money import dollars

COLUMNS = ("time", "table", "hand", "action", "player", "amount", "cards", "ref", "dealer", "note")
DEALER = "dealer"


@dataclass(eq=False)
class Entry:
    """A hand or a slip. Entries compare by identity, so they can go in sets."""

    rows: list
    day: str
    mistake: str | None = None  # the finding kind that was planted; the books never read it

    @property
    def table(self):
        return self.rows[0]["table"] or None

    @property
    def hand(self):
        return self.rows[0]["hand"] or None

    @property
    def action(self):
        """A slip's action; for a hand, the one that closes it: `end` or `void`."""
        return self.rows[-1]["action"]

    @property
    def ref(self):
        return self.rows[0]["ref"] or None


class Floor:
    """A house file and the entries played under it, in the order in which they began."""

    def __init__(self, house_toml):
        self.house_toml = house_toml
        self.house = House(house_toml)
        self.tables = self.house.tables
        self.entries = []

    @property
    def days(self):
        return sorted({entry.day for entry in self.entries})

    def in_play_order(self, entries):
        return sorted(entries, key=lambda entry: self.house.instant(entry.rows[0]))

    def csv_text(self, entries=None):
        chosen = self.in_play_order(self.entries if entries is None else entries)
        rows = [row for entry in chosen for row in entry.rows]
        return write_csv(COLUMNS, sorted(rows, key=self.house.instant))


def new_row(action, player="", amount=None, cards=()):
    return dict.fromkeys(COLUMNS, "") | {
        "action": action,
        "player": player,
        "amount": "" if amount is None else dollars(amount),
        "cards": " ".join(cards),
    }


def write_csv(columns, rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def floor_from_files(house_toml_text, play_csv_text):
    """Read a log that has no errors and no duplicates."""
    floor = Floor(house_toml_text)
    entries, open_hands = [], {}
    for row in _tidy_rows(play_csv_text, floor.tables):
        key = row["table"], row["hand"]
        entry = open_hands.pop(key, None)
        if entry is None:
            entry = Entry([], floor.house.gaming_day(row))
            entries.append(entry)
        entry.rows.append(row)
        if row["hand"] and row["action"] not in ("end", "void"):
            open_hands[key] = entry
    if open_hands:
        raise ValueError(f"hands without an end: {sorted(open_hands)}")
    floor.entries = floor.in_play_order(entries)
    return floor


def _tidy_rows(text, tables):
    """Rows with every column, and with each id in its first spelling."""
    spellings = {
        "table": {name.casefold(): name for name in tables},
        "player": {DEALER: DEALER},
        "hand": {},
    }
    for given in csv.DictReader(io.StringIO(text)):
        row = {column: (given.get(column) or "").strip() for column in COLUMNS}
        for column, known in spellings.items():
            row[column] = known.setdefault(row[column].casefold(), row[column])
        yield row
