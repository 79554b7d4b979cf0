"""The ledger against the model of a shared fund, whatever the order of files and closes."""

import random
from collections import Counter

import pytest

from ledger import Ledger
from tests.model.fund import BET, CARD, DAYS, HOUSE, TABLES, deal, log_of, play
from tests.model.money import cents
from tests.support import ON_POSTGRESQL, SIGNED, as_json, examples, sign_off

_WON_AT_THE_TABLE = 70_00  # by A-2-3, apart from the jackpot


class Room:
    """A ledger, and what the model needs to know of all that has been done to it."""

    def __init__(self, ledger, folder, rng):
        self.ledger, self.folder, self.rng = ledger, folder, rng
        self.dealt = deal(rng, hands_a_table=5)
        self.booked, self.counts, self.signed = [], {}, {}

    def book(self, *files):
        paths = [self.write(log_of(hands)) for hands in files]
        self.ledger.import_files(paths)
        self.booked += [hand for hands in files for hand in hands]

    def write(self, text):
        path = self.folder / f"{self.rng.getrandbits(48)}.csv"
        path.write_text(text)
        return path

    def reverse(self):
        winners = [hand for hand in self.booked if hand.winner]
        hand = self.rng.choice(self.rng.choice([winners or self.booked, self.booked]))
        self.ledger.reverse(entry=hand.entry, **SIGNED)
        self.booked.remove(hand)

    def close(self, day):
        """The count is of all that was really dealt, and may be a little out, or missing."""
        if day not in self.counts and self.rng.random() < 0.8:
            meter, reserve = play(self.dealt, self.counts).at_day_end[day]
            meter, reserve = (
                meter + self.rng.choice([0, 0, 3_00]),
                reserve + self.rng.choice([0, 7]),
            )
            row = f"{day},Big,{meter / 100:.2f},{reserve / 100:.2f}"
            self.ledger.import_files([self.write(f"day,table,jackpot,reserve\n{row}\n")])
            self.counts[day] = meter, reserve
        sign_off(self.ledger, day)
        self.signed[day] = self.rows_of(day)

    def reopen(self):
        day = max(self.signed)
        self.ledger.reopen_day(day, reason=f"recount {self.rng.random()}", approved_by="Lee")
        del self.signed[day]

    def rows_of(self, day):
        reports = self.ledger.report("jackpots", day=day), self.ledger.balances("jackpots", day=day)
        return list(map(as_json, reports))

    def check(self):
        closed = {day: count for day, count in self.counts.items() if day in self.signed}
        model, ledger = play(self.booked, closed), self.ledger
        [fund] = as_json(ledger.balances("jackpots"))
        found = {name: cents(value) for name, value in fund.items() if name != "table"}
        assert (found["balance"], found["reserve"]) == (model.meter, model.reserve)
        assert found["over_short"] + found["reserve_over_short"] == model.over_short
        assert (found["contributed"], found["paid"], found["house_won"]) == (
            model.given.total(),
            model.paid.total(),
            model.house_won.total(),
        )
        got = {row["player"]: cents(row["won"]) for row in as_json(ledger.balances("players"))}
        assert {who: won - _WON_AT_THE_TABLE for who, won in got.items() if won} == model.got
        assert {
            row["player"]: (cents(row["expected"]), cents(row["actual"]))
            for row in as_json(ledger.findings(kind="wrong-jackpot-payout"))
        } == model.findings
        self._check_the_roll_forward(model)
        assert {day: self.rows_of(day) for day in self.signed} == self.signed

    def _check_the_roll_forward(self, model):
        rows = as_json(self.ledger.report("jackpots"))
        if not self.signed:  # with nothing late, the meter shows what each winner was due
            emptied = [row for row in rows if row["movement"] == "dealer-win"]
            assert {row["balance"] for row in emptied} <= {"0.00"}
        assert (cents(rows[-1]["balance"]), cents(rows[-1]["reserve"])) == (
            model.meter,
            model.reserve,
        )
        moved = Counter()
        for row in rows[1:]:
            moved[row["table"], row["movement"]] += cents(row["amount"])
        for table in TABLES:
            assert (
                moved[table, "contributions"] + moved[table, "prior-period"] == model.given[table]
            )
            assert -moved[table, "award"] - moved[table, "tray-cover"] == model.paid[table]
            assert -moved[table, "dealer-win"] == model.house_won[table]


def run(target, folder, seed):
    rng = random.Random(seed)
    with Ledger(target, by="Ana") as ledger:
        room = Room(ledger, folder, rng)
        ledger.setup(room.write(HOUSE).rename(folder / "house.toml"))
        files = [
            [hand for hand in room.dealt if (hand.table, hand.day) == (table, day)]
            for day in DAYS
            for table in TABLES
        ]
        first = files.pop(rng.randrange(len(TABLES)))  # so that there is a first day to close
        rng.shuffle(files)
        room.book(first)
        room.book(*[files.pop() for _ in range(6)])
        room.check()
        for turn in range(9):
            if some := [files.pop() for _ in range(min(rng.choice([1, 1, 3]), len(files)))]:
                room.book(*rng.choice([some, [[hand for file in some for hand in file]]]))
            if rng.random() < 0.4:
                room.reverse()
            if turn % 3 == 1 and len(room.signed) < len(DAYS):
                room.close(DAYS[len(room.signed)])
            elif room.signed and rng.random() < 0.15:
                room.reopen()
            if turn % 4 == 0 and turn:
                room.check()
        assert not ledger.verify(rerule=True).differences.rows


@ON_POSTGRESQL
def test_a_ledger_on_postgresql_agrees_with_the_model(target, tmp_path):
    run(target, tmp_path, seed=0)


@pytest.mark.parametrize("seed", range(1, 1 + examples(1)))
def test_the_order_of_files_reversals_and_closes_makes_no_difference(tmp_path, seed):
    run(tmp_path / "pitledger.db", tmp_path, seed)


def test_the_model_deals_hands_whose_bets_fall_on_both_sides_of_a_win():
    hands = deal(random.Random(0), hands_a_table=5)
    wins = [hand for hand in hands if hand.winner]
    astride = [
        (win, hand)
        for win in wins
        for hand in hands
        if hand.day == win.day and hand.bets[0] < win.ends < hand.draws
    ]
    assert len(astride) > len(wins) > 10
    assert play(hands).given.total() == sum(BET * len(hand.bets) + CARD for hand in hands)
