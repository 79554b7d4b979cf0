"""Random poker hands with all-ins, dealt and paid as a careful dealer would. Amounts are cents."""

from collections import Counter
from itertools import combinations
from random import Random

RANKS = "23456789TJQKA"
DECK = [rank + suit for rank in RANKS for suit in "cdhs"]
CARDS = {"holdem": (2, 5), "omaha": (4, 5), "stud": (7, 0)}  # a player's own, and the board's
SHAPES = [(1, 1, 1, 1, 1), (2, 1, 1, 1), (2, 2, 1), (3, 1, 1), "straight", "flush", (3, 2), (4, 1)]
CHIP = 100


def worth(five):
    """A sort key: the higher hand wins."""
    counts = Counter(RANKS.index(card[0]) for card in five)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if ranks == [12, 3, 2, 1, 0]:
        ranks = [3, 2, 1, 0, -1]
    is_straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    is_flush = len({card[1] for card in five}) == 1
    if is_straight and is_flush:
        return len(SHAPES), ranks
    shape = tuple(counts[rank % 13] for rank in ranks)
    return SHAPES.index("flush" if is_flush else "straight" if is_straight else shape), ranks


def best(variant, own, board):
    fives = combinations(own + board, 5)
    return max(worth(f) for f in fives if variant != "omaha" or len(set(f) & set(own)) == 2)


class Dealt:
    def __init__(self, seed):
        rng = self.rng = Random(seed)
        self.variant = rng.choice(list(CARDS))
        self.players = [f"P{seat}" for seat in range(rng.randint(2, 6))]
        # A short deck gives ties often enough to test them.
        deck = rng.sample(DECK, 52) if self.variant == "stud" else rng.sample(DECK[20:], 32)
        own, shared = CARDS[self.variant]
        self.board = [deck.pop() for _ in range(shared)]
        self.held = {player: [deck.pop() for _ in range(own)] for player in self.players}
        self.live = {player: rng.choice([4, 9, 20, 20, 55]) * CHIP for player in self.players}
        self.folded = [
            player
            for player in self.players[2:]
            if self.live[player] < max(self.live.values()) and rng.random() < 0.4
        ]
        self.stayers = [player for player in self.players if player not in self.folded]
        self.antes = {self.players[1]: 2 * CHIP} if rng.random() < 0.3 else {}
        self.dead = {self.players[-1]: CHIP} if len(self.players) > 2 and seed % 3 == 0 else {}
        self.rake = rng.choice([0, 1, 3]) * CHIP
        self.paid = self._pay()

    def pots(self):
        """Slices the stacks from the bottom, a chip at a time. An unmatched chip goes back."""
        pots, back = Counter(), Counter()
        pots[tuple(self.stayers)] = sum(self.antes.values()) + sum(self.dead.values())
        for height in range(CHIP, max(self.live.values()) + 1, CHIP):
            reaching = [player for player in self.players if self.live[player] >= height]
            if len(reaching) == 1:
                back[reaching[0]] += CHIP
            else:
                pots[tuple(p for p in reaching if p in self.stayers)] += CHIP * len(reaching)
        return pots, back

    def _pay(self):
        pots, paid = self.pots()
        for _ in range(self.rake // CHIP):
            pots[self.rng.choice([players for players in pots if pots[players]])] -= CHIP
        hands = {player: best(self.variant, self.held[player], self.board) for player in self.held}
        won = Counter()
        for players, cents in pots.items():
            top = max(hands[player] for player in players)
            won[tuple(player for player in players if hands[player] == top)] += cents
        for winners, cents in won.items():
            each, odd = divmod(cents // CHIP, len(winners))
            for winner in winners:
                paid[winner] += each * CHIP
            for _ in range(odd):
                paid[self.rng.choice(winners)] += CHIP
        self.winners = {player for winners in won for player in winners}
        return paid

    def script(self, paid=None, *, with_cards=True):
        blinds = dict(zip(self.players, (CHIP, 2 * CHIP), strict=False))
        bets = {player: cents - blinds.get(player, 0) for player, cents in self.live.items()}
        money = [("ante", self.antes), ("blind", blinds), ("blind", self.dead), ("bet", bets)]
        money += [("rake", {"-": self.rake}), ("payout", paid or self.paid)]
        steps = [f"fold {player}" for player in self.folded]
        for action, amounts in money:
            steps += [
                f"{action} {who} {cents / 100:.2f}" for who, cents in amounts.items() if cents
            ]
        for who, cards in (*self.held.items(), ("-", self.board)) if with_cards else ():
            steps += [f"deal {who} [{' '.join(cards)}]"] if cards else []
        return "; ".join([*steps, "end"])
