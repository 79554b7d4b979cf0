"""A card room in which real cash, chips, checks and markers change hands, and clerks count them.

It knows nothing of postings. Each thing is in one purse, and a slip is written when it moves.
"""

from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta
from random import Random

FIRST_DAY = date(2026, 3, 1)
SHIFTS = {"day": 0, "swing": 8, "grave": 16}  # and the hour of the gaming day at which each begins
TABLES = {"BJ1": 20_000_00, "PK1": 19_000_00}  # and their opening trays
PLAYERS = ("Ana", "Bo", "Cy", "Di")
HOLDINGS = ("cash", "chips", "checks", "markers")
HOUSE = """
[casino]
timezone = "UTC"
shifts = { day = "06:00", swing = "14:00", grave = "22:00" }
[tables.BJ1]
game = "blackjack"
log = "none"
opening_tray = 20000
[tables.PK1]
game = "stud"
log = "none"
banked = false
fee_box = true
opening_tray = 19000
"""


def money(cents):
    return f"{cents / 100:.2f}"


class Room:
    """`thefts` has {(day number, shift): (purse, cents)}. On `whole_days` the cage counts once."""

    def __init__(self, seed, days, thefts=(), whole_days=(), slips_a_shift=5):
        self.rng = Random(seed)
        self.purses = Counter({"cash": 200_000_00, "chips": 500_000_00, **TABLES})
        self.paper = defaultdict(list)  # each player's markers, oldest first: [ref, day, unpaid]
        self.slips, self.table_counts, self.cage_counts = [], [], []
        self.mornings, self.evenings, self.unpaid = {}, {}, {}  # by day
        self.days = [str(FIRST_DAY + timedelta(number)) for number in range(days)]
        for number, day in enumerate(self.days):
            self.day = day
            self.mornings[self.day] = self.purses.copy()
            for shift, hour in SHIFTS.items():
                self._work(shift, hour, slips_a_shift, dict(thefts).get((number, shift)))
                if shift == "grave":
                    for box, holding in (("drop", "cash"), ("fees", "chips")):
                        self._move(f"{box} in the count room", holding)
                if number not in whole_days or shift == "grave":
                    held = {name: money(self.purses[name]) for name in HOLDINGS}
                    part = "" if number in whole_days else shift
                    self.cage_counts.append({"day": self.day, "shift": part, **held})
            self.evenings[self.day] = self.purses.copy()
            self.unpaid[self.day] = {
                ref: (player, issued, cents)
                for player, markers in self.paper.items()
                for ref, issued, cents in markers
            }

    def house(self, opens_on=None):
        held = self.mornings[opens_on or self.days[0]]
        since = f"opens_on = {opens_on}" if opens_on else ""
        amounts = f"opening_cash = {money(held['cash'])}\nopening_chips = {money(held['chips'])}"
        return f"{HOUSE}[cage]\n{amounts}\n{since}\n"

    def _work(self, shift, hour, slips, theft):
        openers = {table: self.purses[table] for table in TABLES}
        begins = datetime.combine(date.fromisoformat(self.day), time(6)) + timedelta(hours=hour)
        # The first and last seconds of a shift are where a mistake would show.
        seconds = [0, *sorted(self.rng.sample(range(1, 28_799), slips - 2)), 28_799]
        deeds = [name for name in dir(self) if name.startswith("_do_")]
        for second in seconds:
            self.now = str(begins + timedelta(seconds=second))
            table, player = self.rng.choice(list(TABLES)), self.rng.choice(PLAYERS)
            getattr(self, self.rng.choice(deeds))(table, player, self.rng.randint(1, 150_000))
            self._play(player)
        for table, usual in TABLES.items():
            if self.purses[table] < usual - 2_000_00:
                self._slip("fill", self._move("chips", table, usual - self.purses[table]), table)
        if theft:
            self._move(theft[0], "thief", theft[1])
        for table, opener in openers.items():
            count = {"opener": opener, "closer": self.purses[table]}
            for box in ("drop", "fees") if table == "PK1" else ("drop",):
                count[box] = self._move(f"{box} {table}", f"{box} in the count room")
            cells = {name: money(cents) for name, cents in count.items()}
            self.table_counts.append(
                {"day": self.day, "table": table, "shift": shift, "fees": "", **cells}
            )

    def _play(self, player):
        """Unrated players buy in with no slip, lose some of it, and pay the house's fee."""
        for table in TABLES:
            self._move("street", f"drop {table}", 60_00)
            self._move(table, "anon", 60_00)
        self._move("anon", "BJ1", self.rng.randint(0, 60_00))
        self._move("anon", "fees PK1", self.rng.randint(0, 9_00))

    def _move(self, source, target, cents=None):
        cents = self.purses[source] if cents is None else cents
        self.purses[source] -= cents
        self.purses[target] += cents
        return cents

    def _slip(self, action, cents, table="", player="", tender="", ref=None):
        if cents:
            ref = ref or self.rng.choice(["", f"S{len(self.slips)}"])
            named = {"table": table, "player": player, "ref": ref, "tender": tender}
            self.slips.append({"time": self.now, "action": action, "amount": money(cents), **named})

    def _take(self, cents, tenders):
        tender = self.rng.choice(tenders)
        self._move("street", {"check": "checks", "wire": "bank"}.get(tender, "cash"), cents)
        return tender

    def _do_buy_in_at_table(self, table, player, cents):
        self._move("street", f"drop {table}", cents)
        self._slip("buy-in", self._move(table, player, cents), table, player)

    def _do_buy_in_at_cage(self, table, player, cents):
        tender = self._take(cents, ["", "cash", "check", "wire"])
        self._slip("buy-in", self._move("chips", player, cents), "", player, tender)

    def _do_cash_out(self, table, player, cents):
        tender = self.rng.choice(["", "cash", "check", "wire"])
        cents = self._move(player, "chips", min(cents, self.purses[player]))
        self._move("bank" if tender in ("check", "wire") else "cash", "street", cents)
        self._slip("cash-out", cents, "", player, tender)

    def _do_marker(self, table, player, cents):
        table, ref = self.rng.choice([table, ""]), f"M{len(self.slips)}"
        self._move(table or "chips", player, cents)
        self._move("street", "markers", cents)
        self.paper[player].append([ref, self.day, cents])
        self._slip("marker", cents, table, player, ref=ref)

    def _do_marker_payment(self, table, player, cents):
        left = cents = min(cents, sum(unpaid for _, _, unpaid in self.paper[player]))
        if self.purses[player] >= cents and self.rng.random() < 0.4:
            tender = "chips"
            self._move(player, "chips", cents)
        else:
            tender = self._take(cents, ["", "cash", "check", "wire"])
        self._move("markers", "street", cents)
        while left:
            oldest = self.paper[player][0]
            paid = min(left, oldest[2])
            left, oldest[2] = left - paid, oldest[2] - paid
            if not oldest[2]:
                self.paper[player].pop(0)
        self._slip("marker-payment", cents, "", player, tender)

    def _do_fill_or_credit(self, table, player, cents):
        if self.purses[table] < TABLES[table]:
            self._slip("fill", self._move("chips", table, cents * 2), table)
        else:
            self._slip("credit", self._move(table, "chips", cents), table)

    def _do_tips(self, table, player, cents):
        if self.purses["tips"]:
            cents = self._move("tips", "chips")
            self._slip("tips-paid", self._move("cash", "street", cents))
        else:
            cents = self._move(player, "tips", min(cents // 50, self.purses[player]))
            self._slip("tip", cents, table, player)

    def _do_banking(self, table, player, cents):
        errand = self.rng.choice(["cash", "check", "withdrawal"])
        if errand == "withdrawal":
            self._slip("bank-withdrawal", self._move("bank", "cash", cents))
        elif errand == "check":
            self._slip("bank-deposit", self._move("checks", "bank"), tender="check")
        else:
            self._slip("bank-deposit", self._move("cash", "bank", cents))
