"""The cages' own business: the morning's banking, and the patrons who come to a window."""

from collections.abc import Mapping
from datetime import date
from random import Random

from domain.calendar import Calendar
from ledger.simulation.cage import BUNDLE, TOKES, SimulatedCages

CREDIT_PLAYERS = ("V1", "V2", "V3")
_GUESTS = [f"G{number}" for number in range(101, 161)]
_SUMS = (200_00, 500_00, 1_000_00, 2_500_00)
_CHECKS_CASHED = (100_00, 200_00, 300_00, 500_00)
_PROMOTIONS = {"Birthday": 25_00, "Drawing": 100_00, "HighHand": 200_00}
_EXPENSES = ("Food", "Repairs", "Supplies")
_TOURNAMENT_WEEKDAY = 5  # Saturday
_ENTRY, _FEE, _PRIZE_PERCENTS = 50_00, 10_00, (50, 30, 20)
_HELD_AS = {"cash": "cash", "check": "checks"}


class Cashiers:
    def __init__(self, cages: SimulatedCages, calendar: Calendar, rng: Random) -> None:
        self._cages, self._calendar, self._rng = cages, calendar, rng

    def work(self, day: str) -> None:
        """Write a whole day's slips."""
        self._start = self._calendar.start_of(day).timestamp()
        self._end = self._calendar.end_of(day).timestamp()
        self._do_the_banking()
        for player in CREDIT_PLAYERS:
            self._serve_credit_player(player)
        self._hold_front_money()
        self._do_small_business()
        if date.fromisoformat(day).weekday() == _TOURNAMENT_WEEKDAY:
            self._run_tournament(f"Weekly{day.replace('-', '')}")

    def _do_the_banking(self) -> None:
        cages, start = self._cages, self._start
        tokes = cages.held[cages.main][TOKES]
        cages.slip(start, cages.main, "tips-paid", tokes, {TOKES: -1, "chips": 1, "cash": -1})
        cages.reach(start + 1)
        for cage in cages.open:
            held = cages.held[cage]
            spare = (held["cash"] - cages.floats[cage]["cash"]) // BUNDLE * BUNDLE
            for tender, cents in (("check", held["checks"]), ("cash", spare)):
                gains = {_HELD_AS[tender]: -1, "bank": 1}
                cages.slip(start, cage, "bank-deposit", cents, gains, tender=tender)

    def _serve_credit_player(self, player: str) -> None:
        """The player pays on a marker; or gets chips, and later cashes them through the bank."""
        rng, owed = self._rng, self._cages.owed
        comes, goes = self._moments(2)
        cents, tender = rng.choice(_SUMS), rng.choice(list(_HELD_AS))
        if owed[player] and rng.random() < 0.5:
            cents = min(cents, owed[player])
            owed[player] -= cents
            gains = {"markers": -1, _HELD_AS[tender]: 1}
            self._at_window(comes, "marker-payment", cents, gains, player=player, tender=tender)
            return
        if rng.random() < 0.5 and self._cages.may_lend_to(player):
            owed[player] += cents
            self._at_window(comes, "marker", cents, {"markers": 1, "chips": -1}, player=player)
        else:
            gains = {_HELD_AS[tender]: 1, "chips": -1}
            self._at_window(comes, "buy-in", cents, gains, player=player, tender=tender)
        tender, gains = rng.choice(("check", "wire")), {"chips": 1, "bank": -1}
        self._at_window(goes, "cash-out", cents, gains, player=player, tender=tender)

    def _hold_front_money(self) -> None:
        """A guest leaves a check, and takes some or all of it back in cash."""
        guest, cents = self._rng.choice(_GUESTS), self._rng.choice(_SUMS[:-1])
        comes, goes = self._moments(2)
        self._at_window(comes, "front-money", cents, {"checks": 1}, player=guest, tender="check")
        taken = self._rng.choice((cents, cents, cents // 2))
        self._at_window(goes, "front-money-out", taken, {"cash": -1}, player=guest)

    def _do_small_business(self) -> None:
        rng, (first, second, third) = self._rng, self._moments(3)
        guest, winner = rng.sample(_GUESTS, 2)
        cents, gains = rng.choice(_CHECKS_CASHED), {"checks": 1, "cash": -1}
        self._at_window(first, "check-cashed", cents, gains, player=guest)
        kind, cents = rng.choice(list(_PROMOTIONS.items()))
        self._at_window(second, "promotion", cents, {"cash": -1}, player=winner, account=kind)
        tender, purse = rng.choice((("cash", "cash"), ("check", "bank")))
        cents, kind = rng.randint(10_00, 300_00), rng.choice(_EXPENSES)
        self._at_window(third, "paid-out", cents, {purse: -1}, tender=tender, account=kind)

    def _run_tournament(self, name: str) -> None:
        entrants = self._rng.sample(_GUESTS, self._rng.randint(8, 16))
        begins, ends = self._moments(2)
        for player in entrants:
            for action, cents in (("tournament-entry", _ENTRY), ("tournament-fee", _FEE)):
                self._at_window(begins, action, cents, {"cash": 1}, player=player, tournament=name)
        for player, percent in zip(entrants, _PRIZE_PERCENTS, strict=False):
            prize = len(entrants) * _ENTRY * percent // 100
            cells = {"player": player, "tournament": name}
            self._at_window(ends + 1, "tournament-prize", prize, {"cash": -1}, **cells)

    def _moments(self, count: int) -> list[float]:
        return sorted(self._rng.uniform(self._start + 1, self._end - 3) for _ in range(count))

    def _at_window(
        self, moment: float, action: str, cents: int, gains: Mapping[str, int], **cells: str
    ) -> None:
        window = self._rng.choice(self._cages.windows)
        self._cages.slip(moment, window, action, cents, gains, **cells)
