"""One player's part in a hand, in the terms that every game shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from domain.entries.entries import Row
from domain.findings import Finding, wrong_amount
from domain.money import dollars

_PAYOUTS = ("payout", "jackpot-payout")


@dataclass(slots=True)
class Seat:
    player: str
    rows: list[Row] = field(default_factory=list)
    money: dict[str, int] = field(default_factory=dict)  # by action; repeated rows add up
    folded: bool = False

    def total(self, action: str) -> int:
        return self.money.get(action, 0)

    def check(self, kind: str, action: str, expected: int) -> list[Finding]:
        """A finding, unless this action's money is as expected."""
        actual = self.money.get(action, 0)
        if actual == expected:
            return []
        return [
            wrong_amount(kind, self.player, f"the {action.replace('-', ' ')}", expected, actual)
        ]


class Order:
    """Follows each player through a game's numbered steps, and keeps their first misstep."""

    def __init__(self, steps: Sequence[str]) -> None:
        self._steps = steps
        self._reached: dict[str, int] = {}
        self._folded: set[str] = set()
        self._missteps: dict[str, Finding] = {}

    @property
    def findings(self) -> list[Finding]:
        return list(self._missteps.values())

    def take(self, player: str, action: str, step: int | None) -> None:
        """`step` is None for an action that may come at any point."""
        if player in self._folded and action not in _PAYOUTS:
            self._note(player, "nothing after folding", f"{action} after folding")
        elif action == "fold":
            self._folded.add(player)
        if step is None:
            return
        reached = self._reached.get(player, 0)
        if step >= reached:
            self._reached[player] = step
        else:
            self._misplace(player, step, reached)

    def pass_table_step(self, players: Sequence[str], step: int) -> None:
        """A step that the whole table takes at once. Nobody may be past it, unless being paid."""
        for player in players:
            reached = self._reached.get(player, 0)
            if reached <= step:
                self._reached[player] = step
            elif reached < len(self._steps) - 1:
                self._misplace(player, step, reached)

    def _misplace(self, player: str, step: int, reached: int) -> None:
        early, late = self._steps[step], self._steps[reached]
        self._note(player, f"{early} before {late}", f"{early} after {late}")

    def _note(self, player: str, expected: str, actual: str) -> None:
        finding = Finding("out-of-order", player, expected, actual, f"the log shows {actual}")
        self._missteps.setdefault(player, finding)


def still_in(rows: Sequence[Row], seats: Mapping[str, Seat]) -> list[str]:
    """Who may win a pot. If the log has everyone folding, the last to fold had already won."""
    if staying := [player for player, seat in seats.items() if not seat.folded]:
        return staying
    return list(dict.fromkeys(row.player for row in rows if row.action == "fold"))[-1:]


def split_pot(pot: int, winners: int, chip: int) -> list[int]:
    """Shares in seat order, in whole chips. Early seats get spare chips, the first any change."""
    chips, small_change = divmod(pot, chip)
    each, spare = divmod(chips, winners)
    shares = [(each + (seat < spare)) * chip for seat in range(winners)]
    shares[0] += small_change
    return shares


def too_much(kind: str, player: str | None, what: str, most: int, actual: int) -> Finding:
    detail = f"{what} should be at most {dollars(most)} and was {dollars(actual)}"
    return Finding(kind, player, most, actual, detail)


def impossible_cards(faults: Sequence[str]) -> list[Finding]:
    """One finding a hand, however many things are wrong with its cards."""
    if not faults:
        return []
    actual = "; ".join(faults)
    detail = f"the cards cannot be right: {actual}"
    return [Finding("impossible-cards", None, "cards that one deck can deal", actual, detail)]
