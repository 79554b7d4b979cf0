"""The files that each release left in tests/fixtures/version_N/casino, and how to ask of them."""

import csv
import gzip
import io
import json
import lzma
import re
import shlex
import shutil
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from tests.support import LEFT_TO_THE_CLOSE, ROOT, rows_of_each, run_cli, run_sql

SCHEMA = "frozen"
STAFF_KEYS = "staff"  # from format 3 on, this folder of the files has the made-up staff's keys
ROLES = ("owner", "clerk", "auditor")


class Frozen:
    def __init__(self, folder):
        self.folder = folder
        self.version = int(str(self).removeprefix("version_"))

    def __str__(self):
        return self.folder.parent.name

    def unpacked(self, name):
        return lzma.decompress((self.folder / f"{name}.xz").read_bytes())

    @cached_property
    def record(self):
        """What the release printed: for its `story`, its `epilogue` and its `questions`."""
        return json.loads(self.unpacked("record.json"))

    @cached_property
    def surface(self):
        return json.loads(self.unpacked("surface.json"))

    @cached_property
    def soon_after(self):
        """A moment just after the ledger's last write."""
        log = gzip.decompress((self.folder / "files" / "archive.gz").read_bytes()).decode()
        last_written = re.findall(r'"recorded_at":"([^"]+)"', log)[-1]
        return datetime.fromisoformat(last_written) + timedelta(minutes=1)

    def lay_out(self, folder):
        """Put the input files, checkpoints and receipt where the recorded commands look."""
        shutil.copytree(self.folder / "files", folder, dirs_exist_ok=True)


class Stored(NamedTuple):
    """Where a copy of a frozen ledger is."""

    target: str
    schema: str | None = None

    def connection(self, role="owner"):
        if self.schema is None:
            return ["--db", self.target]
        return ["--db", self.target.replace("postgres@", f"the_{role}@"), "--schema", self.schema]

    def select(self, columns, table):
        prefix = f"{self.schema}." if self.schema else ""
        return run_sql(self.target, f"SELECT {columns} FROM {prefix}{table}")

    def content(self):
        """Something that differs after any write."""
        if self.schema is None:
            return [
                path.read_bytes() for path in sorted(Path().glob("frozen.db*")) if _holds_data(path)
            ]
        listing = f"pg_class WHERE relnamespace = '{self.schema}'::regnamespace ORDER BY 1"
        relations = run_sql(self.target, f"SELECT relname, relkind, xmin::text FROM {listing}")
        tables = [name for name, kind, _ in relations if kind == "r"]
        versions = "SELECT xmin::text, ctid::text FROM {}.{} ORDER BY 1, 2".format
        return relations, rows_of_each(self.target, [versions(self.schema, one) for one in tables])


def _holds_data(path):
    return path.stat().st_size and not path.name.endswith("-shm")


RELEASES = [Frozen(folder) for folder in sorted(ROOT.glob("tests/fixtures/version_*/casino"))]


def clock_running_from(moment):
    """A writer refuses a clock that is far from the last write, and a frozen ledger only ages."""
    error = datetime.now(UTC) - moment
    return patch("ledger.commands.writing.clock.read_clock", lambda: datetime.now(UTC) - error)


def ask(connection, line):
    """Run a command line, and return its exit code and what it printed, parsed."""
    ran = run_cli(*connection, *shlex.split(line))
    if ran.out and line.startswith("export"):
        return {"code": ran.code, "out": list(csv.DictReader(io.StringIO(ran.out)))}
    return {"code": ran.code, "out": ran.json if ran.out and "--format json" in line else None}


def answering_status(connection, line):
    """A close as release 3 needs it: it names the rows that held no day open before."""
    command, *given = shlex.split(line)
    if command != "close-day":
        return line
    rows = ask(connection, f"status --to {given[0]} --format json")["out"]
    ids = (row["id"] for row in rows if row["kind"] not in LEFT_TO_THE_CLOSE)
    return " ".join((line, "--through", *(f"--accept {name}" for name in ids)))


def fill_inbox(folder):
    """A file to skip, one to refuse and one to book, so that `nightly` shows all of its fields."""
    inbox = folder / "inbox"
    inbox.mkdir()
    shutil.copy(folder / "play.csv", inbox)
    (inbox / "bad.csv").write_text("time,table,hand,action,player,amount\nsoon,CD1,,fill,,5\n")
    (inbox / "new.csv").write_text("day,table,drop\n2026-04-01,CD1,5\n")
