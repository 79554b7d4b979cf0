"""Shared jackpot funds, through the ledger. tests/model/test_fund.py tries any order of files."""

from decimal import Decimal

import pytest

from ledger import Ledger
from ledger.frontend import page_bytes
from tests.support import (
    ON_BOTH,
    SIGNED,
    as_json,
    figures,
    hand,
    refused,
    sign_off,
    slip,
    variances,
)

CASINO = '[casino]\ntimezone = "UTC"\n'
SHIFTS = 'shifts = { day = "06:00", night = "18:00" }\n'
BIG = "[funds.Big]\nopening = 1000\nopening_reserve = 200\nreserve_percent = 20\nreseed = 500\n"
IN_BIG = 'fund = "Big"\n'
FIRST, SECOND, THIRD = (f"2026-03-0{number}" for number in (1, 2, 3))
LOSS = "jackpot-bet P1 1; ante P1 5; fold P1; payout P1 0; end"
WIN = "jackpot-bet P2 1; ante P2 5; deal P2 [A 2 3]; deal dealer [A 2 4]; bet P2 10; end"


def dynamite(name, more=IN_BIG):
    return f'[tables.{name}]\ngame = "dynamite"\nante = 5\nopening_tray = 5000\n{more}'


SHARED = CASINO + BIG + dynamite("DY1") + dynamite("DY2")


class Room:
    def __init__(self, ledger, folder):
        self.ledger, self._folder = ledger, folder

    def set_up(self, text, **details):
        (path := self._folder / "house.toml").write_text(text)
        return self.ledger.setup(path, **details)

    def play(self, *hands):
        return self.ledger.book([row for rows in hands for row in rows])

    def count(self, *rows, header="day,table,jackpot,reserve"):
        (path := self._folder / "counts.csv").write_text("\n".join([header, *rows, ""]))
        return self.ledger.import_files([path])

    def funds(self, *columns, **period):
        report = self.ledger.balances("jackpots", **period)
        return figures(report, *(columns or ("balance", "reserve")))

    def movements(self, **period):
        rows = as_json(self.ledger.report("jackpots", **period))
        return [
            f"{row['table']} {row['movement']} {row['amount']}" for row in rows if row["amount"]
        ]

    def adjust(self, source, target, amount, ref, day=FIRST):
        return self.ledger.adjust(source, target, amount, ref=ref, day=day, **SIGNED)

    def owed(self):
        rows = self.ledger.report("trial-balance")
        owed = (row for row in rows if row["account"].startswith("Liabilities:Jackpot"))
        return sum((row["credit"] or 0) - (row["debit"] or 0) for row in owed)

    def require_sound(self):
        held = self.ledger.balances("jackpots").totals
        assert self.owed() == held["balance"] + held["reserve"]
        assert not self.ledger.verify(rerule=True).differences.rows


@pytest.fixture
def room(target, tmp_path):
    with Ledger(target, by="Ana") as ledger:
        yield Room(ledger, tmp_path)


@pytest.fixture
def won(room):
    """DY2 gives 1.00, and then DY1 gives 1.00 and wins 1,001.60."""
    room.set_up(SHARED)
    room.play(hand("DY2", 1, f"{FIRST} 20:00", LOSS), hand("DY1", 1, f"{FIRST} 20:05", WIN))
    return room


def test_every_report_shows_the_fund_and_each_tables_part(won):
    assert won.funds("contributed", "paid", "balance", "reserve") == {
        "Big": "2.00 1001.60 200.40 0.00"
    }
    assert won.movements() == [
        "DY1 contributions 1.00",
        "DY2 contributions 1.00",
        "Big to-reserve -0.40",
        "DY1 award -1001.60",
        "DY1 reseed 200.40",
    ]
    assert won.movements(table="big") == won.movements()
    assert won.movements(table="DY2") == ["DY2 contributions 1.00"]
    statement = as_json(won.ledger.report("statement", reserve="Big"))
    assert [(row["item"], row["balance"]) for row in statement[1:]] == [
        ("hand 1 at DY2", "200.20"),
        ("hand 1 at DY1", "0.00"),
    ]
    page = page_bytes(won.ledger.audit_page()).decode()
    assert 'id="jackpot-parts"' in page
    assert 'id="liability">200.40<' in page
    won.require_sound()


@ON_BOTH
def test_the_house_takes_back_its_seed_and_no_more(won):
    won.adjust("cage", "jackpot:Big", 100, "S1", SECOND)
    won.adjust("jackpot:Big", "reserve:Big", 250, "M1", SECOND)
    with refused(won.ledger, "only 100.00 of seed in Big"):
        won.adjust("reserve:Big", "cage", "100.01", "R1", THIRD)
    with refused(won.ledger, "only 0.00 of seed in Big"):
        won.adjust("jackpot:Big", "tray:DY1", 1, "R1", FIRST)  # before any was put in
    won.adjust("reserve:Big", "cage", 60, "R1", THIRD)
    with refused(won.ledger, "only 40.00 of seed in Big"):
        won.adjust("reserve:Big", "cage", 41, "R2", THIRD)
    with refused(won.ledger, "has since taken this seed back"):
        won.ledger.reverse(entry="adjustment/S1", **SIGNED)
    with refused(won.ledger, "Name jackpot:Big instead"):
        won.adjust("cage", "jackpot:DY1", 5, "S2")
    assert won.funds() == {"Big": "50.40 190.00"}
    assert min(row["balance"] for row in won.ledger.report("jackpots")) == 0
    assert "House seed put into Big to date: 40.00." in won.ledger.report("jackpots").notes
    won.require_sound()


def test_a_late_hand_at_one_table_restates_a_closed_award_at_another(won):
    won.count(f"{FIRST},Big,200.60,0")  # it holds the hand that is not yet booked
    sign_off(won.ledger, FIRST)
    signed = won.movements(day=FIRST)
    assert won.play(hand("DY2", 2, f"{FIRST} 20:02", LOSS)).restated == 1
    assert won.movements(day=FIRST) == signed
    assert "DY1 award -0.80" in won.movements(day=SECOND)
    assert won.funds("paid", "over_short", "balance") == {"Big": "1002.40 0.00 200.60"}
    won.require_sound()


def test_a_past_moment_shows_the_fund_before_another_tables_file_came(won):
    before, position = won.movements(), won.ledger.position
    won.play(hand("DY2", 2, f"{FIRST} 20:02", LOSS))
    assert won.movements(as_of=position) == before != won.movements()
    assert won.funds(as_of=position) == {"Big": "200.40 0.00"}


def test_a_count_that_is_out_is_traced_to_the_reserve_or_to_a_table(room):
    room.set_up(SHARED)
    room.play(hand("DY1", 1, f"{FIRST} 20:00", LOSS), hand("DY1", 1, f"{SECOND} 20:00", LOSS))
    room.count(f"{FIRST},Big,1050.80,150.20", f"{SECOND},Big,1055.60,151.40")
    assert variances(room.ledger, FIRST) == {"Big jackpot": "50.00", "Big reserve": "-50.00"}
    moved, missing = (room.ledger.investigate(day).rows[0] for day in (FIRST, SECOND))
    assert (moved["cause"], missing["cause"]) == ("reserve-moved", "missing-hands")
    assert "DY2 has no hand in the log" in missing["detail"]
    room.adjust("reserve:Big", "jackpot:Big", 50, "M1")
    assert variances(room.ledger, FIRST) == {}


def test_a_shortage_shows_once_though_the_fund_is_won_the_next_day(room):
    room.set_up(CASINO + SHIFTS + BIG + dynamite("DY1") + dynamite("DY2"))
    room.play(hand("DY2", 1, f"{FIRST} 20:00", LOSS), hand("DY1", 1, f"{SECOND} 20:00", WIN))
    counts = f"{FIRST},night,Big,990.80,195.20", f"{SECOND},night,Big,195.40,0"
    room.count(*counts, header="day,shift,table,jackpot,reserve")
    assert variances(room.ledger, FIRST) == {"Big jackpot": "-10.00", "Big reserve": "-5.00"}
    assert variances(room.ledger, SECOND) == {}
    sign_off(room.ledger, FIRST)
    assert variances(room.ledger, SECOND) == {}
    assert room.funds("paid", "balance") == {"Big": "991.60 195.40"}


def test_a_count_that_comes_after_the_close_brings_the_fund_to_it(room):
    room.set_up(SHARED)
    room.play(hand("DY2", 1, f"{FIRST} 20:00", LOSS), hand("DY1", 1, f"{SECOND} 20:00", WIN))
    sign_off(room.ledger, FIRST)
    room.count(f"{FIRST},Big,990.80,195.20")
    assert room.funds("paid", "balance") == {"Big": "991.60 195.40"}


class TestJoining:
    APART = CASINO + BIG + dynamite("DY1", "opening_jackpot = 250\n") + dynamite("DY2")
    TOGETHER = APART.replace("= 250\n", f"= 250\n{IN_BIG}")
    HANDS = (
        hand("DY1", 1, f"{FIRST} 20:00", LOSS),
        hand("DY1", 1, f"{SECOND} 20:00", LOSS),
        hand("DY2", 1, f"{SECOND} 20:05", LOSS),
        hand("DY1", 2, f"{SECOND} 20:10", WIN),
    )

    @pytest.mark.parametrize("booked_first", [0, 1, 4])
    def test_a_table_brings_its_balance_whenever_its_files_come(self, room, booked_first):
        room.set_up(self.APART)
        room.play(*self.HANDS[:booked_first])
        room.set_up(self.TOGETHER, applies_from=SECOND)
        room.play(*reversed(self.HANDS[booked_first:]))
        assert room.funds("joined", "paid", "balance") == {
            "Big": "251.00 1253.40 200.60",
            "DY1": "-251.00 0.00 0.00",
        }
        assert room.funds(day=FIRST) == {"Big": "1000.00 200.00", "DY1": "251.00 0.00"}
        assert list(room.funds(day=THIRD)) == ["Big"]
        assert room.movements(day=SECOND) == [
            "DY1 joined 251.00",
            "DY1 contributions 2.00",
            "DY2 contributions 1.00",
            "Big to-reserve -0.60",
            "DY1 award -1253.40",
            "DY1 reseed 200.60",
            "DY1 joined -251.00",
        ]
        room.require_sound()

    def test_a_joining_can_be_brought_forward(self, room):
        room.set_up(self.APART)
        room.play(*self.HANDS)
        assert "For an earlier open day" in room.set_up(self.TOGETHER).summary
        room.set_up(self.TOGETHER, applies_from=SECOND)
        assert room.funds("joined", "balance", first=SECOND, last=THIRD)["Big"] == "251.00 200.60"
        assert room.funds()["Big"] == "200.60 0.00"

    def test_a_table_that_is_in_the_fund_from_the_start_adds_to_its_opening(self, room):
        room.set_up(self.TOGETHER)
        assert room.funds("opening") == {"Big": "1250.00"}
        assert room.set_up(self.TOGETHER).summary == "Nothing has changed."
        room.count(f"{FIRST},Big,1250,200")
        assert variances(room.ledger, FIRST) == {}

    def test_a_shortage_before_the_joining_shows_once(self, room):
        room.set_up(self.APART)
        room.set_up(self.TOGETHER, applies_from=SECOND)
        room.play(*self.HANDS[:3])
        room.count(f"{FIRST},DY1,241,", f"{SECOND},Big,1242.60,200.40")
        assert variances(room.ledger, FIRST) == {"DY1 jackpot": "-10.00"}
        assert variances(room.ledger, SECOND) == {}
        sign_off(room.ledger, FIRST)
        assert (variances(room.ledger, SECOND), room.funds()["Big"]) == ({}, "1242.60 200.40")

    def test_what_stands_in_the_way(self, room):
        room.set_up(self.APART)
        room.count(f"{FIRST},DY1,250,", f"{SECOND},DY1,250,")
        sign_off(room.ledger, FIRST)
        for day, cause in ((FIRST, "it is closed"), (SECOND, f"counted or adjusted on {SECOND}")):
            with refused(room.ledger, cause):
                room.set_up(self.TOGETHER, applies_from=day)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SHARED + 'dealer_jackpot = "carry-over"', 'dealer_jackpot is "house" at DY1'),
        (SHARED + dynamite("DY3", 'fund = "Bug"'), "did you mean Big"),
        (SHARED + f'[tables.BJ1]\ngame = "blackjack"\nlog = "none"\n{IN_BIG}', "must agree"),
        (SHARED + f'[tables.CD1]\ngame = "china-dragon"\nante = 5\n{IN_BIG}', "with no jackpot"),
        (SHARED + "[funds.dy1]", "also of a table"),
        (SHARED.replace("= 20\n", "= 120\n"), "Give 0 to 100"),
        (SHARED.removesuffix(IN_BIG), "cannot leave it"),
    ],
)
def test_house_files_that_are_refused(room, text, cause):
    room.set_up(SHARED)
    with refused(room.ledger, cause):
        room.set_up(text)


def test_new_rules_for_the_reserve_start_after_the_funds_last_play(won):
    halved = SHARED.replace("= 20\n", "= 50\n")
    with refused(won.ledger, f"its tables have play on {FIRST}"):
        won.set_up(halved, applies_from=FIRST)
    won.set_up(halved, applies_from=SECOND)
    won.play(hand("DY2", 2, f"{FIRST} 21:00", LOSS), hand("DY2", 1, f"{SECOND} 20:00", LOSS))
    assert won.funds("reserve") == {"Big": "0.70"}


def test_a_corrected_opening_restates_the_awards(won):
    won.set_up(SHARED.replace("= 1000\n", "= 100\n"))
    assert won.funds("opening", "paid") == {"Big": "100.00 101.60"}


@pytest.mark.parametrize("is_counted_first", [True, False])
def test_the_count_shows_what_counted_tables_gave(room, is_counted_first):
    room.set_up(SHARED + f'[tables.DY3]\ngame = "dynamite"\nlog = "none"\n{IN_BIG}')
    steps = [
        lambda: room.count(f"{FIRST},Big,1040.80,210.20", f"{SECOND},Big,230.20,5"),
        lambda: room.play(
            hand("DY1", 1, f"{FIRST} 20:00", LOSS),
            [slip(f"{SECOND} 20:00", "jackpot-payout", "1100.80", "DY3", "P3", "J1")],
        ),
    ]
    for step in steps if is_counted_first else reversed(steps):
        step()
    assert room.funds("contributed", "paid", "balance", "reserve") == {
        "Big": "136.00 1100.80 230.20 5.00"
    }
    assert min(Decimal(row["balance"]) for row in as_json(room.ledger.report("jackpots"))) == 20
    checks = (row for row in as_json(room.ledger.reconcile(SECOND).report) if row["table"] == "Big")
    assert {row["status"] for row in checks} == {"unchecked"}
    sign_off(room.ledger, SECOND)
    room.require_sound()


def test_beside_counted_tables_an_award_must_be_logged(room):
    room.set_up(SHARED + f'[tables.DY3]\ngame = "dynamite"\nlog = "none"\n{IN_BIG}')
    with refused(room.ledger, "Add a jackpot-payout row for P2"):
        room.play(hand("DY1", 1, f"{FIRST} 20:00", WIN))
    room.play(
        hand("DY1", 1, f"{FIRST} 20:00", WIN.replace("end", "jackpot-payout P2 1040.80; end"))
    )
    room.count(f"{FIRST},Big,200.20,10")
    assert room.funds("paid", "contributed") == {"Big": "1040.80 51.00"}
    assert not room.ledger.findings().rows


def test_an_award_from_the_cards_is_a_finding_once_a_table_turns_out_to_have_had_no_log(room):
    room.set_up(SHARED)
    room.play(hand("DY1", 1, f"{FIRST} 20:00", WIN))
    room.set_up(SHARED + 'log = "none"', applies_from=FIRST)
    [finding] = room.ledger.findings()
    assert "may have made it more than 1000.80" in finding["detail"]
    assert finding["id"].encode() in page_bytes(room.ledger.audit_page(day=FIRST))
    room.set_up(SHARED, applies_from=FIRST)
    assert "open" not in {row["status"] for row in room.ledger.findings()}


def test_poker_tables_pay_parts_of_one_fund(room):
    poker = f'game = "poker"\nrake_percent = 5\njackpot_drop = 1\n{IN_BIG}'
    room.set_up(f"{CASINO}{BIG}[tables.PK1]\n{poker}[tables.PK2]\n{poker}")
    pot = "blind P1 10; blind P2 10; payout P1 19"
    hands = [
        hand(table, 1, f"{FIRST} {clock}", f"{pot}; jackpot-drop; {award} end")
        for table, clock, award in (
            ("PK1", "20:00", ""),
            ("PK2", "20:05", "jackpot-payout P1 1001.60;"),
        )
    ]
    for rows in reversed(hands):  # until PK1's hand comes, the award is more than the meter held
        room.play(
            [row | {"amount": "1"} if row["action"] == "jackpot-drop" else row for row in rows]
        )
    assert room.funds() == {"Big": "200.40 0.00"}
    assert not room.ledger.findings().rows
    room.require_sound()
