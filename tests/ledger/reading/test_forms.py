"""Any mix of forms reads as the clean file does, and no damage to one ends in a crash."""

import csv
import io
from datetime import datetime, timedelta
from random import Random

import pytest

from tests.ledger.reading.forms import save_in_random_form
from tests.ledger.reading.helpers import EXAMPLE
from tests.support import examples


def example_rows(name):
    return list(csv.DictReader((EXAMPLE / name).read_text().splitlines()))


def random_floor(chance):
    """The example's actions with other players and amounts, on any date or at a clock change."""
    start = chance.choice(("2026-03-08T09:30Z", "2026-11-01T08:30Z", None))
    moment = datetime.fromisoformat(start or "2026-01-01T00:00Z")
    moment += timedelta(minutes=0 if start else chance.randrange(500_000))
    names = {
        f"P{n}": chance.choice(("José", "O'Neil, A", "=x", "anon:", "")) + str(n) for n in range(6)
    }
    rows = example_rows("play.csv")
    for row in rows:
        moment += timedelta(seconds=chance.randrange(90))
        row["time"] = moment.isoformat()
        row["player"] = names.get(row["player"], row["player"])
        cents = chance.choice((50, 500, 100_000, chance.randrange(1, 10**9)))
        row["amount"] = row["amount"] and f"{cents // 100}.{cents % 100:02}"
    return rows


def clean(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("seed", range(examples(40)))
def test_any_form_reads_as_the_clean_file(read, seed):
    chance = Random(seed)
    rows = random_floor(chance) if seed % 4 else example_rows("counts.csv")
    saved = save_in_random_form(rows, chance)
    expected = read.contents(clean(rows))
    assert expected
    assert read.contents(saved.data, **saved.options) == expected


@pytest.mark.parametrize("seed", range(examples(25)))
def test_damage_gets_only_clear_refusals(read, seed):
    chance = Random(seed)
    saved = save_in_random_form(random_floor(chance), chance)
    data = bytearray(saved.data)
    for _ in range(30):
        place = chance.randrange(len(data))
        data[place : place + chance.randrange(9)] = chance.randbytes(chance.randrange(3))
    problems = read.problems(bytes(data), **saved.options)
    assert problems
    assert all(problem.file and f"{problem}{problem.text}".encode() for problem in problems)
