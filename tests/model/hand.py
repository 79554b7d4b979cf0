"""What both games share: a hand's rows sorted into seats, and the shape of a ruling."""

from collections import Counter
from dataclasses import dataclass, field

from tests.model.cards import read_cards
from tests.model.log import DEALER
from tests.model.money import cents, dollars

# The product words these kinds' values as it likes, so the model gives None for them.
TEXT_KINDS = frozenset({"wrong-dealer-draw", "impossible-cards", "out-of-order"})
PAYMENTS = ("payout", "jackpot-payout")


class Unsettled(Exception):
    """The hand logs no payout, and its cards and folds do not say who won."""


class Seat:
    def __init__(self, player, rows):
        self.player = player
        self.rows = [row for row in rows if row["player"] == player]
        self.folded = self.did("fold")

    def did(self, action):
        return any(row["action"] == action for row in self.rows)

    def amounts(self, *actions):
        return [cents(row["amount"]) for row in self.rows if row["action"] in actions]

    def total(self, *actions):
        return sum(self.amounts(*actions))

    def cards(self, action):
        return cards_in(self.rows, action)


class Hand:
    def __init__(self, rows):
        self.rows = rows
        seated = dict.fromkeys(row["player"] for row in rows if row["action"] == "ante")
        self.seats = [Seat(player, rows) for player in seated]
        self.unfolded = [seat for seat in self.seats if not seat.folded]
        self.dealer = Seat(DEALER, rows)

    def logged(self, action):
        """Each party's total for one action. A logged zero is kept."""
        totals = Counter()
        for row in self.rows:
            if row["action"] == action:
                totals[row["player"]] += cents(row["amount"])
        return dict(totals)


@dataclass
class Ruling:
    due: dict  # by player; one whose result is unknown is left out
    payouts: dict = field(default_factory=dict)  # what is booked: as logged, or else as due
    findings: list = field(default_factory=list)  # of (kind, player, expected, actual)

    def report(self, kind, player=None, expected=None, actual=None):
        self.findings.append((kind, player, expected, actual))

    def compare(self, kind, player, expected, actual):
        if expected != actual:
            self.report(kind, player, dollars(expected), dollars(actual))


def cards_in(rows, *actions):
    return [card for row in rows if row["action"] in actions for card in read_cards(row["cards"])]


def settle(hand, due):
    ruling = Ruling(due, hand.logged("payout"))
    if not ruling.payouts:
        if len(due) < len(hand.seats):
            raise Unsettled(hand.rows[0])
        ruling.payouts = due
    for player, amount in due.items():
        ruling.compare("wrong-payout", player, amount, ruling.payouts.get(player, 0))
    return ruling


def check_player_count(ruling, hand, fewest, most):
    count = len(hand.seats)
    if not fewest <= count <= most:
        ruling.report("player-count", None, str(fewest if count < fewest else most), str(count))


def check_order(ruling, seat, steps):
    """`steps` numbers the seat's actions, and those of the house that it must keep pace with."""
    actions = [row["action"] for row in seat.rows if row["action"] not in PAYMENTS]
    if "fold" in actions[:-1] or steps != sorted(steps):
        ruling.report("out-of-order", seat.player)
