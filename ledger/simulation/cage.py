"""The cage through the day: its own business, the floor's slips, and its count."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from domain.accounting.accounts import CAGE
from domain.accounting.holdings import HOLDINGS
from domain.calendar import Calendar
from domain.house.shifts import Shift
from domain.problems import refusal
from domain.rules.counts import Check
from ledger.simulation.chips import round_up
from ledger.simulation.plan import CageOpening
from ledger.simulation.play_log import PlayLog

CREDIT_PLAYERS = ("V1", "V2", "V3")
_SUMS = (200_00, 500_00, 1_000_00, 2_500_00)
_VARIANCES = (-100_00, -20_00, -5_00, 5_00, 20_00)
_BUNDLE = 1_000_00
_TOKES = "tokes"
# What the floor's slips do to the cage, for each dollar.
_FLOOR_SLIPS = {
    "fill": {"chips": -1},
    "credit": {"chips": 1},
    "cash-out": {"chips": 1, "cash": -1},
    "marker": {"markers": 1},
    "tip": {_TOKES: 1},
}


class SimulatedCage:
    def __init__(self, opening: CageOpening, calendar: Calendar, rng: Random, log: PlayLog) -> None:
        self._held = Counter({name: opening.held[account] for name, account in HOLDINGS.items()})
        self._float = self._held["cash"]
        self._first_day = opening.day
        self._opens = calendar.start_of(opening.day).timestamp()
        self._calendar = calendar
        self._rng = rng
        self._log = log
        self._owed: Counter[str] = Counter()
        self._coming: list[tuple[float, str, int]] = []  # what is yet to reach a holding, and when
        log.watch = self._see

    def is_open_on(self, day: str) -> bool:
        return day >= self._first_day

    def _see(self, moment: float, action: str, player: str, cents: int) -> None:
        if action == "marker":
            self._owed[player] += cents
        for name, sign in _FLOOR_SLIPS.get(action, {}).items() if moment >= self._opens else ():
            self._coming.append((moment, name, sign * cents))

    def take_boxes(self, day: str, checks: list[Check]) -> None:
        """They reach the cage as the day ends."""
        moment = self._calendar.end_of(day).timestamp() - 1
        for check in checks:
            if holding := {"drop": "cash", "fees": "chips"}.get(check.name):
                self._coming.append((moment, holding, check.counted or 0))

    def open_window(self, day: str) -> None:
        """The morning's banking, and then a visit by each of the players who have credit."""
        held, rng = self._held, self._rng
        start, end = (
            self._calendar.start_of(day).timestamp(),
            self._calendar.end_of(day).timestamp(),
        )
        self._slip(start, "tips-paid", held[_TOKES], {_TOKES: -1, "chips": 1, "cash": -1})
        self._reach(start + 1)
        self._slip(start, "bank-deposit", held["checks"], {"checks": -1}, tender="check")
        spare = (held["cash"] - self._float) // _BUNDLE * _BUNDLE
        self._slip(start, "bank-deposit", spare, {"cash": -1})
        for player in CREDIT_PLAYERS:
            comes, goes = sorted(rng.uniform(start + 1, end - 2) for _ in range(2))
            cents, paid_in = rng.choice(_SUMS), rng.choice(("cash", "checks"))
            tender = paid_in.removesuffix("s")
            if self._owed[player] and rng.random() < 0.5:
                paid = min(cents, self._owed[player])
                self._owed[player] -= paid
                self._slip(
                    comes, "marker-payment", paid, {"markers": -1, paid_in: 1}, player, tender
                )
                continue
            if rng.random() < 0.5:
                self._owed[player] += cents
                self._slip(comes, "marker", cents, {"markers": 1, "chips": -1}, player)
            else:
                self._slip(comes, "buy-in", cents, {paid_in: 1, "chips": -1}, player, tender)
            self._slip(goes, "cash-out", cents, {"chips": 1}, player, rng.choice(("check", "wire")))

    def count(self, shift: Shift, variance_rate: float) -> list[Check]:
        """End a shift or day. What goes missing stays missing, so a variance shows once."""
        held, rng, end = self._held, self._rng, shift.ends.timestamp()
        self._reach(end)
        self._slip(
            end - 1,
            "bank-withdrawal",
            round_up(self._float // 2 - held["cash"], _BUNDLE),
            {"cash": 1},
        )
        self._reach(end)
        if held["chips"] < 0:
            raise refusal(
                "the cage has too few chips for this much play",
                "Simulate fewer hands, or use a ledger with more opening_chips.",
            )
        expected = {name: held[name] for name in HOLDINGS}
        if rng.random() < variance_rate:
            name, cents = rng.choice(("cash", "chips")), rng.choice(_VARIANCES)
            held[name] += cents if held[name] + cents >= 0 else -cents
        return [
            Check(CAGE, name, cents, held[name], shift.name) for name, cents in expected.items()
        ]

    def _reach(self, moment: float) -> None:
        for _, name, cents in (change for change in self._coming if change[0] < moment):
            self._held[name] += cents
        self._coming = [change for change in self._coming if change[0] >= moment]

    def _slip(
        self,
        moment: float,
        action: str,
        cents: int,
        signs: Mapping[str, int],
        player: str = "",
        tender: str = "",
    ) -> None:
        if cents > 0:
            self._log.window_slip(moment, action, player, cents, tender)
            self._coming += [(moment, name, sign * cents) for name, sign in signs.items()]
