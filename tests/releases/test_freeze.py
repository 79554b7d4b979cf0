import lzma
import tomllib
from dataclasses import fields
from pathlib import Path

from domain.events import EVENT_TYPES
from domain.games import GAMES
from domain.house.casino import Casino, Controls, MainCageSection, OtherCageSection
from domain.house.house_file import _FundKeys, _TableKeys
from domain.house.tax import Tax
from ledger.login import machine_login
from tests.releases import freeze, inputs, story, surface
from tests.support import ROOT, run_sql


def test_the_story_books_every_kind_of_event(tmp_path, monkeypatch, no_daily_reports):
    monkeypatch.chdir(tmp_path)
    inputs.write_inputs(Path())
    freeze.tell_story()
    booked = run_sql(freeze.LEDGER, "SELECT DISTINCT topic FROM pitledger_events")
    assert {topic for (topic,) in booked} == set(EVENT_TYPES)
    assert len(freeze.must("requests --format json")["out"]) == 4


def test_its_house_file_uses_every_key(tmp_path):
    inputs.write_inputs(tmp_path)
    house = tomllib.loads((tmp_path / "staffed.toml").read_text(encoding="utf-8"))

    def unused(names, *sections):
        return set(names).difference(*sections)

    for section, *given in (
        (Casino, house, house["casino"]),
        (Controls, house["controls"]),
        (Tax, house["tax"]),
        (MainCageSection, house["cage"]),
        (OtherCageSection, *house["cages"].values()),
    ):
        assert not unused((each.name for each in fields(section)), *given)
    assert not unused(_FundKeys.model_fields, *house["funds"].values())
    assert not unused(_TableKeys.model_fields, *house["tables"].values())
    for name, game in GAMES.items():
        tables = [table for table in house["tables"].values() if table["game"] == name]
        assert not unused(game.rules_model.model_fields, *tables)


def test_its_questions_ask_for_every_report():
    asked = {
        line.split()[1]
        for line in story.lines(story.REPORTS + story.QUESTIONS)
        if line.startswith("report")
    }
    assert {
        path.split()[2] for path in surface.commands() if path.startswith("pitledger report ")
    } - asked == {"html"}


def test_a_path_or_login_of_this_machine_is_found_in_a_frozen_file(tmp_path):
    (tmp_path / "record.xz").write_bytes(lzma.compress(f"wrote {ROOT / 'a.csv'}".encode()))
    (tmp_path / "receipt.json").write_text(f'{{"by":"{machine_login()}"}}', encoding="utf-8")
    (tmp_path / "clean.json").write_text('{"by":"Ana","root":"00"}')
    found = freeze.traces_of_this_machine(tmp_path, tmp_path)
    assert found.keys() == {"record.xz", "receipt.json"}
