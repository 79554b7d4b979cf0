"""Booking a model floor, and holding a ledger to the model."""

from decimal import Decimal

from ledger import Ledger
from projections.models import stored_tables
from tests.model.books import comparable
from tests.support import as_json, rows_of_each, run_sql


def open_floor(target, floor, folder):
    house = folder / "house.toml"
    house.write_text(floor.house_toml)
    ledger = Ledger(target, by="Ana")
    ledger.setup(house)
    return ledger


def import_text(ledger, folder, text, **options):
    path = folder / "file.csv"
    path.write_text(text)
    return ledger.import_files(path, **options)


def assert_balances_match(ledger, model, first=None, last=None):
    for name in ("players", "tables", "jackpots"):
        expected = getattr(model, name)(first, last)
        rows = as_json(ledger.balances(name, first=first, last=last))
        rows.sort(key=lambda row: next(iter(row.values())))
        assert len(rows) == len(expected)
        assert [{key: row[key] for key in expected[0]} for row in rows] == expected


def assert_books_match(ledger, model):
    assert_balances_match(ledger, model)
    assert comparable(as_json(ledger.findings())) == model.findings()


def assert_money_is_conserved(ledger, target):
    players, tables, jackpots = (
        ledger.balances(each).totals for each in ("players", "tables", "jackpots")
    )
    growth = jackpots["contributed"] - jackpots["paid"] - jackpots["house_won"]
    assert players["net"] + tables["fees"] + tables["win"] + growth == Decimal(0)
    assert run_sql(target, "SELECT * FROM postings WHERE account LIKE 'pot:%'") == []
    unbalanced = "SELECT position FROM postings GROUP BY position HAVING SUM(cents) <> 0"
    assert run_sql(target, unbalanced) == []


def assert_rebuild_changes_nothing(ledger, target):
    queries = [
        f"SELECT * FROM {table.stored_as} ORDER BY {', '.join(table.primary_key)}"
        for table in stored_tables()
    ]
    live = rows_of_each(target, queries)
    ledger.rebuild()
    assert rows_of_each(target, queries) == live
