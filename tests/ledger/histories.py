"""Random histories: a model floor that arrives late, is corrected, and is closed on the way."""

import random
from contextlib import suppress

from ledger import Refused
from tests.ledger.booking.floors import import_text, open_floor
from tests.model.books import books
from tests.model.floor import deal_floor
from tests.support import SIGNED


class History:
    """Each method whose name starts with `do_` is a step. One that is refused stores nothing."""

    def __init__(self, target, folder, seed):
        self.rng = random.Random(seed)
        self.floor = deal_floor(seed, 45, style="mixed", mistakes=0.3)
        self.folder = folder
        self.ledger = open_floor(target, self.floor, folder)
        self.days = list(self.floor.days)
        self._unsent = self.rng.sample(self.floor.entries, len(self.floor.entries))
        self._refs = iter(range(1, 1000))

    def run(self):
        """Every step twice, in any order, between the first file and the last."""
        steps = [getattr(self, name) for name in dir(self) if name.startswith("do_")] * 2
        for step in (self.do_send, *self.rng.sample(steps, len(steps)), self.do_send):
            with suppress(Refused):
                step()
        return self.ledger

    def _any(self, report, column):
        return self.rng.choice([row[column] for row in report] or ["none"])

    def do_send(self):
        some, self._unsent = self._unsent[:25], self._unsent[25:]
        import_text(self.ledger, self.folder, self.floor.csv_text(some))

    def do_count(self):
        header, *rows = books(self.floor).count_sheet().splitlines()
        sheet = "\n".join([header, *self.rng.sample(rows, len(rows) // 2), ""])
        import_text(self.ledger, self.folder, sheet)

    def do_reverse(self):
        for _ in range(3):
            self.ledger.reverse(self._any(self.ledger.entries(), "entry"), **SIGNED)

    def do_rebook(self):
        sent = [entry for entry in self.floor.entries if entry not in self._unsent]
        import_text(self.ledger, self.folder, self.floor.csv_text(sent), rebook=True, **SIGNED)

    def do_resolve(self):
        self.ledger.resolve(self._any(self.ledger.findings(statuses="open"), "id"), **SIGNED)

    def do_adjust(self):
        table = self._any(self.ledger.balances("jackpots"), "table")
        target = self.rng.choice([f"jackpot:{table}", f"tray:{table}"])
        day = self.rng.choice(self.days)
        self.ledger.adjust("cage", target, 25, ref=next(self._refs), day=day, **SIGNED)

    def do_merge(self):
        players = self.ledger.balances("players")
        self.ledger.merge_players(
            self._any(players, "player"), self._any(players, "player"), **SIGNED
        )

    def do_close(self):
        day = self._any(self.ledger.days(only_open=True).rows[:1], "day")
        self.ledger.close_day(day, accept_variances=True, **SIGNED)
