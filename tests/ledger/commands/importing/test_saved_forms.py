"""However a floor's files were saved, they give the clean files' books."""

import csv
import tomllib
from random import Random

import pytest

from ledger import Ledger
from tests.ledger.commands.floors import import_text, open_floor
from tests.ledger.reading.forms import save_in_random_form
from tests.model.books import books
from tests.model.cage import Room
from tests.model.floor import deal_floor
from tests.support import as_json, examples


def folded_books(ledger, days):
    """The reports, blind to letter case, since a player keeps the spelling that came first."""
    reports = [ledger.balances(name) for name in ("players", "tables", "jackpots")]
    reports += [ledger.findings(), *(ledger.reconcile(day).report for day in days)]
    return str([as_json(report) for report in reports]).casefold()


@pytest.mark.parametrize("seed", range(examples(4)))
def test_random_forms_give_the_clean_books(tmp_path_factory, seed):
    floor, chance = deal_floor(seed, 40, style="mixed", mistakes=0.2), Random(seed)
    folder, texts = tmp_path_factory.mktemp("forms"), [floor.csv_text(), books(floor).count_sheet()]
    with (
        open_floor(folder / "clean.db", floor, folder) as clean,
        open_floor(folder / "saved.db", floor, folder) as saved,
    ):
        casino = tomllib.loads(floor.house_toml)["casino"]
        clock = casino["timezone"], casino.get("day_starts", "06:00")
        for text in texts:
            form = save_in_random_form(list(csv.DictReader(text.splitlines())), chance, *clock)
            path = folder / f"saved{form.suffix}"
            path.write_bytes(form.data)
            saved.import_files(path, **form.options)
            import_text(clean, folder, text)
            assert import_text(saved, folder, text).events == 0
        assert folded_books(saved, floor.days) == folded_books(clean, floor.days)


@pytest.mark.parametrize("seed", range(examples(3)))
def test_so_do_the_sheets_of_shifts_and_the_cage(tmp_path_factory, seed):
    room, chance, folder = Room(seed, 2), Random(seed), tmp_path_factory.mktemp("forms")
    (folder / "house.toml").write_text(room.house())
    zone = tomllib.loads(room.house())["casino"]["timezone"]
    with (
        Ledger(folder / "clean.db", by="Ana") as clean,
        Ledger(folder / "saved.db", by="Ana") as saved,
    ):
        for ledger in (clean, saved):
            ledger.setup(folder / "house.toml")
        for rows in (room.slips, room.table_counts, room.cage_counts):
            form = save_in_random_form(rows, chance, zone)
            path = folder / f"saved{form.suffix}"
            path.write_bytes(form.data)
            saved.import_files(path, **form.options)
            clean.book(rows)
            assert saved.book(rows).events == 0
        assert folded_books(saved, room.days) == folded_books(clean, room.days)
