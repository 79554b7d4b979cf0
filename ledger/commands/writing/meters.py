"""Finding what one jackpot fund held at any place in play order, during a write.

Hands that arrive in order are always at the end, and cost no query. When one table's file arrives
after the others', the rest of that day's steps are read once, and added up in memory.
"""

from bisect import bisect_left, bisect_right

from domain.play_order import AFTER_ALL_PLAY, count_order, day_of
from domain.rules.jackpots.fund_steps import FundStep
from domain.rules.jackpots.paying import Balance
from ledger.commands.writing.journal import Journal
from projections.models.jackpots import balance_now, change_between, last_step, steps_between

_MOST_STEPS_KEPT = 50_000


class Meter:
    def __init__(self, journal: Journal, fund: str) -> None:
        journal.bring_totals_up()
        self._journal = journal
        self._fund = fund
        # Memory holds every step after one place in play order, up to and including another.
        self._after, self._until = last_step(journal.db, fund), AFTER_ALL_PLAY
        self._orders: list[str] = []
        self._meters: list[int] = []
        self._reserves: list[int] = []
        self._passed = 0  # how many of the steps in memory are in the balance
        self._balance = balance_now(journal.db, fund)

    def at(self, order: str) -> Balance:
        """What the fund holds with every step up to and including this place."""
        if order < self._after and day_of(order) == day_of(self._after):
            self._read_steps(order, self._after)
        elif not self._after <= order <= self._until:
            self._jump_to(order)
        self._pass(bisect_right(self._orders, order))
        if self._passed > _MOST_STEPS_KEPT:
            self._forget_days_before(day_of(order))
        return self._balance

    def add(self, step: FundStep) -> None:
        """Take in a step that has just been booked."""
        if step.order > self._until:
            return
        if step.order > self._after:
            place = bisect_right(self._orders, step.order)
            self._orders.insert(place, step.order)
            self._meters.insert(place, step.meter)
            self._reserves.insert(place, step.reserve)
            if place > self._passed:
                return
            self._passed += 1
        self._balance = self._balance.plus(Balance(step.meter, step.reserve))

    def _pass(self, count: int) -> None:
        if count != self._passed:
            between = slice(*sorted((self._passed, count)))
            change = Balance(sum(self._meters[between]), sum(self._reserves[between]))
            move = self._balance.plus if count > self._passed else self._balance.less
            self._balance, self._passed = move(change), count

    def _jump_to(self, order: str) -> None:
        self._journal.flush()
        db, fund = self._journal.db, self._fund
        if order < self._after:
            self._pass(0)
            self._balance = self._balance.less(change_between(db, fund, order, self._after))
        else:
            self._pass(len(self._orders))
            self._balance = self._balance.plus(change_between(db, fund, self._until, order))
        self._orders, self._meters, self._reserves = [], [], []
        day_ends = count_order(day_of(order))
        self._until = day_ends if last_step(db, fund) > day_ends else AFTER_ALL_PLAY
        self._read_steps(order, day_ends)
        self._passed = 0

    def _read_steps(self, after: str, until: str) -> None:
        """Put stored steps in front of those in memory."""
        self._journal.flush()
        if rows := steps_between(self._journal.db, self._fund, after, until):
            self._orders[:0], self._meters[:0], self._reserves[:0] = zip(*rows, strict=True)
        self._after = after
        self._passed += len(rows)

    def _forget_days_before(self, day: str) -> None:
        if count := bisect_left(self._orders, day):
            self._after = self._orders[count - 1]
            del self._orders[:count], self._meters[:count], self._reserves[:count]
            self._passed -= count
