"""One hand as it is dealt, in the terms that every simulated game shares.

Nothing here asks the booking rules. A round works out its own payouts and findings, so that
importing its log tests them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, NamedTuple

from domain.settings import Settings

STYLES = ("full", "cards", "money")
_PAYOUTS = ("payout", "jackpot-payout")


@dataclass(slots=True)
class Step:
    action: str
    player: str = ""
    cents: int | None = None
    cards: str = ""


class Planted(NamedTuple):
    """A mistake, as the finding that it must raise."""

    kind: str
    player: str | None
    expected: int | str  # cents, or text
    actual: int | str


# Makes a mistake in a round, and describes it. Gives None if the round has no room for one.
Mistake = Callable[[Any], Planted | None]


class Round(ABC):
    """A game supplies `deal`, `settle` and its mistakes."""

    DECK: ClassVar[Sequence[str]]
    USUAL_PLAYERS: ClassVar[range]
    MOST_PLAYERS: ClassVar[int]
    IN_PLAY: ClassVar[Mapping[str, Mistake]]  # by kind; made before the hand is settled
    IN_PAYING: ClassVar[Mapping[str, Mistake]]  # made after
    WINS_WHOLE_JACKPOT: ClassVar[bool] = True

    def __init__(
        self, rng: Random, rules: Settings, style: str, antes: Mapping[str, int], jackpot: int
    ) -> None:
        self.rng = rng
        self.rules = rules
        self.shows_cards = style != "money"
        self.shows_payouts = style != "cards"
        self.antes = antes  # by player, in seat order
        self.jackpot = jackpot  # before this hand
        self.reserved: Callable[[int], int] = lambda _: 0  # a contribution's part for a reserve
        self.steps: list[Step] = []
        self.folded: list[str] = []
        self._deck = list(self.DECK)

    @staticmethod
    def ante_for(rules: Settings, boldness: int) -> int:
        """The ante of a player who would like to stake this many times the minimum."""
        return int(rules["ante"])

    @abstractmethod
    def deal(self) -> None:
        """Add the steps up to the showdown."""

    @abstractmethod
    def settle(self) -> None:
        """Add the payouts that the steps, as they now stand, have earned."""

    def play(self, mistake: str | None) -> Planted | None:
        planted = None
        self.deal()
        if mistake and mistake in self.IN_PLAY:
            planted = self.IN_PLAY[mistake](self)
        self.settle()
        if mistake and mistake in self.IN_PAYING and self.shows_payouts:
            planted = self.IN_PAYING[mistake](self)
        return planted

    def misdeal(self) -> None:
        self.deal()
        first_choice = next(
            n for n, step in enumerate(self.steps) if step.action in ("bet", "fold")
        )
        del self.steps[first_choice:]

    def logged_steps(self, *, is_meter_known: bool) -> list[Step]:
        """The steps that a table of this style records."""
        if not self.shows_payouts:
            worked_out = _PAYOUTS if is_meter_known else ("payout",)
            return [step for step in self.steps if step.action not in worked_out]
        if self.shows_cards:
            return self.steps
        return [
            Step(step.action, step.player, step.cents)
            for step in self.steps
            if step.cents is not None or not step.cards
        ]

    def draw(self, count: int) -> list[str]:
        # Taking any card at random is a shuffle that stops as soon as the hand has enough.
        deck, random = self._deck, self.rng.random
        return [deck.pop(int(random() * len(deck))) for _ in range(count)]

    def fold(self, player: str) -> None:
        self.steps.append(Step("fold", player))
        self.folded.append(player)

    def steps_of(self, action: str, player: str | None = None) -> list[Step]:
        return [
            step for step in self.steps if step.action == action and player in (None, step.player)
        ]

    def any_step(self, action: str) -> Step | None:
        """One of the steps of this kind that move money, at random."""
        steps = [step for step in self.steps_of(action) if step.cents]
        return self.rng.choice(steps) if steps else None

    def total(self, *actions: str) -> int:
        return sum([step.cents or 0 for step in self.steps if step.action in actions])

    def overpay(self, player: str) -> Planted:
        """Push a player one ante more than they are due."""
        if not self.steps_of("payout", player):
            self.steps.append(Step("payout", player, 0))
        [payout] = self.steps_of("payout", player)
        return restake("wrong-payout", payout, (payout.cents or 0) + self.antes[player])

    def mispay(self) -> Planted | None:
        """Pay a winner an ante too much or, less often, too little."""
        payout = self.any_step("payout")
        if payout is None:
            return None
        due, ante = payout.cents or 0, self.antes[payout.player]
        paid = due + ante if self.rng.random() < 0.7 else max(due - ante, 0)
        return restake("wrong-payout", payout, paid)

    def miscollect(self, kind: str, action: str) -> Planted | None:
        """Forget a fixed charge, or take it twice."""
        step = self.any_step(action)
        if step is None:
            return None
        if self.rng.random() < 0.5:
            return restake(kind, step, 2 * (step.cents or 0))
        self.steps.remove(step)
        return Planted(kind, step.player, step.cents or 0, 0)

    def collect_late(self, action: str, early: str, late: str) -> Planted | None:
        """Take a charge only after the player's first bet. The finding names both steps."""
        step = self.any_step(action)
        if step is None or not (bets := self.steps_of("bet", step.player)):
            return None
        self.steps.remove(step)
        self.steps.insert(self.steps.index(bets[0]) + 1, step)
        return Planted(
            "out-of-order", step.player, f"{early} before {late}", f"{early} after {late}"
        )


def restake(kind: str, step: Step, cents: int) -> Planted:
    """Make a step's amount wrong."""
    planted = Planted(kind, step.player, step.cents or 0, cents)
    step.cents = cents
    return planted


def impossible(fault: str) -> Planted:
    return Planted("impossible-cards", None, "cards that one deck can deal", fault)
