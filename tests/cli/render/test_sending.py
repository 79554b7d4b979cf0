import subprocess
import sys
from pathlib import Path

import pytest

from cli.render import FORMATS, write_report
from domain.problems import Refused
from tests.ledger.formats.samples import Terminal, every_kind, players


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_a_file_and_a_pipe_get_the_same_bytes(form, tmp_path, capsysbinary):
    write_report(every_kind(), form, tmp_path / "report")
    write_report(every_kind(), form, None)
    assert capsysbinary.readouterr().out == (tmp_path / "report").read_bytes() != b""


@pytest.mark.parametrize("form", FORMATS)
def test_a_missing_folder_is_refused(form, tmp_path):
    with pytest.raises(Refused, match="no such file"):
        write_report(every_kind(), form, tmp_path / "missing" / "report")


def on_terminal(monkeypatch, form="table", encoding="utf-8", **environment):
    terminal = Terminal(encoding)
    with monkeypatch.context() as patch:
        usual = {"TERM": "xterm", "WT_SESSION": "1", "NO_COLOR": "", "COLUMNS": ""}
        for name, value in (usual | environment).items():
            patch.setenv(name, value)
        patch.setattr(sys, "stdout", terminal)
        write_report(players(["Zoë", "山"]), form, None)
    return terminal.shown()


def test_a_workbook_is_not_poured_into_a_terminal(monkeypatch):
    with pytest.raises(Refused, match="--output"):
        on_terminal(monkeypatch, "xlsx")


def test_a_terminal_gets_bold_unless_it_asks_for_none(monkeypatch):
    assert on_terminal(monkeypatch).startswith("\x1b[1mPlayer balances")
    assert "\x1b" not in on_terminal(monkeypatch, NO_COLOR="1")
    assert "\x1b" not in on_terminal(monkeypatch, TERM="dumb")


def test_a_wide_terminal_needs_no_panels(monkeypatch):
    assert on_terminal(monkeypatch).count("Zoë") == 2
    assert on_terminal(monkeypatch, COLUMNS="140").count("Zoë") == 1


@pytest.mark.parametrize(("encoding", "name"), [("ascii", r"Zo\xeb"), ("cp1252", "Zoë")])
def test_a_narrow_encoding_gets_escapes(monkeypatch, encoding, name):
    text = on_terminal(monkeypatch, encoding=encoding)
    assert name in text
    assert r"\u5c71" in text


def test_an_ordinary_table_imports_nothing_heavy():
    script = (
        "import sys, cli.render.problems, cli.render.progress;"
        "from tests.ledger.formats.samples import players;"
        "cli.render.report_bytes(players(), 'table');"
        "print({'rich', 'xlsxwriter'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[3])
    assert printed.strip() == b"set()"
