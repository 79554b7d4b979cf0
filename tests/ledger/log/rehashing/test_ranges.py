"""A log that is read in ranges, by workers or not, gives what one pass would."""

import gzip

import pytest

from ledger import Damaged
from ledger.log.rehashing import ranges
from tests.ledger.audit.tampering import drop_triggers, edit_state, edited, leaves_in, rewrite
from tests.ledger.commands.floors import assert_books_match, open_floor
from tests.ledger.test_workers import run_alone
from tests.model.books import books
from tests.model.floor import deal_floor
from tests.support import ON_BOTH

FLOOR = deal_floor(7, 40, mistakes=0.1)
SHORT_RANGES = """
        from ledger.log.rehashing import ranges
        ranges.RANGE_EVENTS = 100
"""


@pytest.fixture
def booked(target, tmp_path, monkeypatch):
    monkeypatch.setattr(ranges, "RANGE_EVENTS", 100)
    (tmp_path / "play.csv").write_text(FLOOR.csv_text())
    with open_floor(target, FLOOR, tmp_path) as ledger:
        ledger.import_files(tmp_path / "play.csv")
        yield ledger


# test_workers.py has the other two: spawned workers on SQLite, and forked ones on PostgreSQL.
@pytest.mark.parametrize(
    ("new_target", "method"), [("sqlite", "fork"), ("postgresql", "spawn")], indirect=["new_target"]
)
def test_workers_read_their_own_ranges(booked, target, tmp_path, method):
    body = f"""
        from ledger.log.log import Log
        read_here, rows = [], Log.rows
        Log.rows = lambda *arguments: read_here.append(1) or rows(*arguments)
        with Ledger({str(target)!r}) as ledger:
            ledger.rebuild()
            ledger.archive({str(tmp_path / "apart.gz")!r})
            print(ledger.verify().events, read_here)
    """
    assert run_alone(tmp_path, method, SHORT_RANGES + body) == [f"{booked.position} []"]
    assert_books_match(booked, books(FLOOR))
    booked.archive(tmp_path / "here.gz")
    archive = (tmp_path / "apart.gz").read_bytes()
    assert archive == (tmp_path / "here.gz").read_bytes()
    assert gzip.decompress(archive).splitlines()[1:-1] == leaves_in(target)


def test_a_read_model_that_a_spawned_worker_would_not_know_is_still_filled(
    booked, target, tmp_path
):
    body = f"""
        from typing import NamedTuple
        from domain.events import HandRuled
        from projections.models import READ_MODELS
        from projections.store.read_model import ReadModel, StoredTable
        class Seen(NamedTuple):
            position: int
        SEEN = StoredTable("seen", Seen, ["position"])
        folds = {{HandRuled: lambda _, hand, changes: changes.insert(SEEN, Seen(hand.position))}}
        READ_MODELS.register(ReadModel("seen", 1, [SEEN], folds))
        from ledger.log.databases.targets import connect
        with Ledger({str(target)!r}) as ledger:
            ledger.rebuild()
        db = connect({str(target)!r})
        with db.reading():
            print(db.value("SELECT COUNT(*) FROM seen"))
    """
    ruled = sum(b"\tHandRuled/" in leaf for leaf in leaves_in(target))
    assert run_alone(tmp_path, "spawn", SHORT_RANGES + body) == [str(ruled)]


def test_the_parent_does_the_work_of_a_worker_that_cannot_connect(booked, target, tmp_path):
    body = f"""
        import functools
        with Ledger({str(target)!r}) as books:
            books._session.db.reopener = lambda: functools.partial(os.stat, 'gone')
            print(books.verify().events, multiprocessing.active_children())
    """
    assert run_alone(tmp_path, "fork", SHORT_RANGES + body) == [f"{booked.position} []"]


@ON_BOTH
def test_damage_at_a_ranges_edge_is_located(booked, target):
    leaves = leaves_in(target)
    first = next(n for n, leaf in enumerate(leaves, 1) if n >= 100 and b"\tEntry" in leaf)
    drop_triggers(target)
    for position in (first - 1, first):
        edit_state(target, position, b"{", b"{ ")
        with pytest.raises(Damaged, match=f"at position {position} .*not what was hashed"):
            booked.verify()
        edit_state(target, position, b"{ ", b"{")
    rewrite(target, edited(leaves, first, b'"recorded_at":"2', b'"recorded_at":"1'))
    with pytest.raises(Damaged, match=f"at position {first} .*before the booking that it follows"):
        booked.verify()


def test_a_range_that_does_not_start_where_the_last_ended_is_damage(booked, monkeypatch):
    def after_a_swap(db, size):
        edge = stored_frontier(db, size)
        return type(edge)(size, edge.packed[::-1])

    stored_frontier = ranges.stored_frontier
    monkeypatch.setattr(ranges, "cores", lambda: 0)  # a spawned worker would not see the swap
    monkeypatch.setattr(ranges, "stored_frontier", after_a_swap)
    monkeypatch.setattr("ledger.log.rehashing.hashes._compare_nodes", lambda *_: None)
    with pytest.raises(Damaged, match="changed while it was being read"):
        booked.verify()
