"""A small room that uses every feature, day after day, and keeps its books in good order."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path
from typing import Any

from ledger import Ledger
from ledger.log.tree import origin_of
from ledger.nightly.memory import Memory

SIGNED: dict[str, Any] = {"reason": "seen", "approved_by": "Lee"}
_REGULARS, _BORROWERS = 20, 7
_DAYS_TO_REPAY = 4
_HOUSE = """
[casino]
timezone = "UTC"
day_starts = "00:00"

[funds.Big]
opening = 1000
reserve_percent = 20
reseed = 50

[tables.BJ1]
game = "blackjack"
log = "none"
opening_tray = 10000

[tables.DY1]
game = "dynamite"
ante = 5
opening_tray = 500000
fund = "Big"

[tables.DY2]
game = "dynamite"
ante = 5
opening_tray = 500000
fund = "Big"

[cage]
opening_cash = 1000000
opening_chips = 9000000

[cages.window2]
opening_cash = 20000
opening_chips = 30000

[tax]
brackets = [[0, 3.5], [50000, 4.5]]

[controls]
jackpot_record = 25

[credit]
"""
Row = dict[str, object]


class Room:
    """Keeps its own tally of every place, so that its counts agree with the books."""

    def __init__(self, ledger: Ledger, folder: Path) -> None:
        self.ledger = ledger
        self.folder = folder
        self._cents = Counter(
            {"DY1": 500_000_00, "DY2": 500_000_00, "meter": 1000_00}
            | {"cash": 1_000_000_00, "chips": 9_000_000_00, "window2 cash": 20_000_00}
        )
        self._refs: Counter[str] = Counter()
        self._unpaid: list[tuple[date, str, str]] = []
        self._bank_lines: list[tuple[date, str, str, int]] = []
        self._in_bank = 0
        self._credit_limit = 5000
        self._set_up()

    def trade(self, days: Sequence[date]) -> None:
        """Book these days a month at a time, answer all that comes up, and close them."""
        for _, group in groupby(days, lambda day: day.month):
            month = list(group)
            self.book(month)
            self._import_statement(month)
            answer(self.ledger, month[-1])
            self.ledger.close_day(month[-1], through=True, approved_by="Lee")
            if month[-1] != days[-1]:
                self._correct(month)

    def book(self, days: Sequence[date]) -> None:
        self.ledger.import_files(self.write_sheets(days, self.folder))

    def write_sheets(self, days: Sequence[date], folder: Path) -> list[Path]:
        sheets: dict[str, list[Row]] = {"play": [], "tables": [], "cages": []}
        for day in days:
            openers = self._cents.copy()
            sheets["play"] += [*self._slips(day), *self._hands(day)]
            sheets["tables"] += self._table_counts(day, openers)
            sheets["cages"] += self._cage_counts(day)
        return [_write(folder / f"{name}.csv", rows) for name, rows in sheets.items()]

    def _set_up(self, applies_from: str | None = None) -> None:
        limits = "".join(f"B{one} = {self._credit_limit}\n" for one in range(_BORROWERS))
        (house := self.folder / "house.toml").write_text(_HOUSE + limits)
        self.ledger.setup(house, applies_from=applies_from, **SIGNED)

    def _slip(self, day: date, action: str, dollars: int, **cells: object) -> Row:
        self._refs[action] += 1
        ref = f"{action.upper().replace('-', '')}{self._refs[action]}"
        return {"time": f"{day} 12:00:00", "action": action, "amount": dollars, "ref": ref, **cells}

    def _at_cage(self, cash: int = 0, chips: int = 0, markers: int = 0) -> None:
        self._cents.update(cash=cash * 100, chips=chips * 100, markers=markers * 100)

    def _slips(self, day: date) -> Iterator[Row]:
        number = day.toordinal()
        for seat in range(2):
            player = f"P{(number * 2 + seat) % _REGULARS}"
            yield self._slip(day, "buy-in", 200, table="BJ1", player=player)
            yield self._slip(day, "cash-out", 150, player=player)
        yield self._slip(day, "fill", 300, table="BJ1")
        self._at_cage(cash=400 - 300, chips=300 - 300)
        while self._unpaid and self._unpaid[0][0] <= day:
            _, borrower, marker = self._unpaid.pop(0)
            yield self._slip(day, "marker-payment", 500, player=borrower, pays=marker)
            self._at_cage(cash=500, markers=-500)
        if number % 2:
            borrower = f"B{number % _BORROWERS}"
            yield (slip := self._slip(day, "marker", 500, player=borrower))
            self._unpaid.append((day + timedelta(_DAYS_TO_REPAY), borrower, str(slip["ref"])))
            self._at_cage(chips=-500, markers=500)
        if day.weekday() == 0:
            yield from self._weekly_slips(day)
        if day.day == 10:  # a newcomer who needs a currency report, and is later found to be known
            yield self._slip(day, "buy-in", 10_500, player=newcomer(day))
            self._at_cage(cash=10_500, chips=-10_500)

    def _weekly_slips(self, day: date) -> Iterator[Row]:
        yield (deposit := self._slip(day, "bank-deposit", 1000))
        self._in_bank += 1000
        self._bank_lines.append((day, str(deposit["ref"]), "1000.00", self._in_bank))
        yield self._slip(day, "transfer", 10, cage="cage", to="window2")
        self._cents["window2 cash"] += 10_00
        yield self._slip(day, "front-money", 400, player="Fay")
        yield self._slip(day, "front-money-out", 400, player="Fay") | {"time": f"{day} 13:00:00"}
        yield self._slip(day, "promotion", 20, player="P1")
        yield self._slip(day, "paid-out", 30, account="Repairs")
        cup = {"player": "P2", "tournament": f"Cup {day:%Y-%m}"}
        yield self._slip(day, "tournament-entry", 100, **cup)
        yield self._slip(day, "tournament-fee", 10, **cup)
        yield self._slip(day, "tournament-prize", 100, **cup) | {"time": f"{day} 13:00:00"}
        self._at_cage(cash=-1000 - 10 - 20 - 30 + 10)

    def _hands(self, day: date) -> Iterator[Row]:
        """One at each table. Once a month the jackpot is won, and once a hand is misdealt."""
        player = f"P{day.toordinal() % _REGULARS}"
        for hour, table in ((20, "DY1"), (21, "DY2")):
            yield self._slip(day, "buy-in", 6, table=table, player=player)
            self._cents.update({table: -1_00, "meter": 80, "reserve": 20, "cash": 6_00})
            cards, ending = "8 9 K", [("fold", player, "", "")]
            if (day.day, table) == (15, "DY2"):
                won, seed = self._cents["meter"], min(self._cents["reserve"], 50_00)
                self._cents.update({table: -60_00, "meter": seed - won, "reserve": -seed})
                cards, ending = "A 2 3", [("bet", player, "10", ""), ("payout", player, "70", "")]
                ending.append(("jackpot-payout", player, _dollars(won), ""))
            if (day.day, table) == (20, "DY1"):
                cards = "8 9"
            rows = [("jackpot-bet", player, "1", ""), ("ante", player, "5", "")]
            rows += [("deal", player, "", cards), ("deal", "dealer", "", "A 2 5"), *ending]
            hand = {"time": f"{day} {hour}:00:00", "table": table, "hand": 1, "dealer": "D1"}
            for row in (*rows, ("end", "", "", "")):
                yield hand | dict(zip(("action", "player", "amount", "cards"), row, strict=True))

    def _table_counts(self, day: date, openers: Counter[str]) -> Iterator[Row]:
        cents, signers = self._cents, {"day": day, "counted_by": "Kim", "verified_by": "Lou"}
        yield {**signers, "table": "BJ1", "opener": 10_000, "closer": 10_000, "drop": 400}
        for table in ("DY1", "DY2"):
            tray = {"opener": _dollars(openers[table]), "closer": _dollars(cents[table])}
            yield {**signers, "table": table, "drop": 6, **tray}
        fund = {"jackpot": _dollars(cents["meter"]), "reserve": _dollars(cents["reserve"])}
        yield {**signers, "table": "Big", **fund}

    def _cage_counts(self, day: date) -> Iterator[Row]:
        held = {name: _dollars(self._cents[name]) for name in ("cash", "chips", "markers")}
        yield {"day": day, "cage": "cage", "checks": 0, **held}
        cash = _dollars(self._cents["window2 cash"])
        yield {"day": day, "cage": "window2", "checks": 0, "cash": cash, "chips": 30_000}

    def _import_statement(self, month: Sequence[date]) -> None:
        lines: list[Row] = [
            {"Date": day, "Description": f"DEPOSIT {ref}", "Amount": amount, "Balance": balance}
            for day, ref, amount, balance in self._bank_lines
        ]
        self._bank_lines.clear()
        if lines:
            self.ledger.import_statement(_write(self.folder / f"{month[0]:%Y-%m}.csv", lines))

    def _correct(self, month: Sequence[date]) -> None:
        """A late slip after every month, a merge after each quarter, and new limits each year."""
        last = month[-1]
        self.ledger.book([self._slip(last, "cash-out", 40, player="P3")])
        if last.month % 3 == 0 and last.replace(day=10) in month:
            self.ledger.merge_players(newcomer(last), f"P{last.month}", **SIGNED)
        if last.month == 12:
            self._credit_limit += 100
            self._set_up(str(last + timedelta(1)))


def answer(ledger: Ledger, last: date, first: date | None = None) -> None:
    """File every form of these days, and accept every other row of their status."""
    rows = [(str(row["kind"]), str(row["id"])) for row in ledger.status(first=first, last=last)]
    for form in (name for kind, name in rows if kind == "worklist"):
        ledger.mark_filed(form, ref=f"BSA {form}")
    if others := [name for kind, name in rows if kind != "worklist"]:
        ledger.accept(others, **SIGNED)


def change_house(ledger: Ledger, folder: Path, old: str, new: str) -> None:
    """Replace some text in the room's house file, and run setup."""
    house = folder / "house.toml"
    house.write_text(house.read_text().replace(old, new))
    ledger.setup(house, **SIGNED)


def newcomer(day: date) -> str:
    """The patron whose only visit is on the tenth of this day's month."""
    return f"New {day:%Y-%m}"


def days_to(last: date, count: int) -> list[date]:
    return [last - timedelta(back) for back in reversed(range(count))]


def pretend_reported(ledger: Ledger, reports: Path, days: Sequence[date]) -> None:
    """Leave the folder as if every night had been run, which would take an hour for ten years."""
    every_day = days_to(days[-1] + timedelta(1), (days[-1] - days[0]).days + 2)
    *months, _ = sorted({f"{day:%Y-%m}" for day in every_day})  # the last is still open
    for name in (*map(str, days), *months):
        (reports / name).mkdir(parents=True)
    with ledger._session.books() as books:
        origin = origin_of(books.as_logged)
    passed, today = ledger.verify(), str(days[-1] + timedelta(1))
    memory = Memory(origin, passed.position, passed.root, today, months=(*months,), open_from=today)
    memory.save(reports)


def _dollars(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"


def _write(path: Path, rows: Sequence[Row]) -> Path:
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path
