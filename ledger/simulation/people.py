"""The floor's players and dealers."""

from dataclasses import dataclass
from random import Random

_REGULARS_A_TABLE = 20
_UNRATED_SHARE = 0.15
_BOLDNESS = (1, 1, 1, 1, 1, 2, 2, 3, 5)
_HANDS_A_VISIT = (8, 90)
_DEALER_STAYS_SECONDS = 30 * 60
_SUPERVISORS = 5
_SUPERVISOR_STAYS_SECONDS = 4 * 3600


def supervisor_at(moment: float) -> str:
    return f"S{int(moment // _SUPERVISOR_STAYS_SECONDS) % _SUPERVISORS + 1}"


@dataclass(slots=True)
class PlayerVisit:
    """One player's time at one table."""

    player: str
    boldness: int  # how many times the minimum they like to ante
    hands_left: int
    chips: int = 0
    tip: int = 0  # what they will leave for their last win


class People:
    def __init__(self, rng: Random, tables: int) -> None:
        self._rng = rng
        self._away = [f"P{number + 101}" for number in range(tables * _REGULARS_A_TABLE)]
        self._boldness = {player: rng.choice(_BOLDNESS) for player in self._away}
        # There are more dealers than tables, because some are on a break.
        self._dealers = [f"D{number + 1}" for number in range(tables + tables // 3 + 2)]
        self.crooked_dealer = rng.choice(self._dealers)
        self.accomplice = rng.choice(self._away)

    def dealer_at(self, table: int, moment: float) -> str:
        return self._dealers[(table + int(moment // _DEALER_STAYS_SECONDS)) % len(self._dealers)]

    def arrival(self, seated: list[PlayerVisit]) -> PlayerVisit:
        rng = self._rng
        if rng.random() >= _UNRATED_SHARE:
            # Those who left last are at the back, and may still be on their way to the cage.
            return self._visit_of(self._away[rng.randrange(len(self._away) // 2)])
        taken = {visit.player for visit in seated}
        names = (f"anon:{number + 1}" for number in range(len(seated) + 1))
        return PlayerVisit(
            next(name for name in names if name not in taken), 1, rng.randint(*_HANDS_A_VISIT)
        )

    def passer_by(self) -> str:
        """A regular who is not seated at a logged table."""
        return self._rng.choice(self._away)

    def accomplice_if_free(self) -> PlayerVisit | None:
        return self._visit_of(self.accomplice) if self.accomplice in self._away else None

    def leave(self, visit: PlayerVisit) -> None:
        if visit.player in self._boldness:
            self._away.append(visit.player)

    def _visit_of(self, regular: str) -> PlayerVisit:
        self._away.remove(regular)
        return PlayerVisit(regular, self._boldness[regular], self._rng.randint(*_HANDS_A_VISIT))
