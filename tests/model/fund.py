"""A Dynamite jackpot that six tables share, worked out second by second from the rules alone."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

TABLES = [f"DY{number}" for number in range(1, 7)]
DAYS = ["2026-03-01", "2026-03-02", "2026-03-03"]
OPENING, OPENING_RESERVE, RESERVE_PERCENT, RESEED = 100_00, 30_00, 17, 20_00
HOUSE = f"""
[casino]
timezone = "UTC"
day_starts = "06:00"
[funds.Big]
opening = {OPENING / 100}
opening_reserve = {OPENING_RESERVE / 100}
reserve_percent = {RESERVE_PERCENT}
reseed = {RESEED / 100}
""" + "".join(
    f'[tables.{table}]\ngame = "dynamite"\nante = 5\njackpot_bet = 1.25\ncard_price = 0.75\n'
    'opening_tray = 100000\nfund = "Big"\n'
    for table in TABLES
)
BET, CARD = 1_25, 75


@dataclass
class Hand:
    """The first player bets and buys a card. A second may fold. Times are seconds into the play."""

    table: str
    day: str
    number: int
    bets: list  # when each player made the jackpot bet
    draws: int
    ends: int
    winner: str | None  # "player", "dealer" or None
    logged: int | None = None  # what the log says that the winner got; None leaves it to the cards

    @property
    def player(self):
        return f"{self.table}-{self.day[-2:]}-{self.number}"

    @property
    def entry(self):
        return f"hand/{self.table.lower()}/{self.day}/{self.number}"

    def rows(self):
        one, *others = [self.player, "folder"][: len(self.bets)]
        steps = []
        for second, player in zip(self.bets, [one, *others], strict=True):
            steps += [(second, "jackpot-bet", player, BET, ""), (second, "ante", player, 5_00, "")]
        drawn = "3" if self.winner == "player" else "K"
        dealer = "A 2 3" if self.winner == "dealer" else "A 2 4"
        at = self.draws
        steps += [(at, "deal", one, None, "A 2 Q"), (at, "deal", "dealer", None, dealer)]
        steps += [(at, "fold", player, None, "") for player in others]
        steps += [(at, "bet", one, 10_00, ""), (at, "discard", one, None, "Q")]
        steps.append((at, "draw", one, CARD, drawn))
        if self.logged is not None:
            steps.append((self.ends, "payout", one, 70_00, ""))
            steps.append((self.ends, "jackpot-payout", one, self.logged, ""))
        steps.append((self.ends, "end", "", None, ""))
        evening = datetime.fromisoformat(f"{self.day} 20:00")
        return [
            f"{evening + timedelta(seconds=second)},{self.table},{self.number},{action},{player},"
            f"{'' if cents is None else f'{cents / 100:.2f}'},{cards}\n"
            for second, action, player, cents, cards in steps
        ]


def deal(rng, hands_a_table):
    """Each table has seconds of its own, so hands overlap and no two tables' rows tie."""
    hands = []
    for day in DAYS:
        for offset, table in enumerate(TABLES):
            seconds = [offset + 6 * n for n in sorted(rng.sample(range(99), 4 * hands_a_table))]
            for number in range(hands_a_table):
                *bets, draws, ends = seconds[4 * number : 4 * number + 4]
                winner = rng.choices(["player", "dealer", None], [3, 1, 14])[0]
                is_logged = winner == "player" and rng.random() < 0.5
                logged = rng.randrange(1_00, 60_00) if is_logged else None
                bets = bets[: rng.choice([1, 2])]
                hands.append(Hand(table, day, number + 1, bets, draws, ends, winner, logged))
    return hands


def log_of(hands):
    rows = sorted((row for hand in hands for row in hand.rows()), key=lambda row: row[:19])
    return "time,table,hand,action,player,amount,cards\n" + "".join(rows)


@dataclass
class Outcome:
    meter: int = OPENING
    reserve: int = OPENING_RESERVE
    over_short: int = 0
    given: Counter = field(default_factory=Counter)  # by table
    paid: Counter = field(default_factory=Counter)  # from the meter to players, by table
    house_won: Counter = field(default_factory=Counter)
    got: dict = field(default_factory=dict)  # by player, with what the tray added
    findings: dict = field(default_factory=dict)  # (due, paid), by player
    at_day_end: dict = field(default_factory=dict)  # (meter, reserve)


def play(hands, counts=None):
    """`counts` has the (meter, reserve) that closed days were signed with."""
    fund = Outcome()
    for day in DAYS:
        moments = []
        for hand in (hand for hand in hands if hand.day == day):
            moments += [(second, BET, hand) for second in hand.bets]
            moments += [(hand.draws, CARD, hand), (hand.ends, None, hand)]
        for _, cents, hand in sorted(moments, key=lambda moment: moment[0]):
            if cents:
                set_aside = cents * RESERVE_PERCENT // 100
                fund.meter += cents - set_aside
                fund.reserve += set_aside
                fund.given[hand.table] += cents
            elif hand.winner:
                _win(fund, hand)
        if counts and day in counts:
            fund.over_short += sum(counts[day]) - fund.meter - fund.reserve
            fund.meter, fund.reserve = counts[day]
        fund.at_day_end[day] = fund.meter, fund.reserve
    return fund


def _win(fund, hand):
    pushed = fund.meter if hand.logged is None else hand.logged
    if pushed != fund.meter:
        fund.findings[hand.player] = fund.meter, pushed
    taken = min(pushed, fund.meter)
    if hand.winner == "dealer":
        fund.house_won[hand.table] += taken
    else:
        fund.paid[hand.table] += taken
        fund.got[hand.player] = pushed
    reseed = min(RESEED, fund.reserve)
    fund.meter += reseed - taken
    fund.reserve -= reseed
