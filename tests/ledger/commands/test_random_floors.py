"""Properties of the books over random floors, against the independent model."""

import csv
import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ledger.commands.floors import (
    assert_balances_match,
    assert_books_match,
    assert_money_is_conserved,
    assert_rebuild_changes_nothing,
    import_text,
    open_floor,
)
from tests.model.books import books
from tests.model.floor import deal_floor
from tests.support import ON_POSTGRESQL, SIGNED, as_json, examples, run_sql, sign_off

quick = settings(max_examples=examples(3))
seeds = st.integers(0, 2**32)
floors = st.builds(
    deal_floor,
    seeds,
    st.integers(40, 70),
    style=st.sampled_from(["full", "cards", "money", "mixed"]),
    mistakes=st.sampled_from([0.0, 0.3]),
)


def scattered(entries, rng, files):
    """The entries dealt at random into files, which overlap a little."""
    parts = [[] for _ in range(files)]
    for entry in entries:
        for part in rng.sample(parts, rng.choice([1, 1, 1, 2])):
            part.append(entry)
    return [part for part in parts if part]


@quick
@given(floor=floors)
def test_a_floor_books_as_the_model_says(new_target, tmp_path, floor):
    target, model = new_target(), books(floor)
    with open_floor(target, floor, tmp_path) as ledger:
        first = import_text(ledger, tmp_path, floor.csv_text())
        assert first.findings == len(model.findings())
        assert_books_match(ledger, model)
        assert_money_is_conserved(ledger, target)
        import_text(ledger, tmp_path, model.count_sheet())
        for day in floor.days:
            assert_balances_match(ledger, model, day, day)
            assert {row["status"] for row in ledger.reconcile(day).report} <= {"ok", "unchecked"}
        assert_rebuild_changes_nothing(ledger, target)
        again = import_text(ledger, tmp_path, floor.csv_text())
        assert (again.events, again.duplicates) == (0, len(floor.entries))


@quick
@given(floor=floors, seed=seeds)
def test_any_order_of_files_gives_the_same_books(new_target, tmp_path, floor, seed):
    target, so_far = new_target(), set()
    with open_floor(target, floor, tmp_path) as ledger:
        for part in scattered(floor.entries, random.Random(seed), 4):
            import_text(ledger, tmp_path, floor.csv_text(part))
            so_far.update(part)
            assert_books_match(ledger, books(floor, so_far))
        assert_money_is_conserved(ledger, target)
        assert_rebuild_changes_nothing(ledger, target)


@quick
@given(floor=floors, seed=seeds)
def test_any_order_of_hands_in_one_call_gives_the_same_books(new_target, tmp_path, floor, seed):
    shuffled = random.Random(seed).sample(floor.entries, len(floor.entries))
    with open_floor(new_target(), floor, tmp_path) as ledger:
        result = ledger.book([row for entry in shuffled for row in entry.rows])
        assert_books_match(ledger, books(floor))
        assert result.findings == len(books(floor).findings())
        restated = [
            each["entry"] for each in ledger.report("exceptions") if each["kind"] == "restatement"
        ]
        assert len(restated) <= 2 * len(set(restated))  # not once for every pass over them


@quick
@given(floor=floors, seed=seeds)
def test_reversed_hands_count_nowhere_until_rebooked(new_target, tmp_path, floor, seed):
    target = new_target()
    undone = random.Random(seed).sample([entry for entry in floor.entries if entry.hand], 12)
    with open_floor(target, floor, tmp_path) as ledger:
        import_text(ledger, tmp_path, floor.csv_text())
        for entry in undone:
            ledger.reverse_hand(entry.table, entry.hand, entry.day, **SIGNED)
        assert import_text(ledger, tmp_path, floor.csv_text()).events == 0
        assert_books_match(ledger, books(floor, reversed_entries=undone))
        assert import_text(ledger, tmp_path, floor.csv_text(), rebook=True, **SIGNED).hands == 12
        assert_books_match(ledger, books(floor))
        assert_money_is_conserved(ledger, target)
        assert_rebuild_changes_nothing(ledger, target)


def closed_figures(ledger, day):
    reports = [ledger.balances(name, day=day) for name in ("players", "tables", "jackpots")]
    return [as_json(report) for report in (*reports, ledger.reconcile(day).report)]


def partly_counted(sheet, day, rng):
    """One day's true counts, with some cells left empty."""
    header, *rows = csv.reader(io.StringIO(sheet))
    kept = [row[:2] + [rng.choice([cell, cell, ""]) for cell in row[2:]] for row in rows]
    return [dict(zip(header, row, strict=True)) for row in kept if row[0] == day]


@quick
@given(seed=seeds, style=st.sampled_from(["full", "cards", "mixed"]))
def test_late_entries_clear_over_short_and_never_move_a_closed_day(
    new_target, tmp_path, seed, style
):
    floor, rng, target = deal_floor(seed, 60, style=style), random.Random(seed), new_target()
    model, (*early_days, last_day) = books(floor), floor.days
    late = {entry for entry in floor.entries if entry.day != last_day and rng.random() < 0.4}
    with open_floor(target, floor, tmp_path) as ledger:
        import_text(ledger, tmp_path, floor.csv_text(set(floor.entries) - late))
        for day in early_days:
            ledger.book(partly_counted(model.count_sheet(), day, rng))
            sign_off(ledger, day)
        signed = [closed_figures(ledger, day) for day in early_days]
        import_text(ledger, tmp_path, floor.csv_text())
        ledger.book(partly_counted(model.count_sheet(), last_day, rng))

        assert [closed_figures(ledger, day) for day in early_days] == signed
        assert ledger.reconcile(last_day).variances == 0
        assert_books_match(ledger, model)
        assert {row["over_short"] for row in ledger.balances("tables")} == {0}
        sign_off(ledger, last_day)
        boxes = "SELECT SUM(cents) FROM postings WHERE account LIKE '%-box:%' GROUP BY account"
        assert set(run_sql(target, boxes)) <= {(0,)}
        assert len(ledger.verify(rerule=True).differences) == 0
        assert_rebuild_changes_nothing(ledger, target)


@ON_POSTGRESQL
@pytest.mark.parametrize("seed", range(1, 1 + examples(1)))
def test_postgresql_keeps_these_properties_too(new_target, tmp_path, seed):
    floor = deal_floor(seed, 40, style="mixed", mistakes=0.3)
    for test, *drawn in (
        (test_any_order_of_files_gives_the_same_books, floor, seed),
        (test_reversed_hands_count_nowhere_until_rebooked, floor, seed),
        (test_late_entries_clear_over_short_and_never_move_a_closed_day, seed, "mixed"),
    ):
        test.hypothesis.inner_test(new_target, tmp_path, *drawn)
