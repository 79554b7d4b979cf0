import re
import tomllib
from dataclasses import fields

import openpyxl
import pytest

from domain.house.casino import Controls
from domain.problems import Refused
from ledger.reading.templates import write_templates


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_templates_read_as_empty_files(read, tmp_path, kind):
    *sheets, house = write_templates(tmp_path / "new", kind, cage=True, by_denomination=True)
    assert [read.entries(sheet.read_bytes()) for sheet in sheets[:3]] == [[], [], []]
    assert set(tomllib.loads(house.read_text())["tables"]) == {"CD1", "DY1"}


def test_the_workbook_keeps_ids_as_text_and_offers_the_actions(tmp_path):
    sheet = openpyxl.load_workbook(write_templates(tmp_path, "xlsx")[0]).active
    assert sheet.column_dimensions["E"].number_format == "@"
    [choices] = sheet.data_validations.dataValidation
    assert str(choices.sqref).startswith("D2:")
    name, cells = choices.formula1.replace("'", "").split("!")
    assert "jackpot-bet" in [cell.value for (cell,) in sheet.parent[name][cells]]


def test_the_house_file_shows_every_control(tmp_path):
    text = write_templates(tmp_path, "csv")[2].read_text()
    switched_on = tomllib.loads(re.sub(r'(?m)^# (?=\[|\w+ = |")', "", text))
    assert set(switched_on["controls"]) == {field.name for field in fields(Controls)}


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "house.toml").write_text("mine")
    with pytest.raises(Refused, match="already exists"):
        write_templates(tmp_path, "csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
