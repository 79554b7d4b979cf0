"""Files that release 1 misread. tests/fixtures/misread/archive.gz is what it made of them.

To make that again: python -m tests.ledger.commands.importing.misread RELEASE_1_PITLEDGER
"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[4]
ARCHIVE = ROOT / "tests/fixtures/misread/archive.gz"
HOUSE = (ROOT / "example/house.toml").read_text() + '[columns]\n"Stamp (UTC)" = "time"\n'
HEADER = "time,table,hand,action,player,amount,ref"


def _file(*lines, header=HEADER):
    return "\n".join((header, *lines, ""))


def _hand(time, label, player, tail=""):
    return f"{time}:00,CD1,{label},ante,{player},5,{tail}\n{time}:05,CD1,{label},void,,,{tail}"


# Each with the number of entries that release 1 booked, and the options that now settle it.
FILES = {
    "spaces": (
        _file(
            "2026-03-01 20:00:01,CD1,,buy-in,Bo\xa0Yu,10,",
            "2026-03-01 20:00:01,CD1,,buy-in,Bo Yu,10,",
            "2026-03-01 20:00:02,CD1,,buy-in,O’Day,11,A\u200b1",
            "2026-03-01 20:00:03,CD1,,tip,O’Day,1,",
            _hand("2026-03-01 20:01", "1", "Cy\u200b"),
        ),
        5,
        {},
    ),
    "wrappers": (
        _file(
            '2026-03-02 20:00:01,CD1,,buy-in,="00417",12,="0012"',
            "2026-03-02 20:00:02,CD1,,fill,,13,'0013",
            _hand("2026-03-02 20:01", '="007"', '="00417"', "-"),
        ),
        3,
        {},
    ),
    "formatted": (_file('2026-03-02 21:00:01,CD1,,buy-in,"1,417",12,55.00'), 1, {}),
    "trading": (_file("2026-03-15,2026-03-14,CD1,9", header="Date,Trade Date,table,drop"), 1, {}),
    "placeholder": (_file("2026-03-03 20:00:01,CD1,,buy-in,Di,14,n/a"), 1, {}),
    "errors": (
        _file(
            "2026-03-04 20:00:01,CD1,,buy-in,#N/A,15,",
            "2026-03-04 20:00:02,CD1,,buy-in,JosÃ©,15,#REF!",
            _hand("2026-03-04 20:01", "1", "#N/A"),
        ),
        3,
        {},
    ),
    "void": (
        _file("2026-03-05 20:00:01,CD1,,buy-in,Ed,16,,VOID", header=f"{HEADER},Status"),
        1,
        {},
    ),
    "gaming": (
        _file(
            "2026-03-06,23:00:01,CD1,,buy-in,Flo,17,",
            "2026-03-06,01:00:01,CD1,,buy-in,Flo,18,",
            "2026-03-06,01:00:02,CD1,,buy-in,Flo,19,G1",
            _hand("2026-03-06,01:30", "9", "Flo"),
            header=f"Date,{HEADER}",
        ),
        4,
        {"dates": "gaming"},
    ),
    "utc": (
        _file(
            "2026-03-10 08:00:01,CD1,,buy-in,Gus,20,",
            _hand("2026-03-10 08:01", "3", "Gus"),
            header=HEADER.replace("time", "Stamp (UTC)"),
        ),
        2,
        {},
    ),
    "tender": (
        _file(
            "2026-03-08 20:00:01,,,cash-out,Ivy,12001,C1,check",
            "2026-03-08 20:00:02,,,cash-out,Ivy,30,,wire",
            "2026-03-08 20:00:02,,,cash-out,Ivy,30,,cash",
            "2026-03-08 20:00:03,,,cash-out,Ivy,31,,voucher",
            "2026-03-08 20:00:04,CD1,,buy-in,Ivy,32,,check",
            "2026-03-08 20:00:05,CD1,,fill,,33,,chips",
            header=f"{HEADER},tender",
        ),
        6,
        {},
    ),
    "zone": (_file("2026-03-11 08:00:01,CD1,,tip,Gus,2,,UTC", header=f"{HEADER},TZ"), 1, {}),
    "year": (_file("26-03-12 20:00:01,CD1,,buy-in,Hal,21,"), 1, {"date_order": "ymd"}),
    "count": (_file("26-03-12,CD1,22", header="day,table,drop"), 1, {"date_order": "ymd"}),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "house.toml").write_text(HOUSE)
        for name, (text, _, _) in FILES.items():
            Path(folder, f"{name}.csv").write_text(text, encoding="utf-8")
        imports = (["import", f"{name}.csv"] for name in FILES)
        for words in (["setup", "house.toml"], *imports, ["archive", ARCHIVE]):
            environment = {"PITLEDGER_USER": "Ana", "USER": "Ana"}
            subprocess.run([sys.argv[1], *words], cwd=folder, env=environment, check=True)
