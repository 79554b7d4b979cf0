"""A reports folder whose closed days must be written again, and whose signed reports must last."""

import shutil
from collections import Counter

from ledger import Ledger
from tests.faults.casino import State, Step
from tests.faults.victim import run_victim
from tests.support import EXAMPLE, SIGNED, sign_off, slip

_DAYS = ("2026-03-30", "2026-03-31")  # so that there is a month's pack too
_NEEDS_A_PERSON = 1  # for the silent days since then


class Reports:
    """Takes a Casino's place in a drill. It is held to a twin folder that met no fault."""

    def __init__(self, target, folder):
        self.options, self.state = ("--db", target), State()
        self._folder, twin, inbox = folder / "reports", folder / "twin", folder / "inbox"
        inbox.mkdir()
        with Ledger(target, by="Ana") as ledger:
            ledger.setup(EXAMPLE / "house.toml")
            ledger.book(slip(f"{day} 12:00", "buy-in", 100, "CD1", "red cap") for day in _DAYS)
            ledger.book([slip(f"{_DAYS[0]} 13:00", "buy-in", 50, "CD1", "Bo")])
            sign_off(ledger, _DAYS[-1])
            assert ledger.nightly(inbox=inbox, reports=self._folder).months == ["2026-03"]
            ledger.merge_players("red cap", "Bo", **SIGNED)
        shutil.copytree(self._folder, twin)
        command = "nightly", "--inbox", inbox, "--reports"
        self.unhurt = run_victim(*self.options, *command, twin)
        assert self.unhurt.code == _NEEDS_A_PERSON, self.unhurt
        self._signed, self._due = _current(self._folder), _current(twin)
        assert {name for name, _ in _superseded(twin)} >= {f"{_DAYS[1]}/players.csv"}
        self.step = Step(
            (*command, self._folder), State(booked=frozenset(["the reports"])), code=_NEEDS_A_PERSON
        )

    def settle(self, step, *, may_be_undone, may_be_done):
        """Each report is whole, and each signed one is there once. True if all are up to date."""
        current, superseded = _current(self._folder), _superseded(self._folder)
        assert may_be_done or current == self._signed
        assert may_be_undone or current == self._due, "a finished run has left a report behind"
        for name, content in current.items():
            assert content in (self._signed[name], self._due[name]), f"{name} is torn"
        replaced = (each for each in self._signed.items() if current.get(each[0]) != each[1])
        assert superseded == Counter(replaced), "a signed report is lost, or is kept twice"
        assert may_be_undone or not [*self._folder.glob("*/.*.part")], "a draft is left"
        if current == self._due:
            self.state = step.adds
        return current == self._due


def _current(folder):
    return {
        f"{path.parent.name}/{path.name}": path.read_bytes() for path in folder.glob("2026-*/[!.]*")
    }


def _superseded(folder):
    paths = folder.glob("superseded/*/*/*")
    return Counter((f"{path.parts[-3]}/{path.name}", path.read_bytes()) for path in paths)
