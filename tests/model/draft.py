"""A hand while it is being written down: played, then paid, then logged in some style."""

from tests.model import china_dragon, dynamite
from tests.model.books import RULES
from tests.model.hand import Hand
from tests.model.house import CHINA_DRAGON, DYNAMITE
from tests.model.jackpot import award
from tests.model.log import new_row
from tests.model.play import play_china_dragon, play_dynamite

PLAYS = {CHINA_DRAGON: play_china_dragon, DYNAMITE: play_dynamite}
SEATS = {
    CHINA_DRAGON: (china_dragon.FEWEST_PLAYERS, china_dragon.MOST_PLAYERS),
    DYNAMITE: (dynamite.FEWEST_PLAYERS, dynamite.MOST_PLAYERS),
}
PLAYERS = (*(f"P{number:02}" for number in range(1, 13)), "anon:1", "anon:2", "anon:3")
STYLES = ("full", "cards", "money")


class Draft:
    def __init__(self, rng, table, style, jackpot):
        self.rng, self.table, self.style, self.jackpot = rng, table, style, jackpot
        self.deal(rng.randint(*SEATS[table.game]))

    @property
    def hand(self):
        return Hand(self.rows)

    def deal(self, seats):
        self.rows = PLAYS[self.table.game](self.rng, self.table, self.rng.sample(PLAYERS, seats))

    def find(self, action, player=None):
        return [
            row for row in self.rows if row["action"] == action and player in (None, row["player"])
        ]

    def position(self, row):
        # By identity: a player's first two bets are equal rows.
        return next(index for index, other in enumerate(self.rows) if other is row)

    def remove(self, *rows):
        for row in rows:
            del self.rows[self.position(row)]

    def show_cards(self):
        if self.style == "money":
            self.style = "full"

    def show_payouts(self):
        if self.style == "cards":
            self.style = "full"

    def pay(self):
        """Add the payments that are due, whether or not the style will keep them."""
        hand = self.hand
        due = RULES[self.table.game](self.table, hand).due
        logs_losers = not any(due.values()) or self.rng.random() < 0.3
        payments = []
        for player, amount in due.items():
            if amount or logs_losers:
                payments += [new_row("payout", player, part) for part in self._pushes(amount)]
        if self.table.game == DYNAMITE:
            won = award(self.table, hand, self.jackpot).due
            payments += [new_row("jackpot-payout", party, won[party]) for party in won]
        self.rows = self.rows + payments

    def ended(self):
        return [*self._in_style(), new_row("end")]

    def voided(self):
        """Cut short at some point after everyone is seated."""
        seated = self.position(self.find("ante")[-1]) + 1
        del self.rows[self.rng.randint(seated, len(self.rows)) :]
        return [*self._in_style(), new_row("void")]

    def _pushes(self, amount):
        return [100, amount - 100] if amount > 100 and self.rng.random() < 0.05 else [amount]

    def _in_style(self):
        if self.style == "cards":
            return [row for row in self.rows if row["action"] not in ("payout", "jackpot-payout")]
        if self.style == "money":
            kept = [row for row in self.rows if row["amount"] or row["action"] == "fold"]
            return [row | {"cards": ""} for row in kept]
        return self.rows
