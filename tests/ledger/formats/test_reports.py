import csv
import io
import json
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pytest

from domain.steps import step, words
from ledger import report_bytes
from ledger.files.csv_cells import escaped
from ledger.formats.command_line import as_typed
from ledger.formats.json import json_text
from ledger.formats.screen import Screen
from ledger.formats.text import plain, width_of, wrap
from tests.ledger.formats.samples import HOSTILE, every_kind, players, texts


def test_json_is_one_flat_object_a_line():
    content = report_bytes(every_kind(), "json")
    assert len(content.splitlines()) == 4
    assert json.loads(content)[1] == {
        "table": "Zoë",
        "day": "2026-03-02",
        "at": None,
        "win": "1000.00",
        "hold": None,
        "closed": False,
    }
    assert json.loads(report_bytes(players([]), "json")) == []


def test_json_keeps_hostile_text_exactly_and_inert():
    text = report_bytes(texts(HOSTILE), "json").decode("ascii")
    assert [row["note"] for row in json.loads(text)] == HOSTILE
    assert text.replace("\n", "").isprintable()


def test_a_summary_may_nest_dataclasses_amounts_paths_and_reports():
    @dataclass(slots=True)
    class Night:
        files: tuple
        variance: Decimal

    summary = {"night": Night((Path("a.csv"),), Decimal("-0.00")), "rows": texts(["x"])}
    assert json.loads(json_text(summary)) == {
        "night": {"files": ["a.csv"], "variance": "0.00"},
        "rows": [{"note": "x"}],
    }


def test_csv_holds_the_rows_alone_and_negative_amounts_stay_numbers():
    assert report_bytes(every_kind(), "csv").decode().splitlines() == [
        "table,day,at,win,hold,closed",
        "007,2026-03-01,2026-03-01T20:15:00-08:00,-12.50,18.25,true",
        "Zoë,2026-03-02,,1000.00,,false",
    ]


def test_csv_for_excel_names_its_encoding_and_keeps_ids_as_text():
    assert report_bytes(every_kind(), "excel-csv").decode().splitlines() == [
        "\ufefftable,day,at,win,hold,closed",
        '"=""007""",2026-03-01,2026-03-01T20:15:00-08:00,-12.50,18.25,true',
        "Zoë,2026-03-02,,1000.00,,false",
    ]


@pytest.mark.parametrize("delimiter", ",;")
def test_no_csv_cell_starts_a_formula_in_either_locale(delimiter):
    text = report_bytes(players(HOSTILE, cents=0), "csv").decode()
    rows = list(csv.reader(io.StringIO(text), delimiter=delimiter))
    assert len(rows) == len(HOSTILE) + 1
    for cell in (cell for row in rows for cell in row):
        assert cell.isprintable()
        assert not cell.lstrip().startswith(tuple("=+-@"))


def test_ordinary_text_is_left_alone():
    for text in ("Zoë O'Neil-Ruiz", "a;b", "山田", "x=1", "no\u00a0break"):
        assert escaped(text) == plain(text) == text


def test_a_command_is_never_wrapped():
    adjust = step("adjust", "tray:Pit 1. East", "cage", "10.50", ref="O'Neil,  Zoë\n")
    screen = Screen(encoding="ascii")
    command = screen.showable(as_typed(words(adjust)))
    told = screen.showable(as_typed(words("Run ", adjust, ", and then close.")))
    assert wrap(told, 30) == ["Run", f"{command},", "and then close."]
    assert wrap("a note about pitledger and its ways", 22) == [
        "a note about pitledger",
        "and its ways",
    ]


def test_wide_characters_wrap_by_the_columns_that_they_take():
    lines = wrap(" ".join(["山田太郎"] * 4), 17)
    assert list(map(width_of, lines)) == [17, 17]


def test_controls_become_visible_escapes():
    assert plain("a\n\x1b[0m\x9b\u202e") == r"a\n\x1b[0m\x9b\u202e"
