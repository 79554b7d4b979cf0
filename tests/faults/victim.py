"""Runs a real command line in a process of its own, and strikes it at a chosen point.

Victims are forked from a process that has imported everything, so that no fault is spent on
Python's start-up. Each tells its parent when it takes the writers' lock, starts to commit, and
has committed. The blow comes from a timer that the victim sets at one of those marks.
"""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

from cli.main import main
from ledger.log.databases.connection import Connection
from ledger.log.databases.postgres import PostgresConnection
from ledger.log.databases.sqlite import SQLiteConnection
from ledger.nightly.reports_folder import ReportsFolder
from ledger.warehouse.tracking import PropertyRecorder
from tests.releases.frozen import clock_running_from

if sys.platform != "win32":  # where no test has a victim
    import resource

    _FORKS = multiprocessing.get_context("forkserver")
    _FORKS.set_forkserver_preload(["tests.faults.warm"])

PATIENCE_SECONDS = 120
BEFORE, DURING, AFTER = PHASES = ("before", "during", "after")  # the commit
_ENDED, _PAUSED = "ended", "paused"
_ONE_THREAD = threading.Lock()  # starting one process reads the exit codes of the others


class Blow(NamedTuple):
    """`kill`, `pause`, `SIGINT` or `SIGTERM`, some seconds into a phase."""

    kind: str
    phase: str = BEFORE
    seconds: float = 0


class Ended(NamedTuple):
    code: int  # negative if it was killed
    out: str
    err: str
    phase: str | None  # the last that it reached
    seconds: dict  # how long each finished phase took


class Victim:
    def __init__(self, *arguments, blow=None, file_size_limit=None, stdin=os.devnull, clock=None):
        self._folder = tempfile.TemporaryDirectory()
        self._line, far_end = _FORKS.Pipe()
        self._marks = {}
        streams = stdin, self._folder.name
        details = [str(each) for each in arguments], blow, file_size_limit, clock, far_end, *streams
        self._process = _FORKS.Process(target=_live, args=details, daemon=True)
        with _ONE_THREAD:
            self._process.start()
        far_end.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._folder.cleanup()

    def kill(self):
        with _ONE_THREAD:
            if self._process.exitcode is None:
                self._process.kill()

    def wait_for_pause(self):
        """Return once it stands still inside its transaction, holding the writers' lock."""
        while _PAUSED not in self._marks:
            assert self._hear(), f"it ended without pausing: {self._said('err')}"

    def finish(self):
        if _PAUSED in self._marks:
            self._line.send("go on")
        while self._hear():
            pass
        with _ONE_THREAD:
            self._process.join(PATIENCE_SECONDS)
        marks, ends = self._marks, (DURING, AFTER, _ENDED)
        return Ended(
            *(self._process.exitcode, self._said("out"), self._said("err")),
            next((phase for phase in reversed(PHASES) if phase in marks), None),
            {
                phase: marks[end] - marks[phase]
                for phase, end in zip(PHASES, ends, strict=True)
                if phase in marks and end in marks
            },
        )

    def _hear(self):
        assert self._line.poll(PATIENCE_SECONDS), "the command hangs"
        try:
            mark, moment = self._line.recv()
        except (EOFError, ConnectionResetError):
            return False
        self._marks[mark] = moment
        return True

    def _said(self, stream):
        return Path(self._folder.name, stream).read_text()


def run_victim(*arguments, **faults):
    with Victim(*arguments, **faults) as victim:
        return victim.finish()


class _Fuse:
    """The victim's side."""

    def __init__(self, line, blow):
        self._line, self._blow, self._is_lit = line, blow, False
        # Unhandled, the timer's signal ends the process in the kernel, just as SIGKILL does.
        is_deadly = blow and blow.kind == "kill"
        signal.signal(signal.SIGALRM, signal.SIG_DFL if is_deadly else self._strike)

    def reach(self, mark):
        blow = self._blow
        if self._is_lit and mark == (_ENDED if blow.kind == "kill" else DURING):
            signal.raise_signal(signal.SIGALRM)  # the timer is late, and this is its last chance
        self._line.send((mark, time.monotonic()))
        if blow and mark == blow.phase:
            self._is_lit = True
            signal.setitimer(signal.ITIMER_REAL, max(blow.seconds, 1e-6))

    def _strike(self, *_):
        was_lit, self._is_lit = self._is_lit, False
        signal.setitimer(signal.ITIMER_REAL, 0)
        blow, self._blow = self._blow, None
        if was_lit and blow.kind == "pause":
            self._line.send((_PAUSED, time.monotonic()))
            self._line.recv()
        elif was_lit:
            signal.raise_signal(signal.Signals[blow.kind])


def _live(arguments, blow, file_size_limit, clock, line, stdin, folder):
    sys.stdin = open(stdin)  # noqa: PTH123, SIM115 (for the process's whole life)
    for number, name in ((1, "out"), (2, "err")):
        os.dup2(os.open(Path(folder, name), os.O_WRONLY | os.O_CREAT), number)
    if file_size_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_size_limit, file_size_limit))
    for name in [name for name in os.environ if name.startswith(("PG", "PITLEDGER_"))]:
        del os.environ[name]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    fuse = _Fuse(line, blow)
    _mark_transactions(fuse)
    _mark_exports(fuse)
    _mark_reports(fuse)
    if clock:
        clock_running_from(clock).start()
    sys.argv[1:] = arguments
    try:
        main()
    finally:
        fuse.reach(_ENDED)


def _mark_transactions(fuse):
    queue = Connection._queue

    def marked_queue(db, **details):
        queue(db, **details)
        fuse.reach(BEFORE)

    def marked(end):
        def marked_end(db, *, commit):
            if commit:
                fuse.reach(DURING)
            end(db, commit=commit)
            if commit:
                fuse.reach(AFTER)

        return marked_end

    Connection._queue = marked_queue
    for kind in (SQLiteConnection, PostgresConnection):
        kind._end = marked(kind._end)


def _mark_exports(fuse):
    """An export commits when it makes its last Parquet files and replaces its manifest."""
    _mark_methods(fuse, PropertyRecorder, "__init__", "insert_tracking")


def _mark_reports(fuse):
    """The night's job has no one commit. It replaces its reports a file at a time."""
    _mark_methods(fuse, ReportsFolder, "__init__", "write")


def _mark_methods(fuse, owner, begins, commits):
    begin, commit = getattr(owner, begins), getattr(owner, commits)

    def marked_begin(*arguments):
        begin(*arguments)
        fuse.reach(BEFORE)

    def marked_commit(*arguments):
        fuse.reach(DURING)
        result = commit(*arguments)
        fuse.reach(AFTER)
        return result

    setattr(owner, begins, marked_begin)
    setattr(owner, commits, marked_commit)
