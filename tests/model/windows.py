"""A card room with a main cage, a vault and a second window, and an account at a bank.

It knows nothing of postings. Every dollar, chip, check and marker is in one purse, and a slip is
written when it moves. Clerks count the purses bill by bill, and the bank prints a statement.
"""

from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta
from random import Random

from tests.model.money import dollars

MAIN, VAULT, WINDOW = CAGES = ("cage", "vault", "window2")
BANKED, POKER = "BJ7", "PK7"
TRAYS = {BANKED: 20_000_00, POKER: 19_000_00}
FLOATS = {
    (MAIN, "cash"): 60_000_00,
    (MAIN, "chips"): 150_000_00,
    (VAULT, "cash"): 300_000_00,
    (VAULT, "chips"): 400_000_00,
    (WINDOW, "cash"): 20_000_00,
    (WINDOW, "chips"): 30_000_00,
}
OPENING_JACKPOT, OPENING_BANK, OLD_MARKER, OLD_FRONT_MONEY = 4_000_00, 87_654_32, 700_00, 900_00
THREE_SHIFTS = {
    "day": 0,
    "swing": 8,
    "grave": 16,
}  # the hour of the gaming day at which each begins
PLAYERS = ("Ada", "Bo", "Cy", "Di", "Eve")
PIECES = {"cash": (100, 20, 5, 1), "chips": (500, 100, 25, 5, 1)}  # in dollars
HELD_AS = {"cash": "cash", "chips": "chips", "check": "checks"}
# Every slip that a cage writes, with every tender that it takes.
TENDERS = {
    "buy-in": ("cash", "check", "wire"),
    "cash-out": ("cash", "check", "wire"),
    "fill": ("",),
    "credit": ("",),
    "transfer": ("cash", "chips", "check"),
    "bank-deposit": ("cash", "check"),
    "bank-withdrawal": ("",),
    "marker": ("chips", "cash"),
    "marker-payment": ("cash", "check", "wire", "chips"),
    "check-cashed": ("",),
    "returned-check": ("",),
    "front-money": ("cash", "chips", "check", "wire"),
    "front-money-out": ("cash", "chips", "check", "wire"),
    "jackpot-payout": ("chips", "cash", "check"),
    "promotion": ("cash", "chips"),
    "paid-out": ("cash", "check"),
    "tournament-entry": ("cash", "chips", "check"),
    "tournament-fee": ("cash", "chips", "check"),
    "tournament-prize": ("cash", "chips", "check"),
    "tip": ("",),
    "tips-paid": ("",),
}
_SLIP_CELLS = "table cage to player tender ref pays account tournament"
_DAYS_TO_CLEAR = {"CHECK": (2, 6), "DEPOSIT": (1, 3)}


class ThreeCages:
    """`thefts` has {(day number, shift): (purse, cents)}. A cage's purse is (cage, holding)."""

    def __init__(
        self, seed, days, thefts=(), *, first=date(2026, 3, 1), shifts=THREE_SHIFTS, floats=()
    ):
        self.rng = Random(seed)
        self.floats = FLOATS | dict(floats)
        self.purses = Counter({**self.floats, **TRAYS, "jackpot": OPENING_JACKPOT})
        self.debts = defaultdict(list)  # each player's, oldest first: [ref, is a marker, unpaid]
        self.front_money, self.pools, self.totals = Counter(), Counter(), Counter()
        self.slips, self.table_counts, self.cage_counts = [], [], []
        self.banked = []  # (the day in the books, the day at the bank, cents, ref, description)
        self.days = [str(first + timedelta(number)) for number in range(days)]
        self._deck = []
        self._bring_old_debts(first)
        for number, day in enumerate(self.days):
            self.day = day
            for shift, hour in shifts.items():
                self._work(hour, 24 // len(shifts))
                if theft := dict(thefts).get((number, shift)):
                    self._move(theft[0], "thief", theft[1])
                self._count_tables(shift)
                if shift == list(shifts)[-1]:
                    self._move("drop in the count room", (MAIN, "cash"))
                    self._move("fees in the count room", (MAIN, "chips"))
                self._count_cages(shift)

    def sections(self, cages=CAGES, opens_on=None):
        """The tables and cages, as a house file has them."""
        text = (
            f'[tables.{BANKED}]\ngame = "blackjack"\nlog = "none"\njackpot = true\n'
            f"opening_tray = {dollars(TRAYS[BANKED])}\n"
            f"opening_jackpot = {dollars(OPENING_JACKPOT)}\n"
            f'[tables.{POKER}]\ngame = "stud"\nlog = "none"\nbanked = false\nfee_box = true\n'
            f"opening_tray = {dollars(TRAYS[POKER])}\n"
        )
        for cage in cages:
            text += "[cage]\n" if cage == MAIN else f"[cages.{cage}]\n"
            text += "".join(f"opening_{k} = {dollars(self.floats[cage, k])}\n" for k in PIECES)
            text += f"opens_on = {opens_on}\n" if opens_on else ""
        return text

    def statement(self, first, last):
        """As a bank exports it: titles, the newest line first, and debits apart from credits."""
        rows, opening = [], self.at_bank(str(date.fromisoformat(first) - timedelta(1)))
        balance = opening
        for _, day, cents, ref, words in sorted(self.banked, key=lambda line: line[1]):
            if first <= day <= last:
                balance += cents
                debit, credit = (
                    _printed(way * cents) if way * cents > 0 else "" for way in (-1, 1)
                )
                rows.append(f"{_american(day)},{words},{ref},{debit},{credit},{_printed(balance)}")
        titles = [
            "First Example Bank",
            f"Statement period: {_american(first)} - {_american(last)}",
            f"Beginning balance,{_printed(opening)}",
            "",
            "Posting Date,Description,Check Number,Debit,Credit,Balance",
        ]
        return "\r\n".join(
            [*titles, *reversed(rows), f"Ending balance,,,,,{_printed(balance)}", ""]
        )

    def at_bank(self, last):
        return OPENING_BANK + sum(cents for _, day, cents, _, _ in self.banked if day <= last)

    def _bring_old_debts(self, first):
        self.now = f"{first - timedelta(80)} 21:00:00"
        self._lend("Cy", "OLD1", OLD_MARKER)
        self._slip("opening-marker", OLD_MARKER, player="Cy", ref="OLD1")
        self.front_money["Di"] = OLD_FRONT_MONEY
        self._slip("opening-front-money", OLD_FRONT_MONEY, player="Di", ref="OLD2")

    def _work(self, hour, hours):
        self._openers = {table: self.purses[table] for table in TRAYS}
        begins = datetime.combine(date.fromisoformat(self.day), time(6)) + timedelta(hours=hour)
        last = hours * 3600 - 1
        # The first and last seconds of a shift are where a mistake would show.
        for second in (0, *sorted(self.rng.sample(range(1, last), 2)), last):
            self.now = str(begins + timedelta(seconds=second))
            self._next_slip()
        for table, usual in TRAYS.items():
            self._play(table)
            if self.purses[table] < usual - 2_000_00:
                self._fill(VAULT, table, usual - self.purses[table])
        for (cage, holding), usual in self.floats.items():
            if cage != VAULT and (lacking := usual - self.purses[cage, holding]) > usual // 3:
                self._send(VAULT, cage, holding, lacking // 100 * 100)

    def _next_slip(self):
        if not self._deck:
            self._deck = [(action, one) for action, tenders in TENDERS.items() for one in tenders]
            self.rng.shuffle(self._deck)
        action, self.tender = self._deck.pop()
        self.cage, self.player = self.rng.choice(CAGES), self.rng.choice(PLAYERS)
        cents = self.rng.randint(20, 1500) * 100
        is_in_chips = self.tender == "chips" or action in ("buy-in", "cash-out", "fill", "credit")
        if not (is_in_chips or action.startswith(("tip", "jackpot"))):
            cents += self.rng.randrange(100)
        getattr(self, f"_do_{action.replace('-', '_')}")(action, cents)

    def _play(self, table):
        """Unrated players buy in with no slip, lose some, pay a fee and bet on the jackpot."""
        self._move("street", f"drop {table}", 160_00)
        self._move(table, "anon", 160_00)
        lost = self._move("anon", BANKED if table == BANKED else "fees", self._dollars(90))
        self.totals[table] += lost
        self._move("anon", "jackpot", self._dollars(9) * (table == BANKED))

    def _count_tables(self, shift):
        for table in TRAYS:
            count = {"day": self.day, "table": table, "shift": shift}
            count["opener"] = dollars(self._openers[table])
            count |= self._by_piece("closer", "chips", self.purses[table])
            drop = self._move(f"drop {table}", "drop in the count room")
            count |= self._by_piece("drop", "cash", drop)
            fees = table == POKER and dollars(self._move("fees", "fees in the count room"))
            jackpot = table == BANKED and dollars(self.purses["jackpot"])
            self.table_counts.append(count | {"fees": fees or "", "jackpot": jackpot or ""})

    def _count_cages(self, shift):
        for cage in CAGES:
            count = {"day": self.day, "window": cage, "shift": shift}
            for holding in PIECES:
                count |= self._by_piece(holding, holding, self.purses[cage, holding])
            count["checks"] = dollars(self.purses[cage, "checks"])
            count["markers"] = dollars(self.owed(markers=True)) if cage == MAIN else ""
            self.cage_counts.append(count)

    def _by_piece(self, cell, kind, cents):
        assert cents >= 0, (self.day, cell)
        columns, left = {}, cents
        for size in PIECES[kind]:
            pieces = left // (size * 100) * (9 if size > 1 else 10) // 10
            columns[f"{cell} ${size}"], left = pieces, left - pieces * size * 100
        return columns | {f"{cell} coin": dollars(left), cell: dollars(cents)}

    def owed(self, *, markers):
        debts = (debt for debts in self.debts.values() for debt in debts)
        return sum(unpaid for _, is_marker, unpaid in debts if is_marker == markers)

    def _dollars(self, most):
        return self.rng.randint(1, most) * 100

    def _move(self, source, target, cents=None):
        cents = self.purses[source] if cents is None else cents
        self.purses[source] -= cents
        self.purses[target] += cents
        return cents

    def _next_ref(self):
        return f"0{7000 + len(self.slips)}"

    def _slip(self, action, cents, **cells):
        # Fills, credits and markers would have to be numbered without a gap.
        letters = "".join(chr(ord("K") + int(digit)) for digit in self._next_ref())
        ref = letters if action in ("fill", "credit", "marker") else self._next_ref()
        row = {"time": self.now, "action": action, "amount": dollars(cents)}
        self.slips.append(row | dict.fromkeys(_SLIP_CELLS.split(), "") | {"ref": ref} | cells)

    def _at_window(self, action, cents, **cells):
        cage = "" if self.cage == MAIN and self.rng.random() < 0.5 else self.cage
        self._slip(
            action, cents, **{"cage": cage, "player": self.player, "tender": self.tender} | cells
        )

    def _through_bank(self, cents, words):
        """The bank shows a check's number, and has no reference of ours for anything else."""
        days = self.rng.randint(*_DAYS_TO_CLEAR.get(words, (0, 1)))
        cleared = str(date.fromisoformat(self.day) + timedelta(days))
        ref = self._next_ref().lstrip("0") if words == "CHECK" else ""
        self.banked.append((self.day, cleared, cents, ref, words))

    def _take_in(self, cents):
        """The patron pays in the slip's tender. Returns how much they could pay."""
        if self.tender == "chips":
            self._buy_chips_if_lacking(cents)
            return self._move(self.player, (self.cage, "chips"), cents)
        if self.tender == "wire":
            self._through_bank(cents, "WIRE IN")
            return cents
        return self._move("street", (self.cage, HELD_AS[self.tender]), cents)

    def _pay_out(self, cents):
        if self.tender in ("check", "wire"):
            self._through_bank(-cents, "CHECK" if self.tender == "check" else "WIRE OUT")
        else:
            payee = self.player if self.tender == "chips" else "street"
            self._move((self.cage, self.tender), payee, cents)

    def _buy_chips_if_lacking(self, cents):
        if (lacking := cents - self.purses[self.player]) > 0:
            self._move("street", f"drop {BANKED}", lacking)
            self._move(BANKED, self.player, lacking)
            self._slip("buy-in", lacking, table=BANKED, player=self.player)

    def _do_buy_in(self, action, cents):
        self._move((self.cage, "chips"), self.player, self._take_in(cents))
        self._at_window(action, cents)

    def _do_cash_out(self, action, cents):
        self._buy_chips_if_lacking(cents)
        self._pay_out(self._move(self.player, (self.cage, "chips"), cents))
        self._at_window(action, cents)

    def _fill(self, cage, table, cents):
        self._slip("fill", self._move((cage, "chips"), table, cents), table=table, cage=cage)

    def _do_fill(self, action, cents):
        self._fill(self.cage, self.rng.choice(list(TRAYS)), cents)

    def _do_credit(self, action, cents):
        table = self.rng.choice(list(TRAYS))
        self._move(table, (self.cage, "chips"), cents)
        self._slip(action, cents, table=table, cage=self.cage)

    def _send(self, source, target, holding, cents):
        self._move((source, holding), (target, holding), cents)
        self._slip("transfer", cents, cage=source, to=target, tender=holding.replace("cks", "ck"))

    def _with_most_checks(self):
        cage = max(CAGES, key=lambda cage: self.purses[cage, "checks"])
        return cage, self.purses[cage, "checks"]

    def _do_transfer(self, action, cents):
        source, cents = self._with_most_checks() if self.tender == "check" else (self.cage, cents)
        if cents:
            target = self.rng.choice([cage for cage in CAGES if cage != source])
            self._send(source, target, HELD_AS[self.tender], cents)

    def _do_bank_deposit(self, action, cents):
        if self.tender == "check":
            self.cage, cents = self._with_most_checks()
        if cents:
            self._move((self.cage, HELD_AS[self.tender]), "bank", cents)
            self._through_bank(cents, "DEPOSIT")
            self._at_window(action, cents, player="")

    def _do_bank_withdrawal(self, action, cents):
        self._through_bank(-self._move("bank", (self.cage, "cash"), cents), "CHANGE ORDER")
        self._at_window(action, cents, player="")

    def _lend(self, player, ref, cents, *, is_marker=True):
        self.debts[player].append([ref, is_marker, cents])

    def _do_marker(self, action, cents):
        if self.tender == "chips" and self.rng.random() < 0.5:
            self._move(BANKED, self.player, cents)
            self._slip(action, cents, table=BANKED, player=self.player)
        else:
            self._pay_out(cents)
            self._at_window(action, cents)
        self._lend(self.player, self.slips[-1]["ref"], cents)

    def _do_returned_check(self, action, cents):
        self._through_bank(-cents, "RETURNED ITEM")
        self._slip(action, cents, player=self.player)
        self._lend(self.player, self.slips[-1]["ref"], cents, is_marker=False)

    def _do_marker_payment(self, action, cents):
        self.player = max(PLAYERS, key=lambda player: sum(debt[2] for debt in self.debts[player]))
        debts = [debt for debt in self.debts[self.player] if debt[2]]
        left = cents = min(cents, sum(debt[2] for debt in debts) // 100 * 100)
        if not cents:
            return
        named = self.rng.choice([None, self.rng.choice(debts)])
        for debt in sorted(debts, key=lambda debt: debt is not named):
            paid = min(left, debt[2])
            left, debt[2] = left - paid, debt[2] - paid
        self._at_window(action, self._take_in(cents), pays=named[0] if named else "")

    def _do_check_cashed(self, action, cents):
        self._move("street", (self.cage, "checks"), cents)
        self._at_window(action, self._move((self.cage, "cash"), "street", cents))

    def _do_front_money(self, action, cents):
        self.front_money[self.player] += self._take_in(cents)
        self._at_window(action, cents)

    def _do_front_money_out(self, action, cents):
        self.player = max(PLAYERS, key=self.front_money.__getitem__)
        if cents := min(cents, self.front_money[self.player] // 100 * 100):
            self.front_money[self.player] -= cents
            self._pay_out(cents)
            self._at_window(action, cents)

    def _do_jackpot_payout(self, action, cents):
        cents = self.purses["jackpot"] // 800 * 100
        if self.tender == "chips":
            self._move("jackpot", self.player, cents)
            self._slip(action, cents, table=BANKED, player=self.player)
        else:
            self._pay_out(self._move("jackpot", (self.cage, "chips"), cents))
            self._at_window(action, cents, table=BANKED)

    def _do_promotion(self, action, cents):
        cents = cents // 1000 * 100
        self.totals["promotions"] += cents
        if self.tender == "chips" and self.rng.random() < 0.5:
            self._move(BANKED, self.player, cents)
            self._slip(action, cents, table=BANKED, player=self.player)
        else:
            self._pay_out(cents)
            self._at_window(action, cents, account=self.rng.choice(["", "Birthday"]))

    def _do_paid_out(self, action, cents):
        self.totals["paid out"] += cents
        self._pay_out(cents)
        self._at_window(action, cents, player="", account=self.rng.choice(["Repairs", "Food"]))

    def _tournament(self):
        return f"Week{date.fromisoformat(self.day).isocalendar().week}"

    def _do_tournament_entry(self, action, cents):
        self.pools[self._tournament()] += self._take_in(cents)
        self._at_window(action, cents, tournament=self._tournament())

    def _do_tournament_fee(self, action, cents):
        self.totals["tournament fees"] += self._take_in(cents)
        self._at_window(action, cents, tournament=self._tournament())

    def _do_tournament_prize(self, action, cents):
        """The house makes up what the pool lacks."""
        from_pool = min(cents, self.pools[self._tournament()])
        self.pools[self._tournament()] -= from_pool
        self.totals["promotions"] += cents - from_pool
        self._pay_out(cents)
        self._at_window(action, cents, tournament=self._tournament())

    def _do_tip(self, action, cents):
        cents = self._dollars(25)
        self._buy_chips_if_lacking(cents)
        self._slip(action, self._move(self.player, "tips", cents), table=POKER, player=self.player)

    def _do_tips_paid(self, action, cents):
        """Unrated players have tipped too, and no slip was written for that."""
        self._move("anon", "tips", min(self._dollars(30), self.purses["anon"]))
        if cents := self._move("tips", (self.cage, "chips")):
            self._at_window(action, self._move((self.cage, "cash"), "street", cents), player="")


def _american(day):
    return date.fromisoformat(day).strftime("%m/%d/%Y")


def _printed(cents):
    return f'"${cents // 100:,}.{cents % 100:02}"'
