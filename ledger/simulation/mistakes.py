"""Choosing which mistake a table's next hand will try to make."""

from collections import deque
from random import Random

from ledger.simulation.round import Round

_OF_ANY_GAME = ("player-count", "hand-gap")
_EXTRA_WRONG_PAYOUTS = 2  # the commonest mistake on a real floor


class Mistakes:
    """Kinds are drawn like cards, so all turn up. A kind waits for a hand that allows it."""

    def __init__(self, rng: Random, game: type[Round], rate: float) -> None:
        self._rng = rng
        self._rate = rate
        self._kinds = [*game.IN_PLAY, *game.IN_PAYING, *_OF_ANY_GAME]
        self._kinds += ["wrong-payout"] * _EXTRA_WRONG_PAYOUTS
        self._undrawn: list[str] = []
        self._waiting: deque[str] = deque()

    def next_kind(self) -> str | None:
        if self._rng.random() >= self._rate:
            return self._waiting.popleft() if self._waiting else None
        if not self._undrawn:
            self._undrawn = self._rng.sample(self._kinds, len(self._kinds))
        return self._undrawn.pop()

    def put_off(self, kind: str) -> None:
        if kind not in self._waiting:
            self._waiting.append(kind)
