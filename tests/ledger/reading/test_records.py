from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from domain.entries.entries import Source
from ledger.reading import ReadOptions, read_records
from tests.ledger.reading.helpers import AT, HOUSE, content, hand, log

FILL = {"time": AT, "table": "CD1", "action": "fill", "amount": 5}


def entries(records):
    return list(read_records(records, HOUSE, Source("api", None), ReadOptions()))


def test_typed_records_read_as_the_file_does(read):
    common = {"time": datetime(2026, 3, 2, 4, tzinfo=UTC), "table": "cd1", "hand": 1}
    records = [
        {**common, "action": "ante", "player": "P1", "amount": Decimal("5.000")},
        {**common, "action": "end", "amount": None},
    ]
    assert [content(entry) for entry in entries(iter(records))] == read.contents(log(*hand()))


def test_counts():
    [count] = entries([{"day": date(2026, 3, 1), "table": "CD1", "drop": 5.1, "fees": 0}])
    assert (count.day, count.cells) == ("2026-03-01", {"drop": 510, "fees": 0})


def test_no_records():
    assert entries([]) == []


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ({**FILL, "amount": 1.005}, "fraction of a cent"),
        ({**FILL, "amount": float("inf")}, "is not an amount"),
        ({**FILL, "amount": Decimal("1e999999")}, "is not an amount"),
        ({**FILL, "amount": [5]}, "a cell holds a list"),
        ({**FILL, "time": date(2026, 3, 1)}, "has no time of day"),
        ({**FILL, "crads": "A"}, "did you mean cards?"),
        ("time", "the row is a str, not a dict"),
    ],
)
def test_refused_records(record, words):
    [problem] = entries([FILL, record])[1].problems
    assert (problem.file, problem.line) == ("api", 2)
    assert words in problem.cause
