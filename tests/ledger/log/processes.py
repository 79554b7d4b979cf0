"""pitledger as a process of its own, for what only a process can meet."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

from ledger import Ledger
from tests.faults.victim import PATIENCE_SECONDS
from tests.support import EXAMPLE, PITLEDGER, ROOT, Ran, as_json

IS_POSIX = sys.platform != "win32"
if IS_POSIX:
    import resource

HOUSE, PLAY = EXAMPLE / "house.toml", EXAMPLE / "play.csv"
# Without its capabilities, root is held to a file's permissions like anybody else.
_IS_ROOT = IS_POSIX and os.geteuid() == 0
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if _IS_ROOT else []


@contextmanager
def started(*arguments, under=(), size_limit=None, env=None, **streams):
    def prepare():
        for stop in (signal.SIGINT, signal.SIGHUP):
            signal.signal(stop, signal.SIG_DFL)  # a background job ignores them
        if size_limit is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (size_limit, size_limit))

    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
    # Compiled files that a size limit cut short would break every later run.
    quiet = {"PYTHONDONTWRITEBYTECODE": "1"} if size_limit is not None else {}
    with subprocess.Popen(
        [*under, *PITLEDGER, *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": str(ROOT), **quiet, **(env or {})},
        preexec_fn=prepare if IS_POSIX else None,
        text=True,
        **pipes,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process, text=None):
    out, err = process.communicate(text, timeout=PATIENCE_SECONDS)
    return Ran(process.returncode, out, err)


def run_process(*arguments, **details):
    with started(*arguments, **details) as process:
        return finish(process)


def wait_until(is_so):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def hands_booked(ledger):
    return ledger.balances("tables").totals["hands"]


def assert_holds_the_example(target, schema=None):
    expected = json.loads((EXAMPLE / "expected/tables.json").read_text())
    with Ledger(target, schema=schema) as ledger:
        rows = as_json(ledger.balances("tables"))
    assert [{key: row[key] for key in expected[0]} for row in rows] == expected
