"""What closing the days so far will do to later jackpot awards.

An award is booked on the jackpot's book balance, but what was really pushed is what was in the
circle. Until a miscounted day is closed and the award restated, the difference would show again
as a variance on the day of the award.
"""

from domain.accounting.accounts import places
from domain.house.shifts import Shift
from domain.ids import DEALER
from domain.jackpot import settle_claim
from projections.facts.day_book import DayBook
from projections.models.days import COUNTS, first_open_day
from projections.models.jackpots import change_between, claim_and_awards

_CLAIMS = """
    SELECT play_order, step.entry FROM jackpot_steps AS step
    WHERE table_name = ? AND play_order > ? AND play_order <= ?
    AND EXISTS (SELECT 1 FROM jackpot_claims AS claim WHERE claim.entry = step.entry)
    ORDER BY play_order
"""


class PendingAwards:
    def __init__(self) -> None:
        self.changes: list[tuple[str, str, int]] = []  # account, play order and cents

    def between(self, account: str, after: str, before: str) -> int:
        return sum(
            cents for to, order, cents in self.changes if to == account and after < order < before
        )

    def during(self, account: str, shift: Shift) -> int:
        return self.between(account, shift.start_order, shift.end_order) if self.changes else 0

    def find(self, book: DayBook, table: str, since: str) -> "PendingAwards":
        """Those of the awards from a place in play order to the end of the book's day."""
        db, end = book.books.db, book.whole.end_order
        if not db.value(f"{_CLAIMS} LIMIT 1", table, since, end):
            return self
        counts = self._open_counts(book, table, since)
        for (shift, cents), until in zip(
            counts, [*(shift.end_order for shift, _ in counts), end][1:], strict=True
        ):
            self._restate(book, table, shift.end_order, until, cents)
        return self

    @staticmethod
    def _open_counts(book: DayBook, table: str, since: str) -> list[tuple[Shift, int]]:
        """The counts of open days that those awards start from, in order."""
        db, of_jackpot = book.books.db, "table_name = ? AND cell = 'jackpot'"
        latest = f"SELECT day FROM counts WHERE {of_jackpot} AND day < ? ORDER BY day DESC LIMIT 1"
        first = max(
            db.value(latest, table, since[:10]) or since[:10], min(first_open_day(db), book.day)
        )
        rows = COUNTS.select(db, f"{of_jackpot} AND day BETWEEN ? AND ?", table, first, book.day)
        counts = ((book.books.house.shift(row.day, row.shift or None), row.cents) for row in rows)
        return sorted(counts, key=lambda count: count[0].end_order)

    def _restate(self, book: DayBook, table: str, after: str, until: str, balance: int) -> None:
        db, at = book.books.db, places(table)
        for order, entry in db.rows(_CLAIMS, table, after, until):
            balance += change_between(db, table, after, order)
            claim, booked = claim_and_awards(db, entry)
            settled = settle_claim(claim, balance + sum(award.taken for award in booked.values()))
            to_tray = sum(
                sign * (award.taken if party == DEALER else -award.covered)
                for sign, awards in ((1, settled.awards), (-1, booked))
                for party, award in awards.items()
            )
            if settled.left != balance or to_tray:
                self.changes += [
                    (at.jackpot, order, settled.left - balance),
                    (at.tray, order, to_tray),
                ]
            after, balance = order, settled.left
