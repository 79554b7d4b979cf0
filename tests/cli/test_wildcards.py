import shutil
from pathlib import Path

from tests.support import EXAMPLE, run_cli


def test_import_expands_a_pattern_that_the_shell_did_not(ledger, cli):
    folder = Path("March [final]")
    shutil.copytree(EXAMPLE, folder)
    for name in ("~$play.csv", "._play.csv"):
        (folder / name).write_bytes(b"\0\1")
    (folder / "old.csv").mkdir()
    booked = cli("import", folder / "*.csv", "--format", "json").json
    assert (booked["hands"], booked["counts"]) == (10, 3)
    assert cli("import", folder / "pla?.csv", "--format", "json").json["duplicates"] == 17
    missing = cli("import", "*.xlsx")
    assert (missing.code, "*.xlsx: no such file" in missing.err) == (2, True)


def test_powershells_stop_token_is_dropped_when_cmd_hands_it_on():
    assert run_cli("--%", "--version") == run_cli("--version")
