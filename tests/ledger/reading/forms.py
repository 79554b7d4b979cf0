"""Writes clean rows again in a random mix of the forms that people save files in.

Rows are dicts of text, as csv.DictReader gives them for a clean play log or count sheet.
"""

import csv
import gzip
import io
import json
import unicodedata
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from random import Random
from typing import NamedTuple
from zoneinfo import ZoneInfo

import xlsxwriter

AMOUNTS = ("amount", "opener", "closer", "drop", "fees", "jackpot")
AMOUNTS += ("cash", "chips", "checks", "markers")
OTHER_NAMES = {"hand": "Hand #", "player": "Patron", "time": "Timestamp", "day": "Gaming Day"}
OTHER_ACTIONS = {"bet": "play", "jackpot-bet": "dynamite bet", "fee": "collection"}
SUIT_SIGNS = str.maketrans("cdhs", "♣♦♥♠")
DAY_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%m/%d/%Y", "%d/%m/%Y")
DAY_FORMS += ("%y-%m-%d",)
DATE_ORDERS = {"%m/%d/%Y": "mdy", "%d/%m/%Y": "dmy", "%d.%m.%Y": "dmy", "%y-%m-%d": "ymd"}


class Saved(NamedTuple):
    data: bytes
    suffix: str
    options: dict[str, str]  # what the reader has to be told, by the name of its option


def save_in_random_form(
    rows, chance: Random, timezone="America/Los_Angeles", day_starts="06:00"
) -> Saved:
    return _Form(chance, ZoneInfo(timezone), day_starts).save(rows)


class _Form:
    def __init__(self, chance, zone, day_starts):
        self.chance, self.zone, self.day_starts = chance, zone, day_starts
        self.container = chance.choice(("csv", "csv", "csv", "jsonl", "xlsx"))
        self.encoding = "utf-8"
        if self.container == "csv":
            self.encoding = chance.choice(("utf-8", "utf-8-sig", "utf-16", "cp1252"))
        self.is_typed = self.container != "csv" and self.maybe()
        self.day_form = chance.choice(DAY_FORMS)
        self.time_form = chance.choice(("%H:%M:%S", "%I:%M:%S %p", "offset", "utc", "zone"))
        self.has_date_column = self.time_form.startswith("%") and self.maybe(0.3)
        self.date_column = chance.choice(("date", "gaming date"))
        self.marks = chance.choice((",.", ".,", " ,", "'."))  # grouping, then decimal

    def maybe(self, likelihood=0.5):
        return self.chance.random() < likelihood

    def save(self, rows):
        spelt = [self.row(row) for row in rows]
        columns = list(spelt[0])
        self.chance.shuffle(columns)
        table = [[self.name(column) for column in columns]]
        table += [[row[column] for column in columns] for row in spelt]
        if self.maybe(0.3):
            table = [
                [*table[0], "Status", "Currency"],
                *([*cells, "OK", "USD"] for cells in table[1:]),
            ]
        data = getattr(self, f"as_{self.container}")(table)
        order = DATE_ORDERS.get(self.day_form)
        options = {"date_order": order} if order else {}
        if self.container != "xlsx" and self.maybe(0.2):
            return Saved(gzip.compress(data), f".{self.container}.gz", options)
        return Saved(data, f".{self.container}", options)

    def name(self, column):
        other = OTHER_NAMES.get(column, column)
        return self.chance.choice((column, column.upper(), f" {column.title()} ", other))

    def row(self, row):
        spelt = {column: self.cell(column, text) if text else "" for column, text in row.items()}
        if "ref" in row and not row["ref"] and self.maybe(0.1):
            spelt["ref"] = self.chance.choice(("-", "n/a", "NULL"))
        if "time" in row:
            spelt |= self.time(datetime.fromisoformat(row["time"]))
        return spelt

    def cell(self, column, text):
        if column in AMOUNTS:
            return self.amount(Decimal(text))
        if column == "day":
            day = date.fromisoformat(text)
            return day if self.is_typed and self.container == "xlsx" else f"{day:{self.day_form}}"
        if column == "action":
            other = OTHER_ACTIONS.get(text, text)
            return self.chance.choice(
                (text.replace("-", " ").title(), text.replace("-", "_"), other)
            )
        if column in ("shift", "tender"):
            return self.chance.choice((text, text.upper(), f" {text.title()} "))
        if column == "cards":
            return self.cards(text.split())
        if column == "hand" and self.is_typed and text.isdigit():
            return float(text)
        if column in ("table", "player", "hand"):
            form = "NFC" if self.encoding == "cp1252" else "NFD"
            decomposed = unicodedata.normalize(form, text)
            pasted = text.replace(" ", "\xa0 ").replace("'", "’") + "\xad"
            spellings = text, text.swapcase(), f" {text} ", decomposed, pasted, f'="{text}"'
            return self.chance.choice(spellings)
        return text

    def amount(self, value):
        if self.is_typed:
            return float(value)
        if not value and self.maybe():
            return " $-   "
        grouped = f"{value:,.2f}".translate(str.maketrans(",.", self.marks))
        shortest = f"{value.normalize():f}".replace(".", self.marks[1])
        return self.chance.choice((grouped, f"${grouped}", shortest))

    def cards(self, cards):
        if self.encoding != "cp1252" and self.maybe():
            cards = [card.translate(SUIT_SIGNS) for card in cards]
        if self.maybe():
            cards = [{"A": "Ace", "X": "joker"}.get(c, c).replace("T", "10") for c in cards]
        text = self.chance.choice((" ", "-", ",", ", ")).join(cards)
        return text.lower() if self.maybe() else text

    def time(self, moment):
        local = moment.astimezone(self.zone) if moment.tzinfo else moment.replace(tzinfo=self.zone)
        is_repeated = local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()
        if self.time_form == "zone":
            return {"time": f"{local.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}", "time zone": "UTC"}
        is_gaming = self.has_date_column and self.date_column != "date"
        is_early = is_gaming and f"{local:%H:%M}" < self.day_starts
        day = f"{local - timedelta(days=is_early):{self.day_form}}"
        if self.time_form == "offset" or is_repeated or local.microsecond:
            cell = local.isoformat()
        elif self.time_form == "utc":
            cell = f"{local.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        elif self.is_typed and self.container == "xlsx":
            cell = local.time() if self.has_date_column else local.replace(tzinfo=None)
        else:
            cell = f"{'' if self.has_date_column else day} {local:{self.time_form}}".strip()
        return {"time": cell, self.date_column: day} if self.has_date_column else {"time": cell}

    def cluttered(self, table):
        header, *rows = table
        for extra in ([], [""] * len(header), header):
            if self.maybe(0.3):
                rows.insert(self.chance.randint(0, len(rows)), extra)
        titles = [["Floor report", "page 1"], []] if self.maybe(0.3) else []
        return [*titles, header, *rows]

    def as_csv(self, table):
        separator = self.chance.choice(",;\t|")
        line_end = self.chance.choice(("\n", "\r\n", "\r"))
        quoting = self.chance.choice((csv.QUOTE_MINIMAL, csv.QUOTE_ALL))
        text = io.StringIO()
        if self.maybe(0.2):
            text.write(f"sep={separator}{line_end}")
        writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
        writer.writerows(self.cluttered(table))
        content = text.getvalue()
        if self.maybe(0.1):  # as a spreadsheet saves a file that it opened into one column
            lines = (line.replace('"', '""') for line in content.split(line_end))
            content = "".join(f'"{line}"{line_end}' for line in lines)
        return content.encode(self.encoding)

    def as_jsonl(self, table):
        header, *rows = table
        empty = self.chance.choice(("", None))
        records = (
            {name: empty if cell == "" else cell for name, cell in zip(header, row, strict=True)}
            for row in rows
        )
        return "".join(f"{json.dumps(record)}\n" for record in records).encode()

    def as_xlsx(self, table):
        sheets = {"Cover": [["Nothing here"]]} if self.maybe() else {}
        return workbook(sheets | {"Log": self.cluttered(table)}, date_1904=self.maybe())


def workbook(sheets, **options):
    """An xlsx file of the given rows, by sheet name."""
    data = io.BytesIO()
    settings = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss", **options}
    with xlsxwriter.Workbook(data, {"strings_to_formulas": False, **settings}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows):
                for place, cell in enumerate(cells):
                    if isinstance(cell, tuple):  # a formula, and its stored value
                        sheet.write_formula(number, place, cell[0], None, cell[1])
                    else:
                        sheet.write(number, place, cell)
    return data.getvalue()
