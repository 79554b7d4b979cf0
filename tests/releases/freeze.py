"""Freeze a release: python -m tests.releases.freeze tests/fixtures/version_N/casino

Run it once, in a checkout of the release that first writes format N. The files stand for ledgers
in the field, so they are never made again. The tests find the new folder by themselves.
"""

import gzip
import json
import lzma
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import chdir, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from ledger import Ledger
from ledger.login import machine_login
from tests.cluster import Cluster
from tests.logins import JOURNAL, login_note
from tests.releases import inputs, story, surface
from tests.releases.frozen import (
    SCHEMA,
    STAFF_KEYS,
    answering_status,
    ask,
    clock_running_from,
    fill_inbox,
)
from tests.support import ROOT, run_cli, run_sql

LEDGER = "frozen.db"
LOGINS = ("office", "manager")  # the second is Lee's
CONNECTION = ["--db", LEDGER]
SIMULATE = (
    "simulate --hands 12 --days 2 --seed 4 --mistakes 0.4 --variances 0.3"
    " --output simulated.csv --counts simulated-counts.csv"
)
# Ids that the story cannot know beforehand: the first row's, in the answer to a question.
LOOKED_UP = {"VARIANCE": ("status --day 2026-04-01", "id"), "ITEM": ("report cash", "item")}


def freeze(folder):
    (folder / "files").mkdir(parents=True)
    with TemporaryDirectory() as work, chdir(work), logged_in(LOGINS[0]):
        inputs.write_inputs(Path())
        told, moments = tell_story()
        for line in story.lines(story.PROOFS):
            must(line)
        keep_files(folder / "files")
        run_sql(LEDGER, "VACUUM INTO 'copy.db'")
        run_sql("copy.db", "PRAGMA journal_mode = WAL")  # as the release left it
        views = run_sql(LEDGER, "SELECT name FROM sqlite_master WHERE type = 'view'")
        record = {
            "story": told,
            "questions": {line: ask(CONNECTION, line) for line in story.questions(**moments)},
            "views": {name: view(name) for (name,) in views if name.startswith("audit_")},
        }
        fill_inbox(Path())
        record["epilogue"] = [step(line) for line in story.lines(story.EPILOGUE)]
        names = {"commands": surface.commands(), "python": surface.python_names()}
        packed = {
            "ledger.db": Path("copy.db").read_bytes(),
            "dump.sql": postgresql_dump().encode(),
            "record.json": json.dumps(record, indent=1).encode(),
            "surface.json": json.dumps(names, indent=1).encode(),
        }
    for name, content in packed.items():
        (folder / f"{name}.xz").write_bytes(lzma.compress(content))
    (folder.parent / ".gitattributes").write_text("* -text\n")  # git must change no line end
    assert not (found := traces_of_this_machine(folder, work)), found


def keep_files(folder):
    """The staff's keys are kept apart, because telling the story again makes new ones."""
    for inbox in Path().glob("inbox-*"):
        shutil.copytree(inbox, folder / inbox)
    for path in filter(Path.is_file, Path().iterdir()):
        if path.stem in ("ana", "lee"):
            (folder / STAFF_KEYS).mkdir(exist_ok=True)
            shutil.copy(path, folder / STAFF_KEYS)
        if path.suffix != ".key" and not path.name.startswith((LEDGER, "ana.", "lee.")):
            shutil.copy(path, folder)


def traces_of_this_machine(folder, work):
    """Each frozen file that has this machine's paths, host name or login, with what it has."""
    paths = (work, ROOT, Path.home(), sys.prefix)
    signs = [rf"{re.escape(str(path))}\b" for path in paths]
    # A short host name would also turn up by chance, in the bytes of a hash.
    signs.append(rf'[ "@/]{re.escape(socket.gethostname())}[ ".:/]')
    signs.append(rf"(by|login)\W+{re.escape(machine_login())}\b")  # alone, it may be any word
    unpackers = {".xz": lzma.decompress, ".gz": gzip.decompress}
    return {
        path.name: found[0]
        for path in filter(Path.is_file, folder.rglob("*"))
        if (
            found := re.search(
                "|".join(signs).encode(), unpackers.get(path.suffix, bytes)(path.read_bytes())
            )
        )
    }


@contextmanager
def logged_in(login):
    with (
        patch.multiple(JOURNAL, machine_login=lambda: login, login_note=login_note),
        patch("getpass.getuser", lambda: login),
    ):
        yield


def tell_story():
    must("keygen audit")
    told, moments = [], {}
    for line in story.lines(story.STORY):
        if "simulated.csv" in line:
            must(SIMULATE)
        if line == "keygen ana":
            put_the_clock_back()
        for word, (question, field) in LOOKED_UP.items():
            if f" {word} " in line:
                line = line.replace(word, must(f"{question} --format json")["out"][0][field])
        has_a_name = "--sign-with" in line or "keygen" in line
        with logged_in(LOGINS["lee.key" in line]):
            told.append(step(line if has_a_name else f"{line} --by Anaïs"))
        with Ledger(LEDGER) as ledger:
            position = ledger.position
        if line == "import play.csv counts.csv":
            moments |= {"imported": position, "inside_a_booking": position // 2}
            must("checkpoint --key audit.key --output early.checkpoint")
        if line == "import late.jsonl":
            [(time,)] = run_sql(LEDGER, "SELECT MAX(recorded_at) FROM audit_events")
            moments |= {"late": position, "late_time": time}
        if line.startswith("close-day 2026-03-12"):
            moments |= {"room_closed": position}
    return told, moments


def put_the_clock_back():
    with clock_running_from(datetime.now(UTC) - timedelta(hours=1)):
        must(f"accept-clock {story.SIGNED} --by Anaïs")


def step(line):
    line += "" if line.startswith("keygen") else " --format json"
    # The ids that a close accepts are not recorded, since some depend on positions in the log.
    return {"line": line} | must(answering_status(CONNECTION, line))


def must(line):
    answer = ask(CONNECTION, line)
    assert answer["code"] == 0 or (answer["code"] == 1 and answer["out"]), _why(line)
    return answer


def _why(line):
    return line, run_cli(*CONNECTION, *shlex.split(line)).err


def view(name):
    columns = [
        column for (column,) in run_sql(LEDGER, f"SELECT name FROM pragma_table_info('{name}')")
    ]
    return {"columns": columns, "rows": run_sql(LEDGER, f"SELECT * FROM {name}")}


def postgresql_dump():
    """The same log, restored by its owner under the release's roles."""
    with Cluster() as cluster:
        url = cluster.new_database()
        roles = [cluster.programs / "psql", url, "-v", f"schema={SCHEMA}", "-f"]
        subprocess.run([*roles, ROOT / "sql" / "roles.psql"], check=True)
        cluster.execute(f"CREATE ROLE olga LOGIN IN ROLE {SCHEMA}_owner")
        with Ledger(url.replace("postgres@", "olga@"), schema=SCHEMA) as ledger:
            ledger.restore("archive.gz")
        dump = [cluster.programs / "pg_dump", url, "-n", SCHEMA, "--rows-per-insert=500"]
        text = subprocess.run(dump, check=True, capture_output=True).stdout.decode()
    # Without what only psql, or only a newer server, understands.
    return re.sub(r"(?m)^(\\(un)?restrict .*|SET transaction_timeout.*)\n", "", text)


if __name__ == "__main__":
    freeze(Path(sys.argv[1]).resolve())
