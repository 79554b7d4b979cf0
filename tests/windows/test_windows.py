"""What only Windows does. `make windows` runs these; elsewhere they are not collected."""

import ctypes
import re
from ctypes import byref, c_void_p, wintypes
from pathlib import Path

from ledger import Ledger
from ledger.files.writing import make_folder
from tests.ledger.nightly.nights import filed, night
from tests.support import SIGNED, run_cli

ACCESS_LIST = 4  # DACL_SECURITY_INFORMATION


def allowed(path):
    """Whom a file's access list lets in, as Windows abbreviates them."""
    security = ctypes.WinDLL("advapi32")
    descriptor, text = ctypes.create_string_buffer(4096), wintypes.LPWSTR()
    assert security.GetFileSecurityW(str(path), ACCESS_LIST, descriptor, 4096, byref(c_void_p()))
    describe = security.ConvertSecurityDescriptorToStringSecurityDescriptorW
    assert describe(descriptor, 1, ACCESS_LIST, byref(text), None)
    return set(re.findall(r"\(A;[^)]*;([^;)]+)\)", text.value))


def test_a_private_key_and_an_archive_let_in_one_user(ledger, tmp_path):
    private, public = Ledger.keygen(tmp_path / "night")
    ledger.archive(tmp_path / "log.gz")
    ledger.save(ledger.status(), make_folder(tmp_path / "reports") / "status.csv")
    for path in (private, tmp_path / "log.gz", *tmp_path.glob("reports/*"), tmp_path / "reports"):
        [user] = allowed(path) - {"SY", "BA"}
        assert user.startswith("S-1-5-21-")
    assert allowed(public) - {"SY", "BA", user}


def test_a_report_that_is_open_elsewhere_is_named_and_written_later(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    night(example)
    day = Path("reports/2026-03-01")
    example.reverse("buy-in/b2", **SIGNED)
    with (day / "tables.csv").open(), (day / "w2g.csv").open():  # the second has not changed
        [problem] = night(example).problems
    assert (problem.file, "open in Excel" in problem.remedy) == (str(day / "tables.csv"), True)
    assert night(example).reported == ["2026-03-01"]
    assert filed("2026-03-01", "tables")[0]["drop"] == "400.00"


def test_the_demo_gives_its_advice_for_powershell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PITLEDGER_DB", "real.db")
    monkeypatch.setenv("PATH", "")
    lines = [line.strip() for line in run_cli("demo", "Ana's [demo]").out.splitlines()]
    go = lines.index("cd -LiteralPath 'Ana''s [demo]'")
    assert re.fullmatch(r"\$env:Path = '.*Scripts;' \+ \$env:Path", lines[go + 1])
    assert lines[go + 2] == "Remove-Item Env:PITLEDGER_DB"
