"""What closing the days so far will do to later jackpot awards.

An award is booked on the jackpot's book balance, but what was really pushed is what was in the
circle. Until a miscounted day is closed and the award restated, the difference would show again
as a variance on the day of the award.
"""

from collections import Counter
from collections.abc import Iterator

from domain.accounts import places
from domain.ids import DEALER
from domain.jackpot import count_order, settle_claim
from projections.database import Database
from projections.models.days import first_open_day
from projections.models.jackpots import claim_and_awards, steps_between
from projections.models.totals import account_change, up_to

_ALL_STEPS = 2**62


def pending_changes(db: Database, table: str, since: str, day: str) -> Counter[tuple[str, str]]:
    """By account and day, what restating the awards from `since` to `day` would add."""
    changes: Counter[tuple[str, str]] = Counter()
    at, counts = places(table), _open_counts(db, table, since, day)
    for (counted_on, cents), until in zip(counts.items(), [*counts, day][1:], strict=True):
        drift = cents - account_change(db, at.jackpot, up_to(counted_on))
        for played_on, jackpot, tray in (
            _restated(db, table, counted_on, until, cents) if drift else ()
        ):
            changes[at.jackpot, played_on] += jackpot
            changes[at.tray, played_on] += tray
    return changes


def _open_counts(db: Database, table: str, since: str, day: str) -> dict[str, int]:
    """The counts of open days that awards from `since` to `day` start from."""
    counts = "FROM counts WHERE table_name = ? AND cell = 'jackpot'"
    last_before = db.value(f"SELECT MAX(day) {counts} AND day < ?", table, since)
    first = max(last_before or since, first_open_day(db))
    statement = f"SELECT day, cents {counts} AND day >= ? AND day < ? ORDER BY day"
    return dict(db.rows(statement, table, first, day))


def _restated(
    db: Database, table: str, after: str, until: str, balance: int
) -> Iterator[tuple[str, int, int]]:
    """Each award's day, with the changes to the jackpot and the tray, from a counted balance."""
    for step in steps_between(db, table, count_order(after), count_order(until), _ALL_STEPS):
        balance += step.cents
        if step.is_claimed:
            claim, booked = claim_and_awards(db, step.entry)
            settled = settle_claim(claim, balance + sum(it.taken for it in booked.values()))
            tray = sum(
                sign * (award.taken if party == DEALER else -award.covered)
                for sign, awards in ((1, settled.awards), (-1, booked))
                for party, award in awards.items()
            )
            yield step.order.partition(" ")[0], settled.left - balance, tray
            balance = settled.left
