"""Writers that the model does not know. Each is held to a twin ledger that met no fault."""

from contextlib import chdir

from tests.faults.casino import SIGNED, State, Step
from tests.faults.contents import contents
from tests.ledger.commands.approvals.staff import CLOSE, ask, hire
from tests.support import EXAMPLE, run_cli

_CAGE = "\n[cage]\nopening_cash = 200000\nopening_chips = 500000\n"
_CAGE_COUNT = "day,cash,chips,checks,markers\n2026-03-01,200450,499000,0,0\n"
_ANSWERS = (("report", "trial-balance"), ("reconcile", "--day", "2026-03-01"), ("days",))


def _import_example(cli):
    assert cli("import", EXAMPLE / "play.csv", EXAMPLE / "counts.csv").code == 0


def _approve(cli, folder):
    hire(cli)
    _import_example(cli)
    return "approve", ask(cli, *CLOSE), "--sign-with", folder / "lee.key"


def _count_the_cage(cli, folder):
    (folder / "house.toml").write_text((EXAMPLE / "house.toml").read_text() + _CAGE)
    (folder / "cage.csv").write_text(_CAGE_COUNT)
    assert cli("setup", "house.toml").code == 0
    _import_example(cli)
    return "import", folder / "cage.csv"


def _reopen(cli, _):
    assert cli("setup", EXAMPLE / "house.toml").code == 0
    _import_example(cli)
    assert cli(*CLOSE, "--approved-by", "Lee").code == 0
    return "reopen-day", "2026-03-01", *SIGNED


# Each prepares a ledger, in the working folder, and gives the command that is to be struck.
SCENES = (_approve, _count_the_cage, _reopen)


class Rehearsal:
    """Takes a Casino's place in a drill."""

    def __init__(self, scene, target, folder):
        self._target, self.options = target, ("--db", target)
        twin = "--db", folder / "twin.db"
        with chdir(folder):
            command = scene(lambda *words: run_cli(*self.options, *words), folder)
        assert run_cli(*self.options, "archive", folder / "before.gz").code == 0
        assert run_cli(*twin, "restore", folder / "before.gz").code == 0
        assert run_cli(*twin, *command).code == 0
        self._before, self._due = contents(target), _answers(twin)
        assert self._due != _answers(self.options), "the command changes nothing"
        self.state, self.step = State(), Step(command, State(booked=frozenset([command])))

    def settle(self, step, *, may_be_undone, may_be_done):
        """It is just as it was, or answers as the twin does. True if the latter."""
        if contents(self._target) == self._before:
            assert may_be_undone, "an acknowledged command is lost"
            return False
        assert may_be_done, "a command that never committed has changed the ledger"
        assert _answers(self.options) == self._due
        self.state = step.adds
        return True


def _answers(options):
    verified = run_cli(*options, "verify", "--format", "json")
    assert verified.code == 0, verified
    reports = [run_cli(*options, *words, "--format", "csv").out for words in _ANSWERS]
    assert all(reports)
    return verified.json["position"], reports
