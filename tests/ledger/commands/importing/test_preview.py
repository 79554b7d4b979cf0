import pytest

from ledger.results import RefusedDryRun
from tests.support import EXAMPLE, refused

VENDOR = """\
Gaming Date,Time,Tbl,Type,Patron,Amt,Pit
2026-03-01,23:50,CD1,buy-in,P1,"1,000.00",A
2026-03-01,01:30,CD1,buy-in,Zed,250.50,A
2026-03-04,20:00,DY1,fill,,500,B
"""


@pytest.fixture
def vendor(tmp_path):
    (tmp_path / "vendor.csv").write_text(VENDOR)
    return tmp_path / "vendor.csv"


def test_a_dry_run_shows_how_the_file_was_understood(example, cli, vendor):
    preview = example.import_files(vendor, dry_run=True).preview
    [file] = preview.files
    assert (preview.new_players, file.ignored_columns) == (["Zed"], ["Pit"])
    assert (file.columns["Amt"], file.days) == ("amount", ["2026-03-01", "2026-03-04"])
    assert file.first_rows[1]["time"] == "2026-03-02T01:30:00-08:00"
    totals = [(total.action, total.rows, str(total.amount)) for total in file.totals]
    assert totals == [("buy-in", 2, "1250.50"), ("fill", 1, "500.00")]
    shown = cli("import", vendor, "--dry-run").out
    for words in ("Tbl as table", "2026-03-01 to 2026-03-04", "1,750.50", "never seen before: Zed"):
        assert words in shown


def test_a_dry_run_with_errors_still_shows_what_was_read(sqlite_ledger, vendor):
    vendor.write_text(VENDOR.replace("fill", "CHIPS IN"))
    with pytest.raises(RefusedDryRun, match="unknown action") as error:
        sqlite_ledger.import_files(vendor, dry_run=True)
    [file] = error.value.preview.files
    assert [(each.action, each.rows) for each in file.totals] == [("buy-in", 2), ("(unknown)", 1)]
    assert error.value.preview.new_players == ["P1", "Zed"]


def test_a_control_total(sqlite_ledger, vendor):
    with refused(sqlite_ledger, "1,750.50, which is 0.50 more than the 1,750.00 expected"):
        sqlite_ledger.import_files(vendor, expect_total="1750")
    assert sqlite_ledger.import_files(vendor, expect_total="$1,750.50").slips == 3
    assert sqlite_ledger.import_files(vendor, expect_total="1750.50").duplicates == 3


def test_a_control_total_takes_in_counts_and_rows_set_aside(sqlite_ledger, vendor):
    vendor.write_text(VENDOR.replace("DY1", "DY9"))
    rejects = vendor.with_name("rejects.csv")
    assert sqlite_ledger.import_files(vendor, expect_total="1750.50", rejects=rejects).rejected == 1
    assert sqlite_ledger.import_files(EXAMPLE / "counts.csv", expect_total=25_409).counts == 3
