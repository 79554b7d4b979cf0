"""Tenders, and the slips at the cage's window."""

from decimal import Decimal

import pytest

from ledger import Ledger
from tests.ledger.commands.importing import misread
from tests.projections.reports.cage.helpers import HOUSE, NO_CAGE, cage, day, slip, trial, write_csv
from tests.support import SIGNED, refused

CASH_OUT = slip(1, "cash-out", 12001, "Ana")


@pytest.fixture
def window(set_up):
    return set_up(HOUSE)


def test_bad_slips_are_refused(window):
    for row, cause in [
        (slip(1, "cash-out", 5, "Ana", tender="chek"), "unknown tender 'chek'"),
        (slip(1, "transfer", 5, to="vault"), "unknown cage vault"),
        (slip(1, "tips-paid", 5, "Ana"), "cannot have a player"),
        (slip(1, "jackpot-payout", 5, "Ana", table="CD1", hand=1, tender="cash"), "only in chips"),
    ]:
        with refused(window, cause):
            window.book([slip(1, "bank-withdrawal", 5), row])


def test_a_tender_is_content_and_cash_is_none(window):
    window.book([CASH_OUT | {"ref": "1"}, CASH_OUT | {"ref": "2", "tender": "check"}])
    again = [
        CASH_OUT | {"ref": "1", "tender": " CASH "},
        CASH_OUT | {"ref": "2", "tender": "Cheque"},
    ]
    assert window.book(again).duplicates == 2
    with refused(window, "tender is wire here and was cash"):
        window.book([CASH_OUT | {"ref": "1", "tender": "wire"}])
    with refused(window, "tender is cash here and was check"):
        window.book([CASH_OUT | {"ref": "2"}])
    for tender in ("", "check", "wire"):  # with no ref, each is a slip of its own
        assert window.book([CASH_OUT | {"tender": tender}]).slips == 1
    assert (cage(window, "cash_outs")["cash"], trial(window)["Assets:Bank"]) == (-24002, -36003)
    window.reverse("cash-out/2", **SIGNED)
    assert trial(window)["Assets:Bank"] == -24002


def test_a_rejected_slip_keeps_its_tender(window, tmp_path):
    window.book([CASH_OUT | {"ref": "1"}])
    rows = [
        CASH_OUT | {"ref": "1", "tender": "wire"},
        CASH_OUT | {"amount": "x", "tender": "check"},
    ]
    rejects = tmp_path / "rejects.csv"
    window.import_files(write_csv(tmp_path / "slips.csv", rows), rejects=rejects)
    window.reverse("cash-out/1", **SIGNED)
    rejects.write_bytes(rejects.read_bytes().replace(b",x,", b",9,"))
    window.import_files(rejects)
    assert trial(window)["Assets:Bank"] == -12010


@pytest.mark.parametrize("other_id", ["Ana", "Mrs B"])
def test_only_cash_counts_toward_the_cash_worklist(sqlite_ledger, other_id):
    total, needs = "10000.01", "currency-report"
    rest = Decimal(total) - 2000
    rows = [
        slip(1, "buy-in", 1000, "Ana", table="CD1"),
        slip(1, "buy-in", 1000, "Ana"),
        slip(1, "marker-payment", rest, other_id, tender="cash"),
        slip(1, "cash-out", 2000, "Ana"),
        slip(1, "cash-out", rest, other_id, at="13:00:00"),
        slip(1, "marker", 50_000, "Ana", ref="1"),
        slip(1, "marker-payment", 12_001, "Ana", tender="chips"),
    ]
    for action in ("buy-in", "cash-out", "marker-payment"):
        rows += [slip(1, action, 12_001, other_id, tender=tender) for tender in ("check", "wire")]
    sqlite_ledger.book(rows)
    if other_id != "Ana":
        sqlite_ledger.merge_players(other_id, "Ana", **SIGNED)
    listed = [
        (row["direction"], row["amount"], row["needs"])
        for row in sqlite_ledger.report("cash", day=day(1))
    ]
    assert listed == ([(way, Decimal(total), needs) for way in ("in", "out")])


def test_with_no_cage_the_slips_book_and_nothing_is_asked(set_up):
    ledger = set_up(NO_CAGE)
    result = ledger.book(
        [slip(1, "buy-in", 100, "Ana", tender="wire"), slip(1, "bank-withdrawal", 30)]
    )
    assert "buy-in rows with no table to be at the cage" in " ".join(result.notices)
    assert not ledger.reconcile(day(1)).report
    assert (trial(ledger)["Assets:Cage"], trial(ledger)["Assets:Bank"]) == (-70, 70)
    assert not ledger.report("cage")


def test_a_check_that_release_1_booked_as_cash_is_put_right_by_a_reversal(target, tmp_path):
    header, check, *_ = misread.FILES["tender"][0].splitlines()
    path = tmp_path / "slips.csv"
    path.write_text(f"{header}\n{check}\n")
    with Ledger(target, by="Ana") as ledger:
        ledger.restore(misread.ARCHIVE)
        with refused(ledger, "tender is check here and was cash"):
            ledger.import_files(path)
        ledger.reverse("cash-out/C1", **SIGNED)
        assert [ledger.import_files(path).slips for _ in range(2)] == [1, 0]
        assert (trial(ledger)["Assets:Bank"], len(ledger.report("cash"))) == (-12001, 0)


def test_the_house_can_name_a_vendors_tender(set_up):
    by_card = CASH_OUT | {"tender": "DEBIT CARD"}
    with refused(window := set_up(HOUSE), "map the word under [tenders]"):
        window.book([by_card])
    set_up(HOUSE + '[tenders]\n"Debit card" = "wire"\n', **SIGNED).book([by_card])
    assert window.book([CASH_OUT | {"tender": "wire"}]).duplicates == 1
    assert not window.report("cash").rows
