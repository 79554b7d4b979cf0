"""Freeze a release: python -m tests.releases.freeze tests/fixtures/version_N/casino

Run it once, in a checkout of the release that first writes format N. The files stand for ledgers
in the field, so they are never made again. The tests find the new folder by themselves.
"""

import json
import lzma
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from ledger import Ledger
from tests.cluster import Cluster
from tests.releases import story, surface
from tests.releases.frozen import SCHEMA, answering_status, ask, fill_inbox
from tests.support import ROOT, run_cli, run_sql

LEDGER = "frozen.db"
CONNECTION = ["--db", LEDGER]
SIMULATE = (
    "simulate --hands 12 --days 2 --seed 4 --mistakes 0.4 --variances 0.3"
    " --output simulated.csv --counts simulated-counts.csv"
)
# Ids that the story cannot know beforehand: the first row's, in the answer to a question.
LOOKED_UP = {"VARIANCE": ("status --day 2026-04-01", "id"), "ITEM": ("report cash", "item")}


def freeze(folder):
    (folder / "files").mkdir(parents=True)
    with TemporaryDirectory() as work, chdir(work):
        story.write_inputs(Path())
        told, moments = tell_story()
        must("checkpoint --key audit.key --output checkpoint")
        must("receipt DY1 4 --day 2026-03-01 --everyone --key audit.key --output receipt.json")
        must("archive archive.gz")
        for path in Path().iterdir():  # the story makes the staff's keys anew
            if not path.name.startswith((LEDGER, "audit.key", "ana.", "lee.")):
                shutil.copy(path, folder / "files")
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
        line = answering_status(CONNECTION, line)
        told.append(
            step(line if "--sign-with" in line or "keygen" in line else f"{line} --by Anaïs")
        )
        with Ledger(LEDGER) as ledger:
            position = ledger.position
        if line == "import play.csv counts.csv":
            moments |= {"imported": position, "inside_a_booking": position // 2}
            must("checkpoint --key audit.key --output early.checkpoint")
        if line == "import late.jsonl":
            [(time,)] = run_sql(LEDGER, "SELECT MAX(recorded_at) FROM audit_events")
            moments |= {"late": position, "late_time": time}
    return told, moments


def put_the_clock_back():
    with patch(
        "ledger.commands.writing.clock.read_clock", lambda: datetime.now(UTC) - timedelta(hours=1)
    ):
        must(f"accept-clock {story.SIGNED} --by Anaïs")


def step(line):
    line += "" if line.startswith("keygen") else " --format json"
    return {"line": line} | must(line)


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
