"""The house's bank, which clears the cages' slips a little later and prints a statement."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from domain.calendar import add_days
from ledger.simulation.plan import BankOpening

STATEMENT_COLUMNS = ("date", "description", "ref", "amount", "balance")
_DESCRIPTIONS = {"bank-deposit": "DEPOSIT", "bank-withdrawal": "CHANGE ORDER"}
_MOST_DAYS_TO_CLEAR = {"CHECK": 5, "DEPOSIT": 2}


class _Line(NamedTuple):
    date: str
    description: str
    ref: str | None
    amount: int


class SimulatedBank:
    def __init__(self, opening: BankOpening, rng: Random) -> None:
        self._opening, self._rng = opening, rng
        self._lines = [
            _Line(max(slip.day, opening.day), _description(slip.action, ""), slip.ref, slip.cents)
            for slip in opening.on_their_way
        ]

    def take(self, day: str, cents: int, ref: str, action: str, tender: str) -> None:
        description = _description(action, tender)
        days = self._rng.randint(0, _MOST_DAYS_TO_CLEAR.get(description, 0))
        self._lines.append(_Line(add_days(day, days), description, ref, cents))

    def statement(self, last_day: str) -> Iterator[dict[str, str | int | None]]:
        """What clears after the last day is left for the next statement."""
        balance = self._opening.balance
        yield {"date": self._opening.day, "description": "Opening balance", "balance": balance}
        for line in sorted(self._lines, key=lambda line: line.date):
            if line.date <= last_day:
                balance += line.amount
                yield {**line._asdict(), "balance": balance}
        yield {"date": last_day, "description": "Closing balance", "balance": balance}


def _description(action: str, tender: str) -> str:
    return _DESCRIPTIONS.get(action) or (tender or action).upper()
