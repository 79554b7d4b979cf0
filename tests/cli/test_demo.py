"""The demo shows what it planted, harms nothing, and suggests commands that work."""

import re
import shlex
from decimal import Decimal

import pytest

from cli.commands.demo import _new_folder
from tests.ledger.simulation.helpers import read_csv
from tests.support import WITH_LOGINS, run_cli

pytestmark = WITH_LOGINS

TABLES = ("CD1", "DY1", "DY2", "BJ1", "PG1")
FILES = {
    "house.toml",
    "play.csv",
    "counts.csv",
    "counts-cage.csv",
    "planted.csv",
    "pitledger.db",
    "audit.html",
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def test_it_shows_what_was_planted_and_its_suggestions_work(tmp_path, monkeypatch):
    (tmp_path / "pitledger-demo").mkdir()
    monkeypatch.setenv("PITLEDGER_DB", "mine.db")
    ran = run_cli("--db", "other.db", "demo")
    assert (ran.code, ran.err) == (0, "")
    assert names_in(tmp_path) == {"pitledger-demo", "pitledger-demo-2"}
    assert names_in(tmp_path / "pitledger-demo-2") == FILES

    planted = read_csv(tmp_path / "pitledger-demo-2" / "planted.csv")
    [variance] = [row for row in planted if row["kind"] == "variance"]
    payout = next(row for row in planted if row["kind"] == "wrong-payout")
    text = " ".join(ran.out.split())
    assert f"should be {payout['expected']} and was {payout['actual']}" in text
    assert f"variance {variance['day']} {variance['table']} {variance['variance']}" in text
    assert re.search(r"Probably buy-in \S+ \((\d0).00, DY1, \S+ was for (?:\1)0.00", text)
    assert [text.index(name) for name in TABLES] == sorted(map(text.index, TABLES))
    month = re.search(r"The tax on (\S+) of taxable revenue is (\S+),", text)
    gross, tax = (Decimal(figure.replace(",", "")) for figure in month.groups())
    assert abs(tax - gross * Decimal("0.035")) <= Decimal("0.005")
    assert f"raised {len(planted) - 1} findings" in text

    lines = [line for line in ran.out.splitlines() if "export PATH" not in line]
    assert len(lines) < 100
    assert max(map(len, lines)) <= 80
    assert lines[-1] == "  pitledger serve"  # which runs until it is stopped
    advice = lines[lines.index("  cd pitledger-demo-2") : -1]
    typed = [shlex.split(each, comments=True) for each in advice if each.startswith("  ")]
    assert typed[1] == ["unset", "PITLEDGER_DB"]
    monkeypatch.delenv("PITLEDGER_DB")
    monkeypatch.chdir(typed[0][1])
    for program, *words in typed[2:]:
        assert (program, run_cli(*words).code) == ("pitledger", int(words[0] == "status"))


def test_a_second_run_in_one_folder_overwrites_nothing(tmp_path):
    folder = tmp_path / "new" / "my casino"
    assert _new_folder(folder) == folder  # the first run is given the folder that it names
    before = {name: name.encode() for name in FILES}
    for name, content in before.items():
        (folder / name).write_bytes(content)
    again = run_cli("demo", folder)
    assert again.code == 0
    assert f"cd '{folder}/pitledger-demo'" in again.out
    assert {name: (folder / name).read_bytes() for name in FILES} == before
    assert names_in(folder / "pitledger-demo") == FILES


def test_a_file_is_not_taken_for_a_folder(tmp_path):
    (tmp_path / "notes").write_text("mine")
    ran = run_cli("demo", "notes")
    assert (ran.code, ran.out, (tmp_path / "notes").read_text()) == (2, "", "mine")
    assert "Name a folder" in ran.err
