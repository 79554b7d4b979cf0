"""A past moment read from the stored books is the one that a replay of the events gives."""

import random
from collections import Counter
from functools import partial
from unittest.mock import patch

import pytest

from domain.calendar import Period
from ledger import Damaged, Ledger, Refused
from projections.models import stored_tables
from projections.models.days import last_posting_day
from projections.reports import REPORTS
from projections.reports.accounts.balances import BALANCES
from projections.reports.audit_page.page import draw_page
from projections.reports.days.listing import days_report
from projections.reports.days.reconciliation import reconcile
from projections.reports.entries.listing import entries_report
from projections.store import past, read_model
from tests.ledger.audit.history import book_everything
from tests.ledger.histories import OfHands, histories
from tests.support import ON_BOTH, SIGNED, WITH_LOGINS, run_sql

pytestmark = WITH_LOGINS

TODAY = "2027-01-01"


@pytest.fixture(autouse=True)
def _short_parts(monkeypatch):
    """So that a small log has many."""
    monkeypatch.setattr(read_model, "PART_EVENTS", 128)


def everything_in(books, days):
    """Every read model's rows, and every report of one month and one day."""
    found = {}
    for table in stored_tables():
        condition = "grain <> 'part'" if "grain" in table.columns else "1 = 1"
        found[table.name] = Counter(table.select(books.db, condition))
    draws = {name: report.draw for name, report in REPORTS.items()} | dict(BALANCES)
    draws |= {"days": days_report, "entries": entries_report}
    draws |= {"reconcile": lambda books, period: reconcile(books, days[0], TODAY)}
    draws |= {"page": partial(page_of, days[-1])}
    for table in list(books.house.tables.values())[:1]:
        draws["statement"] = partial(draws["statement"], table=table.name)
    for period in (Period.of(month=days[0][:7]), Period(days[-1], days[-1])):
        for name, draw in draws.items():
            try:
                found[name, period] = draw(books, period)
            except Refused as refusal:
                found[name, period] = refusal.problems
    return found


def page_of(day, books, period):
    return repr(draw_page(books, period, "", 0, TODAY)) if period.last == day else None


def assert_the_past_is_its_replay(ledger, days, moments, rng):
    session = ledger._session
    for turn, moment in enumerate(
        rng.sample(range(ledger.position // 3, ledger.position), moments)
    ):
        some_days = sorted(rng.sample(days, 2))
        # The days that a moment left unfinished are found in one way if it is recent, or another.
        as_recent = patch.object(past, "_MOST_BOOKINGS_SEARCHED", ledger.position * (turn % 2))
        with as_recent, session.books(moment) as books:
            stored = everything_in(books, some_days)
        with session._replace(replays=True).books(moment) as books:
            replayed = everything_in(books, some_days)
        for name, expected in replayed.items():
            assert stored[name] == expected, (moment, name)


# tests/releases/test_past.py reads the past of counted tables and cages on PostgreSQL.
@pytest.mark.parametrize(
    ("new_target", "kind", "seed"),
    [*(("sqlite", *history) for history in histories(0)), ("postgresql", OfHands, 0)],
    indirect=["new_target"],
)
def test_any_moment_of_a_random_history(target, tmp_path, kind, seed):
    history = kind(target, tmp_path, seed)
    with history.run() as ledger:
        assert_the_past_is_its_replay(ledger, history.days, 2, history.rng)
        ledger.verify()


@pytest.mark.parametrize(("kind", "seed"), histories(203))
def test_what_is_new_since_any_write_verifies_by_itself(target, tmp_path, kind, seed):
    history = kind(target, tmp_path, seed)
    last = history.ledger.verify()
    with history.ledger as ledger:
        for _ in history.steps():
            added = ledger.position - last.position
            last = ledger.verify(since=(last.position, last.root))
            assert last.events == added


def test_any_moment_of_a_ledger_with_every_event(sqlite_ledger, tmp_path):
    book_everything(sqlite_ledger, tmp_path)
    days = ["2026-03-01", "2026-03-02", "2026-03-03"]
    assert_the_past_is_its_replay(sqlite_ledger, days, 2, random.Random(0))
    with Ledger(tmp_path / "pitledger.db", replay=True) as replaying:
        for moment in (0, 3, 20):
            assert sqlite_ledger.balances("tables", as_of=moment) == replaying.balances(
                "tables", as_of=moment
            )


@ON_BOTH
def test_verify_covers_what_the_past_reads_and_a_replay_reads_none_of_it(example, target, cli):
    example.reverse_hand("DY1", 1, "2026-03-01", **SIGNED)
    asked = ("balances", "tables", "--as-of", 212, "--format", "json")
    true = cli(*asked).json
    run_sql(target, "UPDATE account_totals SET cents = cents + 1 WHERE grain = 'part'")
    assert cli(*asked).json != true
    with pytest.raises(Damaged, match="account_totals differs from the log"):
        example.verify()
    run_sql(target, *(f"DELETE FROM {table.stored_as}" for table in stored_tables()))
    assert cli(*asked, "--replay").json == true
    with Ledger(target, replay=True) as replaying:
        assert len(replaying.changes(212))


@ON_BOTH
def test_the_last_posting_day_is_that_of_the_latest_booking(example):
    with example._session.books() as books:
        assert last_posting_day(books.db) == "2026-03-02"


def test_every_column_that_names_a_player_is_merged():
    for table in stored_tables():
        assert {"player", "party"} & set(table.columns) <= set(table.players), table.name
