"""What a release stored opens whole, and gives the answers that it gave."""

import json
import shlex
from pathlib import Path

import pytest

from domain.events import EVENT_TYPES
from ledger.log.codec import DECODERS, encode
from ledger.log.databases.schema import FORMAT_VERSION
from tests.ledger.audit import outsider
from tests.releases.compare import changed_answers
from tests.releases.frozen import RELEASES, ask
from tests.support import run_cli

SIGNED = "--checkpoint checkpoint --key audit.pub"
WITH_STAFF_KEYS = [release for release in RELEASES if release.version >= 3]


def leaves():
    return outsider.read_archive(Path("archive.gz").read_bytes())


def test_reading_gives_the_released_answers_and_changes_nothing(release, stored):
    before = stored.content()
    # Each question replays an earlier format's log, so test_upgrade.py asks them all afterwards.
    is_earlier = release.version < FORMAT_VERSION
    assert changed_answers(release, stored.connection("auditor"), of_each_command=is_earlier) == []
    assert run_cli(*stored.connection("auditor"), "archive", "again.gz").code == 0
    assert outsider.read_archive(Path("again.gz").read_bytes()) == leaves()
    assert stored.content() == before


def test_the_archive_restores_to_the_same_answers(release):
    assert run_cli("--db", "restored.db", "restore", "archive.gz").code == 0
    assert changed_answers(release, ["--db", "restored.db"], of_each_command=True) == []


def test_old_files_are_still_duplicates(release, stored_in_sqlite):
    commands = [shlex.split(step["line"]) for step in release.record["story"]]
    imports = [words for words in commands if words[0] in ("import", "import-statement")]
    files = {(words[0], word) for words in imports for word in words if "." in word}
    assert len(files) > 5
    for command, file in sorted(files):
        answer = ask(stored_in_sqlite.connection(), f"{command} {file} --format json")["out"]
        assert (answer["events"], answer["duplicates"] > 0) == (0, True), file


def test_the_log_grows_from_its_checkpoints_and_gives_the_same_receipt(release, stored):
    Path("new.csv").write_text(
        "time,table,hand,action,player,amount\n2026-04-02 20:00,CD1,,fill,,5\n"
    )
    assert ask(stored.connection("owner"), "import new.csv --format json")["out"]["slips"] == 1
    auditor = stored.connection("auditor")
    verified = ask(auditor, f"verify {SIGNED} --format json")
    assert (verified["code"], verified["out"]["position"]) == (0, len(leaves()) + 2)
    old = json.loads(Path("receipt.json").read_bytes())
    receipt = (
        "receipt DY1 4 --day 2026-03-01 --everyone --checkpoint checkpoint --output receipt.json"
    )
    assert ask(auditor, receipt)["code"] == 0
    new = json.loads(Path("receipt.json").read_bytes())
    assert (new["checkpoint"], new["events"]) == (old["checkpoint"], old["events"])


@pytest.mark.parametrize("release", WITH_STAFF_KEYS, indirect=True, ids=str)
@pytest.mark.parametrize("decision", ["approve", "decline"])
def test_its_waiting_requests_can_be_decided_and_its_staff_can_ask_again(stored, decision):
    def answer(line):
        return ask(stored.connection("owner"), f"{line} --format json")

    def decide(request):
        return answer(f"{decision} {request} --sign-with staff/lee.key")["code"]

    assert [decide(row["id"]) for row in answer("requests")["out"]] == [0, 0, 0, 0]
    asked = answer("reverse --entry adjustment/s2 --reason twice --sign-with staff/ana.key")
    assert decide(asked["out"]["request"]) == 0
    assert answer("requests")["out"] == []
    assert answer(f"verify {SIGNED}")["code"] == 0


def test_every_stored_event_is_written_back_as_the_same_bytes(release):
    for leaf in leaves():
        topic, state = leaf.split(b"\t")[3:]
        event = DECODERS[topic.decode()](state)
        assert (event.topic, encode(event)) == (topic.decode(), state)


def test_the_latest_format_is_frozen_with_every_kind_of_event():
    """A new topic needs a new format, and that needs its own fixture."""
    latest = max(RELEASES, key=lambda release: release.version)
    archive = outsider.read_archive((latest.folder / "files" / "archive.gz").read_bytes())
    frozen = {leaf.split(b"\t")[3].decode() for leaf in archive}
    if latest.version == FORMAT_VERSION:
        assert frozen == set(EVENT_TYPES)
    else:  # the next format is being written, and may still gain topics
        assert (latest.version + 1, frozen - set(EVENT_TYPES)) == (FORMAT_VERSION, set())
