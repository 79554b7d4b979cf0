"""Random histories: a model casino whose entries come late, are corrected, and are closed."""

import random
from contextlib import suppress
from itertools import count

from ledger import Ledger, Refused
from tests.ledger.commands.floors import import_text, open_floor
from tests.model.books import books
from tests.model.cage import Room
from tests.model.floor import deal_floor
from tests.support import SIGNED, examples, sign_off


class History:
    """Each method whose name starts with `do_` is a step. One that is refused stores nothing."""

    def __init__(self, ledger, days, seed):
        self.ledger = ledger
        self.days = list(days)
        self.rng = random.Random(seed)
        self._refs = count(1)

    def run(self):
        list(self.steps())
        return self.ledger

    def steps(self):
        """Every step twice, in any order, between the first file and the last."""
        steps = [getattr(self, name) for name in dir(self) if name.startswith("do_")] * 2
        for step in (
            self.do_send,
            self.do_close,
            *self.rng.sample(steps, len(steps)),
            self.do_send,
        ):
            with suppress(Refused):
                step()
            yield

    def _any(self, report, column):
        return self.rng.choice([row[column] for row in report] or ["none"])

    def do_reverse(self):
        for _ in range(3):
            self.ledger.reverse(self._any(self.ledger.entries(), "entry"), **SIGNED)

    def do_resolve(self):
        self.ledger.resolve(self._any(self.ledger.findings(statuses="open"), "id"), **SIGNED)

    def do_adjust(self):
        place, report = self.rng.choice([("jackpot", "jackpots"), ("tray", "tables")])
        target = f"{place}:{self._any(self.ledger.balances(report), 'table')}"
        day = self.rng.choice(self.days)
        self.ledger.adjust("cage", target, 25, ref=next(self._refs), day=day, **SIGNED)

    def do_merge(self):
        players = self.ledger.balances("players")
        self.ledger.merge_players(
            self._any(players, "player"), self._any(players, "player"), **SIGNED
        )

    def do_close(self):
        day = self._any(self.ledger.days(only_open=True).rows[:1], "day")
        sign_off(self.ledger, day)

    def do_reopen(self):
        self.ledger.reopen_day(self.days[0], **SIGNED)
        self.do_close()


class OfHands(History):
    """Tables that log their hands, with jackpots and mistakes."""

    def __init__(self, target, folder, seed):
        self.floor = deal_floor(seed, 40, style="mixed", mistakes=0.3)
        self.folder = folder
        super().__init__(open_floor(target, self.floor, folder), self.floor.days, seed)
        self._unsent = self.rng.sample(self.floor.entries, len(self.floor.entries))

    def do_send(self):
        some, self._unsent = self._unsent[:25], self._unsent[25:]
        import_text(self.ledger, self.folder, self.floor.csv_text(some))

    def do_count(self):
        header, *rows = books(self.floor).count_sheet().splitlines()
        sheet = "\n".join([header, *self.rng.sample(rows, len(rows) // 2), ""])
        import_text(self.ledger, self.folder, sheet)

    def do_rebook(self):
        sent = [entry for entry in self.floor.entries if entry not in self._unsent]
        import_text(self.ledger, self.folder, self.floor.csv_text(sent), rebook=True, **SIGNED)


class OfCounts(History):
    """Tables with no hand log, counted by shift, and a cage with markers."""

    def __init__(self, target, folder, seed):
        self.room = Room(seed, 3, thefts={(1, "swing"): ("cash", 50_00)})
        (folder / "house.toml").write_text(self.room.house())
        super().__init__(Ledger(target, by="Ana"), self.room.days, seed)
        self.ledger.setup(folder / "house.toml")

    def _book_some(self, rows):
        for row in self.rng.sample(rows, len(rows) // 2):
            with suppress(Refused):
                self.ledger.book([row])

    def do_send(self):
        self._book_some(self.room.slips)

    def do_count(self):
        self._book_some(self.room.table_counts)
        self._book_some(self.room.cage_counts)


def histories(first_seed):
    """(kind, seed) for a test to take."""
    seeds = range(first_seed, first_seed + examples(1))
    return [(kind, seed) for kind in (OfHands, OfCounts) for seed in seeds]
