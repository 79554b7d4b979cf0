"""Merged players, and worklist items that stay open until they are filed."""

from collections import Counter
from decimal import Decimal

import pytest

from domain.steps import step, steps_in
from ledger import Ledger, Refused
from tests.ledger.audit.tampering import leaves_in
from tests.ledger.commands.floors import import_text, open_floor
from tests.ledger.nightly.nights import filed, night
from tests.model.floor import deal_floor
from tests.projections.reports.casino import HOUSE, columns, paid
from tests.projections.reports.test_thresholds import NOON, book_payouts, cash
from tests.support import ON_BOTH, SIGNED, as_json, hand, refused, sign_off, slip

DAY = "2026-03-01"
LOW = "\n[controls]\ncash_log = 1\njackpot_record = 1\nw2g_minimum = 1\nw2g_multiple = 1\n"


def unfiled(room):
    rows = (row for row in room.status() if row["kind"] == "worklist")
    return [(int(row["amount"] * 100), row["detail"].partition("; it is due")[0]) for row in rows]


def every_report(ledger, player, **scope):
    names = ("cash", "w2g", "jackpot-payouts", "jackpots", "dealers", "master", "trial-balance")
    reports = {name: ledger.report(name, **scope) for name in names}
    reports |= {
        "players": ledger.balances("players", **scope),
        "pairs": ledger.dealers(pairs=True, **scope),
        "findings": ledger.findings(**scope),
        "theirs": ledger.findings(player=player, **scope),
        "statement": ledger.report("statement", player=player, **scope),
        "days": ledger.days(**scope),
    }
    return {name: as_json(report) for name, report in reports.items()}


@ON_BOTH
def test_a_merge_shows_in_every_report_and_its_reversal_leaves_each_as_it_was(target, tmp_path):
    floor = deal_floor(1, 40, style="mixed", mistakes=0.4)
    with open_floor(target, floor, tmp_path) as ledger:
        [house] = tmp_path.glob("*.toml")
        house.write_text(house.read_text().split("[controls]")[0] + LOW)
        ledger.setup(house)
        text = floor.csv_text(floor.entries)
        import_text(ledger, tmp_path, text)
        first_day = ledger.days().rows[0]["day"]
        sign_off(ledger, first_day)
        rows = {row["player"]: row for row in ledger.balances("players") if row["player"] != "anon"}
        one, two, person = list(rows)[:3]
        scopes = ({}, {"day": first_day})
        before = [every_report(ledger, one, **scope) for scope in scopes]
        log, unmerged = leaves_in(target), ledger.position

        ledger.merge_players(one, two, **SIGNED)
        ledger.merge_players(two.upper(), person, **SIGNED)
        merged, after = ledger.position, every_report(ledger, one)
        [row] = (row for row in ledger.balances("players") if row["player"] == person)
        for figure in row.keys() - {"player"}:
            assert row[figure] == sum(rows[name][figure] for name in (one, two, person))
        assert Decimal(after["statement"][-1]["balance"]) == row["balance"]
        assert after == every_report(ledger, person)
        named = {row.get("player") for report in after.values() for row in report}
        assert (person in named, named & {one, two}) == (True, set())
        due = Counter()
        for each in before[0]["cash"]:
            if each["player"] in (one, two, person):
                due[each["day"], each["direction"]] += Decimal(each["amount"])
        theirs = (each for each in after["cash"] if each["player"] == person)
        assert {(each["day"], each["direction"]): Decimal(each["amount"]) for each in theirs} == due
        assert import_text(ledger, tmp_path, text).events == 0
        assert every_report(ledger, one, as_of=unmerged) == before[0]

        for name in (two, one):
            ledger.reverse(f"merge/{name}", **SIGNED)
        assert [every_report(ledger, one, **scope) for scope in scopes] == before
        assert every_report(ledger, one, as_of=merged) == after
        assert leaves_in(target)[: len(log)] == log
        ledger.verify()
    if not target.startswith("postgresql"):  # either way, a replay is read from SQLite
        with Ledger(target, replay=True) as replaying:
            assert every_report(replaying, one, as_of=merged) == after


def test_thresholds_across_a_merge(room):
    seconds = ("999.99", "1000.00", "1000.01", "7999.99", "8000.00", "8000.01")
    for action in ("buy-in", "cash-out"):
        room.book([cash(f"A{n}", "2000", action) for n in range(6)])
    for n in range(6):
        room.book([cash(f"B{n}", seconds[n])])
        room.merge_players(f"A{n}", f"B{n}", **SIGNED)
        room.book([cash(f"b{n}", seconds[n], "cash-out")])
    totals = ("2999.99", "3000.00", "3000.01", "9999.99", "10000.00", "10000.01")
    assert columns(room.report("cash"), "player direction amount needs") == [
        (f"B{n}", direction, totals[n], "currency-report" if n == 5 else "log")
        for n in range(1, 6)
        for direction in ("in", "out")
    ]


@ON_BOTH
def test_only_cash_counts_across_a_merge_and_markers_are_one_debt(set_up):
    room = set_up(f"{HOUSE}\n[credit]\nA = 5000\nB = 9000")

    def at_cage(action, player, amount, tender="", ref=""):
        room.book([slip(NOON, action, amount, "", player, ref) | {"tender": tender}])

    at_cage("marker", "A", "4000", ref="M1")
    at_cage("marker", "B", "2000", ref="M2")
    at_cage("marker-payment", "B", "4000")
    at_cage("buy-in", "A", "6000")
    room.merge_players("A", "B", **SIGNED)
    for tender in ("check", "wire"):
        at_cage("buy-in", "A", "12001", tender)
        at_cage("cash-out", "B", "12001", tender)
    at_cage("marker-payment", "A", "500", "chips")
    assert columns(room.report("cash"), "player amount needs") == [("B", "10000.00", "log")]
    at_cage("marker-payment", "A", "0.01", "cash")
    assert columns(room.report("cash"), "amount needs") == [("10000.01", "currency-report")]
    owed = columns(room.report("markers", player="a"), "player ref outstanding")
    assert owed == [("B", "M2", "1499.99")]
    assert "over a limit of 5,000.00" in str(as_json(room.report("exceptions")))
    room.write_off("M2", **SIGNED)
    assert not room.report("markers").rows


def test_a_temporary_id_becomes_a_name_and_either_books_to_that_person(room):
    room.book([cash("tmp-red-cap", "6000"), *paid(1, NOON, "2500", "tmp-red-cap")])
    with refused(room, "the ledger has no player Jo Li"):
        room.merge_players("tmp-red-cap", "Jo Li", **SIGNED)
    room.merge_players("tmp-red-cap", "Jo Li", is_new=True, **SIGNED)
    assert room.report("statement", player="jo li").title.startswith("Statement of player Jo Li")
    room.book([cash("JO LI", "4000"), cash("tmp-red-cap", "0.01")])
    assert columns(room.report("cash"), "player amount slips") == [("Jo Li", "10000.01", 3)]
    assert columns(room.report("w2g"), "player amount wager") == [("Jo Li", "2500.00", "1.00")]
    assert "tmp-red-cap" not in str(as_json(room.report("jackpots")))
    assert ("merge", "tmp-red-cap into Jo Li: checked on tape") in columns(
        room.report("exceptions"), "kind detail"
    )


@ON_BOTH
def test_events_and_changes_follow_a_merge(room):
    room.book([cash("A", "1", ref="B1"), cash("B", "2", ref="B2"), cash("C", "3", ref="B3")])
    before = room.position
    room.merge_players("A", "B", **SIGNED)
    room.book([cash("A", "4", ref="B4")])
    for name in "aB":
        assert [row["player"] for row in room.events(player=name, types="buy-in")] == [*"ABA"]
    changes = columns(room.changes(before), "subject figure change entries")
    assert ("B", "buy_ins", "5.00", "merge/a buy-in/b4") in changes


def test_merges_that_make_no_sense(room):
    room.book([cash(name, "5") for name in ("A", "B", "C", "D", "anon:1")])
    room.merge_players("A", "B", **SIGNED)
    room.merge_players("B", "C", **SIGNED)
    assert room.merge_players("a", "b", **SIGNED).events == 0
    for player, into, cause in [
        ("C", "A", "would make a loop"),
        ("D", "d", "both ids are D"),
        ("A", "D", "already merged into C"),
        ("anon:1", "D", "is not one person"),
        ("D", "anon", "is not one person"),
        ("D", "Dealer", "is not one person"),
        ("E", "D", "has no player E"),
    ]:
        with refused(room, cause):
            room.merge_players(player, into, is_new=True, **SIGNED)


@ON_BOTH
def test_ids_that_look_alike_and_together_pass_the_threshold(room):
    room.book([cash("00417", "9000"), cash("417", "1000"), cash("4170", "2000")])
    assert (columns(room.report("cash"), "with_look_alikes"), unfiled(room)) == ([(None,)], [])
    room.book([cash("417", "0.01")])
    report = room.report("cash")
    assert columns(report, "player needs with_look_alikes") == [("00417", "log", "10000.01")]
    assert steps_in(report.notes[-1]) == [step("merge-players", "417", "00417")]
    assert unfiled(room) == [
        (1_000_001, "417 and 00417 may be one person, with 10,000.01 in together")
    ]


def test_the_days_unrated_cash(room):
    room.book([cash("anon:1", "2500"), cash("anon", "2900"), cash("anon:2", "70", "cash-out")])
    room.book([cash("P1", "3000"), cash("anon", "10000.01", time="2026-03-02 12:00")])
    assert columns(room.report("cash"), "player unrated note") == [
        ("P1", "5400.00", None),
        ("anon", "10000.01", "needs a name"),
    ]
    assert "5,400.00 in and 70.00 out" in room.report("cash", day=DAY).notes[1]
    assert columns(room.report("cash", day=DAY, unrated=True), "direction amount slips") == [
        ("in", "5400.00", 2),
        ("out", "70.00", 1),
    ]


def test_a_cash_item_opens_again_whenever_its_amount_changes(room):
    def state():
        return columns(room.report("cash"), "amount needs filed"), len(unfiled(room))

    room.book([cash("P1", "10000.01", ref="B1")])
    [(item,)] = columns(room.report("cash"), "item")
    assert state() == ([("10000.01", "currency-report", False)], 1)
    assert [room.mark_filed(item.lower(), ref="CTR 1").events for _ in range(2)] == [2, 0]
    assert state() == ([("10000.01", "currency-report", True)], 0)
    room.book([cash("P1", "5", ref="B2")])
    assert state() == ([("10005.01", "currency-report", False)], 1)
    room.mark_filed(item, ref="CTR 1, amended")
    room.reverse("buy-in/b1", **SIGNED)
    assert state() == ([("5.00", "amendment", False)], 1)
    room.reverse("buy-in/b2", **SIGNED)
    assert state() == ([("0.00", "amendment", False)], 1)
    room.mark_filed(item, ref="CTR 1, withdrawn")
    assert state() == ([("0.00", "amendment", True)], 0)
    room.reverse(f"filing/{item}", **SIGNED)
    assert (state(), room.days().rows) == (([], 0), [])
    for name in (item, "C20269999-00000000", "P1"):
        with pytest.raises(Refused):
            room.mark_filed(name, ref="none")
    room.verify()


def test_a_merge_opens_the_persons_item_again(room):
    room.book([cash("A", "11000"), cash("B", "12000")])
    for (item,) in columns(room.report("cash"), "item"):
        room.mark_filed(item, ref="CTR")
    room.merge_players("A", "B", **SIGNED)
    assert columns(room.report("cash"), "player amount filed") == [("B", "23000.00", False)]
    room.reverse("merge/a", **SIGNED)
    assert columns(room.report("cash"), "filed") == [(True,), (True,)]


def test_what_was_filed_under_a_temporary_id_stays_filed_until_its_amount_changes(room):
    room.book([cash("tmp-1", "11000"), *paid(1, NOON, "2500", "tmp-1")])
    worklists = ("cash", "w2g", "jackpot-payouts")
    for name in worklists:
        room.mark_filed(room.report(name).rows[0]["item"], ref=name)
    room.merge_players("tmp-1", "Jo", is_new=True, **SIGNED)
    for name in worklists:
        assert columns(room.report(name), "player filed filed_ref") == [("Jo", True, name)]
    room.book([cash("Jo", "5")])
    assert columns(room.report("cash"), "amount filed note") == [
        ("11005.00", False, "filed at 11,000.00, and has changed since")
    ]


@pytest.mark.parametrize("closes", [False, True])
def test_a_win_has_two_items_and_each_opens_again_if_it_is_reversed(room, closes):
    room.book(paid(1, NOON, "2000", "anon:1"))
    assert ["needs a name" in detail for _, detail in unfiled(room)] == [True, True]
    for name in ("w2g", "jackpot-payouts"):
        [(item, is_filed)] = columns(room.report(name), "item filed")
        assert not is_filed
        room.mark_filed(item, ref="box 4")
        assert columns(room.report(name), "filed filed_ref note") == [(True, "box 4", None)]
    assert unfiled(room) == []
    if closes:
        sign_off(room, DAY)
    room.reverse_hand("DY1", 1, DAY, **SIGNED)
    assert [cents for cents, _ in unfiled(room)] == [0, 0]
    room.mark_filed(item, ref="box 4, voided")
    assert columns(room.report("jackpot-payouts", day=DAY), "filed") == [(True,)]


def test_the_w2g_minimum_by_year(set_up):
    room = set_up(f"{HOUSE}\n[controls]\nw2g_minimum_from = {{ 2025 = 700, 2027 = 2100 }}")
    years = {2024: 600, 2025: 700, 2026: 2000, 2027: 2100, 2028: 2100}
    for year, least in years.items():
        book_payouts(room, f"{year}-06-01", (f"{least - 1}.99", f"{least}.00", f"{least}.01"))
    assert columns(room.report("w2g"), "amount") == [
        (f"{least}.0{cent}",) for least in years.values() for cent in (0, 1)
    ]
    with refused(room, "w2g_minimum_from.next is not a year"):
        set_up(f"{HOUSE}\n[controls]\nw2g_minimum_from = {{ next = 1 }}")


def test_raising_the_minimum_takes_no_win_off_the_list(set_up):
    room = set_up()
    book_payouts(room, DAY, ["2000"])
    set_up(f"{HOUSE}\n[controls]\nw2g_minimum = 2100")
    book_payouts(room, "2026-03-02", ["2099.99", "2100"])
    assert columns(room.report("w2g"), "amount") == [("2000.00",), ("2100.00",)]


@ON_BOTH
def test_nightly_writes_a_closed_days_worklist_again(room, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    room.book([cash("A", "6000"), cash("B", "5000")])
    sign_off(room, DAY)
    night(room)
    room.merge_players("A", "B", **SIGNED)
    night(room)
    [row] = filed(DAY, "cash")
    room.mark_filed(row["item"], ref="CTR")
    assert night(room).reported == [DAY]
    assert (row["amount"], row["filed"], filed(DAY, "cash")[0]["filed"]) == (
        "11000.00",
        "false",
        "true",
    )


@ON_BOTH
def test_a_late_wins_forms_come_back_when_their_filing_is_reversed_days_later(set_up):
    table = '[tables.DY1]\ngame = "dynamite"\nante = 5\nopening_jackpot = 4999\n'
    ledger = set_up(f'[casino]\ntimezone = "UTC"\n{table}')
    sign_off(ledger, "2026-03-01")
    script = "jackpot-bet P1 1; ante P1 5; payout P1 5; jackpot-payout P1 5000; end"
    ledger.book(hand("DY1", 1, "2026-03-01 20:00", script))

    def forms():
        return [(row["id"], row["amount"]) for row in ledger.status() if row["kind"] == "worklist"]

    due = forms()
    assert [amount for _, amount in due] == [5000, 5000]  # the W-2G and the payout record
    for form, _ in due:
        ledger.mark_filed(form, ref="binder 7")
    sign_off(ledger, "2026-03-04")
    assert forms() == []
    for filing in ledger.entries(kind="filing"):
        ledger.reverse(filing["entry"], **SIGNED)
    assert forms() == due
    silence = [row["id"] for row in ledger.status(day="2026-03-05")]
    ledger.accept(silence, **SIGNED)
    ledger.close_day("2026-03-05", approved_by="Lee")
    assert forms() == due
