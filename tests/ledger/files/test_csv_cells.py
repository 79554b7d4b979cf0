import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.files.csv_cells import escaped, unescaped
from tests.support import examples

CONVERTED = ["00417", "123456789012", "1.10", "1E5", "3-4", "1/2", "MAR1", "TRUE", "20:15:07"]


@pytest.mark.parametrize("keep", [None, "to-read", "to-import"])
def test_no_formula_starts_anywhere(keep):
    assert escaped("x;=2+2", keep) == "x;'=2+2"
    assert escaped("＝1+1", keep) == "'＝1+1"
    assert escaped(' "@A1', keep) == "' \"@A1"


@pytest.mark.parametrize("text", CONVERTED)
def test_what_a_spreadsheet_would_convert_is_kept_on_request(text):
    assert escaped(text) == text
    assert escaped(text, "to-read") == f'="{text}"'
    assert escaped(text, "to-import") == f"'{text}"


@pytest.mark.parametrize("text", ["417", "0", "P1", "DY1", "E5", "May", "José", "a;b", ""])
def test_ordinary_text_needs_no_keeping(text):
    assert escaped(text, "to-read") == escaped(text, "to-import") == text


@settings(max_examples=examples(300))
@given(st.text("';=\" \t01-.Ex", max_size=6))
def test_whatever_is_kept_for_import_comes_back(text):
    assert unescaped(escaped(text, "to-import")) == text
