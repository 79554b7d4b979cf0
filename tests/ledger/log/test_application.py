"""The library's own followers, attached to the ledger as they would be to any application."""

import shutil
from collections import Counter
from itertools import islice
from uuid import NAMESPACE_URL, uuid5

import pytest
from eventsourcing.domain import Aggregate, event
from eventsourcing.projection import ApplicationSubscription
from eventsourcing.system import Follower, ProcessApplication

from ledger import Damaged, Ledger, Refused
from tests.ledger.audit.tampering import drop_triggers
from tests.ledger.log.processes import PLAY
from tests.support import ON_BOTH, ROOT, SIGNED, run_sql


class Listener(Follower):
    def __init__(self):
        super().__init__()
        self.heard = []

    def policy(self, logged, processing_event):
        self.heard.append(logged)


class Total(Aggregate):
    def __init__(self, player):
        self.cents = 0

    @staticmethod
    def create_id(player):
        return uuid5(NAMESPACE_URL, player)

    @event("Added")
    def add(self, cents):
        self.cents += cents


class Antes(ProcessApplication):
    topics = ("AntePlaced/1",)

    def policy(self, logged, processing_event):
        key = Total.create_id(logged.event.player)
        total = self.repository.get(key) if key in self.repository else Total(logged.event.player)
        total.add(logged.event.amount)
        processing_event.collect_events(total)


def pull(follower, ledger, **span):
    leader = ledger.application()
    follower.follow(leader.name, leader.notification_log)
    follower.pull_and_process(leader.name, **span)
    return follower


@ON_BOTH
def test_a_follower_gets_each_event_with_its_heading_and_postings(example, target):
    example.reverse("buy-in/b1", **SIGNED)
    heard = pull(Listener(), example).heard
    stored = "SELECT position, entry, version, type, table_name, day FROM audit_events ORDER BY 1"
    assert run_sql(target, stored) == [
        (
            logged.position,
            logged.originator_id,
            logged.originator_version,
            type(logged.event).__name__,
            logged.heading.table,
            logged.heading.day,
        )
        for logged in heard
    ]
    balances = Counter()
    for posting in (posting for logged in heard for posting in logged.postings):
        balances[posting.source] -= posting.cents
        balances[posting.target] += posting.cents
    due = run_sql(target, "SELECT account, cents FROM audit_balances WHERE cents <> 0")
    assert {account: cents for account, cents in balances.items() if cents} == dict(due)


def test_a_process_application_resumes_from_its_own_position(example, tmp_path, monkeypatch):
    monkeypatch.setenv("PERSISTENCE_MODULE", "eventsourcing.sqlite")
    monkeypatch.setenv("SQLITE_DBNAME", str(tmp_path / "antes.db"))
    rows = [line.split(",") for line in PLAY.read_text().splitlines()]
    due = sum(round(float(row[5]) * 100) for row in rows if row[3:5] == ["ante", "P1"])
    for stop in (30, 31, 100, None, None):  # in the middle of bookings too
        with pull(Antes(), example, stop=stop) as antes:
            pass
    with Antes() as antes:
        assert antes.repository.get(Total.create_id("P1")).cents == due > 0


@ON_BOTH
def test_nothing_is_held_open_while_a_policy_runs(example):
    class Reverser(Follower):
        topics = ("EntryBooked/1",)

        def policy(self, logged, processing_event):
            if logged.originator_id == "buy-in/b1":
                example.reverse(logged.originator_id, **SIGNED)  # refused inside a transaction

    pull(Reverser(), example)
    stream = list(example.application().events.get("buy-in/b1"))
    assert [logged.originator_version for logged in stream] == list(range(1, len(stream) + 1))
    assert stream[-1].heading.reason == SIGNED["reason"]
    [last] = example.application().events.get("buy-in/b1", gt=1, desc=True, limit=1)
    assert last.position == example.position


@ON_BOTH
def test_a_subscription_goes_on_to_what_is_booked_later(ledger):
    before = ledger.position
    with ApplicationSubscription(ledger.application(), gt=before - 1) as subscription:
        assert next(subscription)[1].notification_id == before
        ledger.import_files(PLAY)
        later = [logged.position for logged, _ in islice(subscription, 3)]
    assert later == [before + 1, before + 2, before + 3]
    assert list(subscription) == []


def test_a_ledger_of_format_1_is_followed_and_left_as_it_is(tmp_path):
    frozen = ROOT / "tests/fixtures/version_1/ledger.db"
    with Ledger(shutil.copy(frozen, tmp_path)) as ledger:
        assert len(pull(Listener(), ledger).heard) == ledger.position
    assert (tmp_path / "ledger.db").read_bytes() == frozen.read_bytes()


def test_mistakes_are_refused(sqlite_ledger):
    with pytest.raises(Refused, match="read-only"):
        sqlite_ledger.application().save(Total("P1"))
    with pytest.raises(Refused, match="the log ends at"):
        pull(Listener(), sqlite_ledger, start=1000)
    with pytest.raises(Refused, match="Write AntePlaced/1"):
        sqlite_ledger.application().notification_log.select(1, 10, topics=["AntePlaced"])


@pytest.mark.parametrize(
    "edit", ["UPDATE pitledger_events SET topic = 'os:system'", "DELETE FROM pitledger_events"]
)
def test_an_edited_log_never_reaches_a_policy(ledger, target, edit):
    drop_triggers(target)
    run_sql(target, f"{edit} WHERE notification_id = 2")
    with pytest.raises(Damaged, match="position 2"):
        pull(Listener(), ledger)
