"""The audit page's figures and words, for periods of every length."""

import json
from datetime import date, timedelta
from decimal import Decimal

import pytest

from ledger import Ledger
from ledger.formats.page import page_bytes
from tests.ledger.formats.page.helpers import COUNTED, all_fold, book, dealt, page_text
from tests.support import EXAMPLE, ON_BOTH, SIGNED, run_sql, sign_off, slip

FIRST, SECOND = "2026-03-01", "2026-03-02"


@pytest.fixture
def counted(tmp_path):
    """A blackjack table with no hand log."""
    (tmp_path / "house.toml").write_text(COUNTED)
    with Ledger(tmp_path / "counted.db", by="Ana") as ledger:
        ledger.setup(tmp_path / "house.toml")
        yield ledger


def expected(name, column):
    rows = json.loads((EXAMPLE / "expected" / f"{name}.json").read_text())
    return sum(Decimal(row[column]) for row in rows)


def test_the_example_has_its_worked_answers(example):
    page = example.audit_page()
    assert page.revenue.total.hands == expected("tables", "hands")
    for name, column in (("win", "win"), ("fees", "fees"), ("buy_ins", "drop")):
        assert getattr(page.revenue.total, name) == expected("tables", column)
        assert sum(getattr(each, name) for each in page.revenue.by_span) == expected(
            "tables", column
        )
    [history] = page.jackpot_histories
    assert history.levels[0].balance == expected("jackpots", "opening")
    assert history.levels[-1].balance == expected("jackpots", "balance")
    assert [(hit.amount, hit.to_house) for hit in history.marked] == [
        (expected("jackpots", "paid"), False),
        (expected("jackpots", "house_won"), True),
    ]
    assert page.source.root == example.verify().root


@ON_BOTH
def test_as_of_shows_the_page_as_it_was(example):
    then = example.audit_page()
    example.reverse("hand/dy1/2026-03-01/3", **SIGNED)
    past, now = example.audit_page(as_of=then.source.position), example.audit_page()
    assert past.source.root == then.source.root != now.source.root
    assert (past.revenue, past.findings.listed) == (then.revenue, then.findings.listed)
    assert now.findings.total == 0
    later = example.position - then.source.position
    assert f"leaves out {later} later events" in page_text(example, as_of=then.source.position)


def test_a_signed_off_variance_stays_on_record_and_needs_nobody(example):
    assert page_text(example, day="2026-03-01").startswith(
        "Needs a person: 1 variance, 1 open finding."
    )
    example.resolve(
        [row["id"] for row in example.findings()], reason="P1 paid it back", approved_by="Lee"
    )
    sign_off(example, "2026-03-01")
    text = page_text(example, day="2026-03-01")
    assert text.startswith("Nothing needs a person.")
    assert "1 count differs from the books." in text
    assert "Resolved by Ana: “P1 paid it back”" in text
    assert "checked on tape" in text


def test_an_over_and_a_short_do_not_cancel(ledger, tmp_path):
    sheet = tmp_path / "counts.csv"
    sheet.write_text("day,table,opener,closer,drop,fees,jackpot\n2026-03-01,CD1,2000,1995,5,,\n")
    ledger.import_files([sheet])
    assert ledger.audit_page().counts.grid[0].cells["CD1"].status == "both"
    assert "2 counts differ from the books. 1 count is missing." in page_text(ledger)


def test_books_that_were_tampered_with_are_not_called_balanced(example, target):
    run_sql(target, "UPDATE account_totals SET cents = cents + 1 WHERE account = 'pot:DY1'")
    assert page_text(example).startswith("The stored figures are damaged")


def test_an_empty_period_says_so_and_can_still_be_signed(example):
    for scope in ({"day": "2025-01-01"}, {"first": "2027-01-01"}, {"as_of": 0}, {"as_of": 6}):
        text = page_text(example, **scope)
        assert "Nothing is booked in this period." in text, scope
        assert "Signature" in text
        assert "Reconciliation" not in text


def test_years_are_charted_by_month_and_shortened_openly(sqlite_ledger, tmp_path):
    days = [date(2024, 1, 5) + timedelta(days=9 * n) for n in range(90)]
    book(
        sqlite_ledger,
        tmp_path,
        [slip(f"{each} 20:00", "buy-in", 100, "CD1", "P1") for each in days],
    )
    revenue = sqlite_ledger.audit_page().revenue
    assert [each.name for each in revenue.by_span][::13] == ["2024-01", "2025-02", "2026-03"]
    assert sum(each.buy_ins for each in revenue.by_span) == revenue.total.buy_ins == 9000
    text = page_text(sqlite_ledger)
    recent = sum(each.year == 2026 for each in days)
    assert f"the grid has the last {recent} of 90 gaming days" in text
    assert "Shortened to 200 of 360" in text
    assert "Shortened to the last 31 of 90 gaming days" in text


def test_a_long_jackpot_history_keeps_its_ends_and_its_peak(sqlite_ledger, tmp_path):
    hit = "jackpot-bet P1 1; ante P1 5; bet P1 10; payout P1 70; jackpot-payout P1 651; end"
    scripts = [all_fold(["P1"])] * 400 + [hit] + [all_fold(["P1"])] * 99
    book(
        sqlite_ledger,
        tmp_path,
        [row for n, each in enumerate(scripts) for row in dealt(n, "", each)],
    )
    [history] = sqlite_ledger.audit_page().jackpot_histories
    balances = [level.balance for level in history.levels]
    assert len(balances) < 250
    assert (balances[0], max(balances), min(balances), balances[-1]) == (250, 651, 0, 99)


def test_many_findings_in_long_hands_stay_under_five_megabytes(sqlite_ledger, tmp_path):
    players = [f"{'&' * 60}{n}" for n in range(6)]  # each character is five once escaped
    script = (
        "".join(f"ante {each} 5; fold {each}; " for each in players) + f"payout {players[0]} 0; end"
    )
    rows = [row for n in range(1, 201) for row in dealt(n, "D1", script)]
    book(sqlite_ledger, tmp_path, rows + dealt(201, "D1", all_fold(["P1"], "P1", amount=777)))
    content = page_bytes(sqlite_ledger.audit_page())
    listed = content.count(b'class="finding"')
    assert len(content) < 5_000_000
    assert 100 < listed < 1000
    assert f"Shortened to {listed} of 1,201 findings".encode() in content
    assert b"should be 0.00 and was 777.00" in content  # the last hand, but the largest


def test_many_markers_are_one_row_a_player_and_still_add_up(sqlite_ledger, tmp_path):
    markers = [
        slip(f"2026-03-0{n % 3 + 1} 12:00", "marker", 10, "CD1", f"P{n % 2}", f"M{n}")
        for n in range(45)
    ]
    book(sqlite_ledger, tmp_path, markers)
    listed = sqlite_ledger.audit_page().markers
    rows = [(row["player"], row["markers"], row["issued"], row["outstanding"]) for row in listed]
    assert rows == [("P0", 23, "2026-03-01", 230), ("P1", 22, "2026-03-01", 220)]
    assert "Shortened to one row a player" in page_text(sqlite_ledger)


def test_the_command_writes_the_same_page_each_time(example, cli, tmp_path):
    ran = cli("report", "html", "--output", "first.html")
    cli("report", "html", "--output", "second.html")
    assert (ran.code, ran.err) == (0, "")
    assert ran.out.startswith("Wrote first.html: all days")
    assert (tmp_path / "first.html").read_bytes() == (tmp_path / "second.html").read_bytes()


def test_a_bad_path_or_period_is_refused(example, cli, tmp_path):
    nowhere = cli("report", "html", "--output", "missing/audit.html")
    assert (nowhere.code, "Check the path" in nowhere.err) == (2, True)
    assert cli("report", "html", "--day", "March", "--output", "audit.html").code == 2
    assert list(tmp_path.iterdir()) == []


def test_a_count_with_nothing_to_compare_is_not_among_those_that_agree(counted):
    counted.book([{"day": FIRST, "table": "BJ1", "opener": 0, "closer": 0, "drop": 30_000}])
    statuses = [row["status"] for row in counted.reconcile(FIRST).report]
    page = counted.audit_page(day=FIRST)
    assert page.counts.tally.agreed == statuses.count("ok")
    assert page.counts.tally.unchecked == statuses.count("unchecked") > 0
    assert page.counts.grid[0].cells["BJ1"].status == "unchecked"
    assert "balance." not in page_text(counted, day=FIRST).partition("Days closed")[0]


def test_counts_that_came_after_the_close_are_no_longer_called_missing(sqlite_ledger):
    sqlite_ledger.book([slip(f"{FIRST} 20:00", "buy-in", 100, "CD1", "P1")])
    sign_off(sqlite_ledger, FIRST)
    assert "4 counts are missing" in page_text(sqlite_ledger, day=FIRST)
    sqlite_ledger.book(
        [
            {"day": FIRST, "table": "CD1", "opener": 2000, "closer": 1900, "drop": 100},
            {"day": FIRST, "table": "DY1", "opener": 5000, "closer": 5000},
        ]
    )
    text = page_text(sqlite_ledger, day=FIRST)
    assert "1 count is missing. 3 counts were missing at the close, and have come since." in text
    cells = sqlite_ledger.audit_page(day=FIRST).counts.grid[0].cells
    assert (cells["CD1"].status, cells["DY1"].status) == ("not-counted", "counted-late")


def test_a_day_with_only_a_late_count_is_not_called_empty(sqlite_ledger):
    sqlite_ledger.book([slip(f"{FIRST} 20:00", "buy-in", 100, "DY1", "P1")])
    sign_off(sqlite_ledger, FIRST)
    sqlite_ledger.book(
        [{"day": FIRST, "table": "DY1", "opener": 5000, "closer": 4870, "drop": 100}]
    )
    assert sqlite_ledger.audit_page(day=SECOND).revenue.gross == -30
    assert "Nothing is booked" not in page_text(sqlite_ledger, day=SECOND)


def test_the_gross_revenue_is_the_tax_reports_and_names_the_count_that_it_waits_for(counted):
    counted.book([{"day": FIRST, "table": "BJ1", "opener": 0, "closer": 0, "drop": 900}])
    counted.book([slip(f"{SECOND} 12:00", "fill", 50, "BJ1")])
    tax = {row["line"]: row["amount"] for row in counted.report("tax", month="2026-03")}
    assert counted.audit_page(month="2026-03").revenue.gross == tax["gross-revenue"] == 900
    text = page_text(counted, month="2026-03")
    assert "Gross revenue so far 900.00" in text
    assert f"waits for the count of BJ1 for {SECOND}" in text.partition("Gross revenue follows")[2]


@pytest.mark.parametrize("entry", ["hand/dy1/2026-03-01/3", "fill/f9"])
def test_after_close_reverse_and_reopen_the_effect_is_given_once(entry, tmp_path):
    house = (EXAMPLE / "house.toml").read_text() + COUNTED.partition('"UTC"')[2]
    (tmp_path / "house.toml").write_text(house)
    with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger:
        ledger.setup(tmp_path / "house.toml")
        ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])
        ledger.book([{"day": FIRST, "table": "BJ1", "opener": 0, "closer": 0, "drop": 500}])
        ledger.book([slip(f"{FIRST} 12:00", "fill", 50, "BJ1", "", "F9")])
        before = ledger.report("revenue").totals["revenue"]
        sign_off(ledger, FIRST)
        ledger.reverse(entry, **SIGNED)
        ledger.reopen_day(FIRST, **SIGNED)
        change = ledger.report("revenue").totals["revenue"] - before
        assert (ledger.balances("tables").totals["over_short"], bool(change)) == (0, True)
        for scope in ({}, {"day": FIRST}):
            lists = ledger.audit_page(**scope).exceptions
            effects = [row["effect"] for row in (*lists.corrections, *lists.others, *lists.later)]
            assert list(filter(None, effects)) == [f"book revenue {change:+,}"]
            assert str(lists.later_effect) == ""


def test_a_page_with_no_period_is_not_headed_with_dates(example):
    content = page_bytes(example.audit_page()).decode()
    assert '<p class="days">All days</p>' in content
    assert "Entries run from 1 March 2026 to 2 March 2026" in content


def test_a_slip_with_a_mistyped_year_adds_one_day_to_the_charts(counted):
    counted.book([{"day": day, "table": "BJ1", "drop": 9} for day in (FIRST, "2026-03-03")])
    counted.book([slip("2199-03-01 12:00", "fill", 50, "BJ1")])
    page = counted.audit_page()
    days = [FIRST, SECOND, "2026-03-03", "2199-03-01"]
    assert [span.name for span in page.revenue.by_span] == days
    assert [each.day for each in page.counts.grid] == days


def test_a_jackpots_chart_starts_from_what_the_closed_days_left(example):
    sign_off(example, FIRST)
    [history] = example.audit_page(day=SECOND).jackpot_histories
    [jackpot] = example.balances("jackpots", day=SECOND)
    assert (history.levels[0].balance, history.levels[-1].balance) == (
        jackpot["opening"],
        jackpot["balance"],
    )


def test_a_run_of_silent_days_is_counted_by_its_days(counted):
    agrees = {"table": "BJ1", "opener": 0, "closer": 0, "drop": 0}
    counted.book([{"day": FIRST, **agrees}, {"day": "2026-03-20", **agrees}])
    text = page_text(counted, first=FIRST, last="2026-03-20")
    assert text.startswith("Needs a person: 18 silent days.")
    assert counted.status(first=FIRST, last="2026-03-20").notes == [
        "Needs a person: 18 silent days."
    ]
    assert "18 silent days from 2 Mar" in text


def test_a_jackpot_that_was_not_due_is_told_apart_from_the_ruling(sqlite_ledger, tmp_path):
    script = (
        "jackpot-bet P1 1; ante P1 5; deal P1 [8 7 2]; deal dealer [K 9 4]; bet P1 10;"
        " payout P1 20; jackpot-payout P1 200; end"
    )
    book(sqlite_ledger, tmp_path, dealt(1, "D1", script))
    ruling = page_text(sqlite_ledger).partition("By the rules: ")[2]
    assert "But the log shows a jackpot of 200.00 paid to P1." in ruling


def test_the_drop_is_not_set_out_as_a_sum(counted):
    counted.book([{"day": FIRST, "table": "BJ1", "opener": 0, "closer": 0, "drop": 900}])
    content = page_bytes(counted.audit_page()).decode()
    assert '<dt>Counted drop</dt><dd id="drop">900.00</dd>' in content
    assert '<dt class="sum">In the ledger</dt>' in content


def test_excess_rake_costs_the_players_what_was_taken(counted, tmp_path):
    poker = '[tables.PK1]\ngame = "poker"\nrake_percent = 10\nrake_cap = 5\n'
    (tmp_path / "house.toml").write_text(COUNTED + poker)
    counted.setup(tmp_path / "house.toml")
    rows = dealt(1, "D1", "bet A 100; bet B 100; rake A 10; payout A 190; end", "PK1")
    counted.book([row | {"player": ""} if row["action"] == "rake" else row for row in rows])
    assert [row["cost"] for row in counted.findings()] == [-5]
    assert "−5.00" in page_text(counted).partition("wrong-rake")[2]


def test_rulings_and_notes_are_in_plain_words(example, tmp_path):
    sign_off(example, FIRST)
    example.reverse(f"hand/dy1/{FIRST}/1", **SIGNED)
    script = (
        "ante A 5; ante B 5; deal A [A 2 3]; deal B [A 2 3]; fury dealer [2];"
        " deal A [A 3]; deal B [A 3]; end"
    )
    rows = dealt(1, "D1", script, "CD1", "2026-03-03")
    example.book([row | {"player": ""} if row["action"] == "fury" else row for row in rows])
    text = page_text(example) + page_text(example, day=FIRST)
    for plain in ("10-high", "bet comes back", "every 2 counts nothing. A and B tie with"):
        assert plain in text
    assert [riddle for riddle in ("T-high", " 0:1", "kills", "later_") if riddle in text] == []
