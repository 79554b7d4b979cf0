"""Writers that the model does not know. Each is held to a twin ledger that met no fault."""

from contextlib import chdir

from tests.faults.casino import SIGNED, State, Step
from tests.faults.contents import contents
from tests.faults.victim import run_victim
from tests.ledger.commands.approvals.staff import CLOSE, REVERSE, ask, hire
from tests.support import EXAMPLE, run_cli, run_sql

_CAGE = "\n[cage]\nopening_cash = 200000\nopening_chips = 500000\n"
_CAGE_COUNT = "day,cash,chips,checks,markers\n2026-03-01,200450,499000,0,0\n"
_FUND = """
[funds.Big]
opening = 1000
opening_reserve = 200
reserve_percent = 20
reseed = 500
""" + "".join(
    f'[tables.{name}]\ngame = "dynamite"\nante = 5\nfund = "Big"\n' for name in ("DY2", "DY3")
)
_QUESTIONS = (
    "report trial-balance",
    "reconcile --day 2026-03-01",
    "days",
    "status --to 2026-03-31",
    "balances jackpots",
    "report bank",
)


def _import_example(cli):
    assert cli("import", EXAMPLE / "play.csv", EXAMPLE / "counts.csv").code == 0


def _approve_several(cli, folder):
    hire(cli)
    _import_example(cli)
    seed = (
        "adjust",
        "cage",
        "jackpot:DY1",
        "100",
        "--ref",
        "S1",
        "--day",
        "2026-03-02",
        "--reason",
        "seed",
    )
    requests = [ask(cli, *command) for command in (REVERSE, seed, CLOSE)]
    return "approve", *requests, "--sign-with", folder / "lee.key"


def _close_with_acceptances(cli, _):
    assert cli("setup", EXAMPLE / "house.toml").code == 0
    _import_example(cli)
    rows = cli("status", "--to", "2026-03-02", "--format", "json").json
    assert len(rows) > 1
    accepted = (f"--accept={row['id']}" for row in rows)
    return "close-day", "2026-03-02", "--through", *accepted, *SIGNED


def _import_a_statement(cli, _):
    assert cli("setup", EXAMPLE / "bank" / "house.toml").code == 0
    assert cli("import", EXAMPLE / "bank" / "slips.csv").code == 0
    return "import-statement", EXAMPLE / "bank" / "march.csv"


def _restate_a_shared_fund(cli, folder):
    """The second table's log restates an award at the first, and withdraws its finding."""
    (folder / "house.toml").write_text((EXAMPLE / "house.toml").read_text() + _FUND)
    assert cli("setup", "house.toml").code == 0
    assert cli("import", EXAMPLE / "fund" / "dy2.csv").code == 0
    command = "import", EXAMPLE / "fund" / "dy3.csv", EXAMPLE / "fund" / "counts.csv"
    assert cli(*command, "--dry-run", "--format", "json").json["restated"] == 1
    return command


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
SCENES = (
    _approve_several,
    _close_with_acceptances,
    _import_a_statement,
    _restate_a_shared_fund,
    _count_the_cage,
    _reopen,
)


class Rehearsal:
    """Takes a Casino's place in a drill."""

    def __init__(self, scene, target, folder):
        self._target, self.options = target, ("--db", target)
        twin = "--db", str(folder / "twin.db")
        with chdir(folder):
            command = scene(lambda *words: run_cli(*self.options, *words), folder)
        assert run_cli(*self.options, "archive", folder / "before.gz").code == 0
        assert run_cli(*twin, "restore", folder / "before.gz").code == 0
        self.unhurt = run_victim(*twin, *command)
        assert self.unhurt.code == 0, self.unhurt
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
    reports = [run_cli(*options, *line.split(), "--format", "csv").out for line in _QUESTIONS]
    assert all(reports)
    log = "SELECT originator_id, topic FROM pitledger_events ORDER BY notification_id"
    return run_sql(options[1], log), reports
