"""Queries for `trace`: the bookings that may be behind an account's change."""

from collections.abc import Sequence

from domain.booking import Booking
from domain.calendar import Period
from projections.models.register import BOOKINGS, POSTINGS
from projections.models.totals import ACCOUNT_TOTALS
from projections.store.database import Database, Record, marks


def flows_posted(db: Database, period: Period) -> list[tuple[str, str]]:
    """Each (account, flow) that was posted to in a period."""
    statement = "SELECT DISTINCT account, flow FROM account_totals WHERE grain = 'day'"
    days = period.first, period.last
    return db.over(ACCOUNT_TOTALS).rows(f"{statement} AND span BETWEEN ? AND ?", *days)


def bookings_that_may_move(
    db: Database, period: Period, accounts: Sequence[str] | None
) -> list[Record]:
    """(position, size) of each booking that may have moved these accounts, or any account."""
    days = period.first, period.last
    statement = "SELECT position, size FROM bookings WHERE posting_day BETWEEN ? AND ?"
    if accounts is None:
        return sorted(db.over(BOOKINGS).rows(statement, *days))
    # A booking whose transfers cancel out has no posting. Only a hand booked on time is sure to
    # have one.
    unusual = f"{statement} AND (kind <> 'hand' OR act <> 'booked' OR day <> posting_day)"
    posted = (
        "SELECT position, size FROM bookings WHERE position IN (SELECT position FROM postings"
        f" WHERE account IN ({marks(accounts)}) AND posting_day BETWEEN ? AND ?)"
    )
    found = db.over(BOOKINGS, POSTINGS).rows(posted, *accounts, *days)
    return sorted({*found, *db.over(BOOKINGS).rows(unusual, *days)})


def late_entry_before(db: Database, takings: Booking) -> str | None:
    """The late entry that made a closed day's takings be posted again."""
    statement = """
        SELECT entry FROM bookings WHERE posting_day = ? AND position < ? AND day = ?
        AND table_name = ? AND kind <> 'takings' ORDER BY position DESC LIMIT 1
    """
    heading = takings.heading
    values = heading.posting_day, takings.position, heading.day, heading.table
    entry: str | None = db.over(BOOKINGS).value(statement, *values)
    return entry
