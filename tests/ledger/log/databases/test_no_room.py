"""A disk with no room: a really full one where one can be mounted, and a file-size limit."""

import shutil
from contextlib import ExitStack

import pytest

from ledger import Ledger
from tests.faults.small_disk import can_mount, small_disk
from tests.faults.victim import run_victim
from tests.ledger.log.processes import HOUSE, PLAY, assert_holds_the_example, run_process
from tests.support import ROOT

LIMIT_BYTES = 20_000  # room for the example's archive, and not for SQLite's shared memory
SPILLING = """
from ledger.log.databases import sqlite
sqlite._CACHE_KIB = 1  # so that even the example's scratch copy goes to a temporary file
"""


@pytest.fixture(params=["size limit", *["full disk"] * can_mount()])
def tight(request, tmp_path):
    """A folder, and what leaves no room in it and gives the size limit for a command."""
    with ExitStack() as stack:
        if request.param == "size limit":
            yield tmp_path, lambda: LIMIT_BYTES
        else:
            disk = stack.enter_context(small_disk())
            yield disk.folder, lambda: stack.enter_context(disk.full())


@pytest.fixture
def booked(tmp_path_factory):
    path = tmp_path_factory.mktemp("roomy") / "pitledger.db"
    with Ledger(path) as ledger:
        ledger.setup(HOUSE)
        ledger.import_files(PLAY)
    return path


def test_a_ledger_with_no_room_can_be_read_and_archived_elsewhere(tight, booked):
    folder, fill = tight
    path, archive = shutil.copy(booked, folder), booked.with_name("rescue.gz")
    limit = fill()
    for command in (["archive", archive], ["verify"], ["balances", "tables"]):
        ran = run_victim("--db", path, *command, file_size_limit=limit)
        assert ran.code == 0, ran
    ran = run_victim("--db", path, "rebuild", file_size_limit=limit)
    assert (ran.code, path in ran.err, "free space" in ran.err) == (4, True, True), ran
    with Ledger(booked.with_name("rescued.db")) as rescued:
        rescued.restore(archive)
    assert_holds_the_example(booked.with_name("rescued.db"))


def test_no_room_for_temporary_files_is_not_blamed_on_the_ledger(tight, booked):
    folder, fill = tight
    booked.with_name("sitecustomize.py").write_text(SPILLING)
    variables = {"TMPDIR": str(folder), "PYTHONPATH": f"{booked.parent}:{ROOT}"}
    ran = run_process("--db", booked, "verify", env=variables, size_limit=fill())
    assert (ran.code, "TMPDIR" in ran.err, booked.name in ran.err) == (4, True, False), ran
