"""A random casino's work, a command at a time, and what the model says each leaves behind."""

import itertools
import os
from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from ledger import Ledger, Refused
from tests.faults.contents import contents
from tests.ledger.commands.floors import assert_books_match
from tests.model.books import books
from tests.model.floor import deal_floor
from tests.support import answer_status, run_sql

COMMANDS = ("import", "reverse", "close-day", "rebuild")
SIGNED = ("--by", "Ana", "--approved-by", "Lee", "--reason", "checked on tape")
DAYS = 6


class State(NamedTuple):
    """What should be in a ledger."""

    booked: frozenset = frozenset()
    undone: frozenset = frozenset()
    closed: frozenset = frozenset()

    def __or__(self, other):
        return State(*map(frozenset.union, self, other))

    @property
    def headings(self):
        return tuple(map(len, self))


class Step(NamedTuple):
    arguments: tuple
    adds: State
    stdin: str = os.devnull
    clock: datetime | None = None  # the time at which it runs, if not now
    code: int = 0  # its exit code, if it meets no fault


class Casino:
    def __init__(self, rng, target, folder, hands):
        self.rng, self.target, self.folder = rng, target, folder
        self.floor = deal_floor(rng.getrandbits(32), hands, style="mixed", mistakes=0.1, days=DAYS)
        self.state = State()
        self._checked = None  # a state, and the contents that were last found to be right for it
        self._file_numbers = itertools.count()
        (folder / "house.toml").write_text(self.floor.house_toml)
        with Ledger(target) as ledger:
            ledger.setup(folder / "house.toml")

    @property
    def options(self):
        return "--db", self.target

    def step(self, command, state=None):
        """A command that changes a ledger in this state, or rebuilds it."""
        state = state or self.state
        plan = {"import": self._import, "reverse": self._reverse, "close-day": self._close}
        return plan[command](state) if command in plan else Step(("rebuild",), State())

    def importing(self, entries):
        path = self.folder / f"play-{next(self._file_numbers)}.csv"
        path.write_text(self.floor.csv_text(entries))
        return Step(("import", path), State(booked=frozenset(entries)))

    def settle(self, step, *, may_be_undone, may_be_done):
        """Check that the ledger holds all of a step or none of it. True if all."""
        found = contents(self.target)
        after = self.state | step.adds
        is_done = self._headings(self.target) == after.headings
        if after != self.state:
            assert may_be_done or not is_done, "a command that never committed has left entries"
            assert may_be_undone or is_done, "an acknowledged entry is lost"
        if is_done:
            self.state = after
        if self._checked != (self.state, found):  # the same rows would pass the same checks
            self.check()
            self._checked = self.state, found
        return is_done

    def check(self, target=None):
        """The log holds each entry once and has no gap, and the books are the model's."""
        target, state = target or self.target, self.state
        found = self._headings(target)
        assert found == state.headings, f"lost, doubled or partial: {found} for {state.headings}"
        [(events, last)] = run_sql(
            target, "SELECT COUNT(*), MAX(notification_id) FROM pitledger_events"
        )
        with Ledger(target) as ledger:
            assert events == last == ledger.position, "the positions have a gap"
            booked = self._in_order(state.booked)
            assert_books_match(ledger, books(self.floor, booked, state.undone))
            ledger.verify()

    def _import(self, state):
        # Picked from every day, so that some are late and restate jackpots; and some are repeats.
        fresh = [entry for entry in self.floor.entries if entry not in state.booked]
        share = min(len(fresh), len(self.floor.entries) // DAYS)
        return self.importing(
            {*self.rng.sample(fresh, share), *self.rng.sample(self.floor.entries, 5)}
        )

    def _reverse(self, state):
        hand = self.rng.choice(
            [each for each in self._in_order(state.booked - state.undone) if each.hand]
        )
        arguments = ("reverse", hand.table, hand.hand, "--day", hand.day, *SIGNED)
        return Step(arguments, State(undone=frozenset([hand])))

    def _close(self, state):
        day = self.floor.days[len(state.closed)]
        if state is self.state:
            self.answer(day)
        arguments = ("close-day", day, "--through", "--accept-variances", *SIGNED)
        return Step(arguments, State(closed=frozenset([day])))

    def answer(self, day):
        """Accept what would hold a close up. Another writer may change a row meanwhile."""
        with Ledger(self.target, by="Ana") as ledger, suppress(Refused):
            answer_status(ledger, day)

    def _in_order(self, entries):
        return [entry for entry in self.floor.entries if entry in entries]

    @staticmethod
    def _headings(target):
        """How many entries, reversals and closes the log itself holds."""
        rows = run_sql(
            target,
            "SELECT topic, originator_id FROM pitledger_events"
            " WHERE topic IN ('EntryBooked/1', 'EntryReversed/1')",
        )
        assert len(set(rows)) == len(rows), "an entry is doubled"
        kinds = Counter(
            topic if topic == "EntryReversed/1" else entry.partition("/")[0]
            for topic, entry in rows
        )
        undone, closed = kinds.pop("EntryReversed/1", 0), kinds.pop("close", 0)
        return kinds.total() - kinds["casino"] - kinds["table"] - kinds["login"], undone, closed
