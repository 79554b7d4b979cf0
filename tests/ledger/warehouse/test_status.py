"""The rows of the group's status that need more than their own day to be found."""

from ledger import Group, Ledger
from ledger.warehouse.manifest import Manifest, folder_name
from tests.ledger.warehouse.agreeing import assert_reports_agree
from tests.support import EXAMPLE, sign_off


def test_a_closed_days_bank_item_is_listed_on_the_first_open_day_too(tmp_path):
    with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger, Group(tmp_path) as group:
        ledger.setup(EXAMPLE / "bank" / "house.toml")
        ledger.import_files([EXAMPLE / "bank" / "slips.csv"])
        sign_off(ledger, "2026-03-31")
        ledger.import_statement(EXAMPLE / "bank" / "march.csv")
        ledger.warehouse(tmp_path, "North")
        assert_reports_agree(group, {"North": ledger}, [{"day": "2026-04-01"}])
        for day in ("2026-03-16", "2026-04-01"):
            assert "bank-item" in [row["kind"] for row in group.report("status", day=day)]


def test_a_casino_whose_first_export_never_finished_is_not_forgotten(sqlite_ledger, tmp_path):
    sqlite_ledger.warehouse(tmp_path, "North")
    (south := tmp_path / folder_name("South")).mkdir()
    Manifest("South", "pitledger/another").save(south)
    notices = []
    with Group(tmp_path, notify=notices.append) as group:
        rows = [(row["property"], row["kind"]) for row in group.report("status")]
        assert (
            "South is left out: its first export has not finished."
            in group.report("jackpots").notes
        )
    assert (rows, len(notices)) == ([("South", "stale-export")], 1)
