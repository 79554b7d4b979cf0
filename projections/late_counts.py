"""Holding a count that came after its day had closed to that day's play, late entries included.

It changes no figure, so this is the only place where a short box shows. Its opener and jackpot
are left to the table's next count, which is checked against the books in any case.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from domain.accounts import net_by_account, places
from domain.booking import Booking, History
from domain.counts import cells_of, count_versions
from domain.flows import FLOWS
from domain.money import dollars
from projections.database import Database
from projections.reconciliation import Check, moved_on


def late_variances(db: Database, count: Sequence[Booking], history: History) -> Iterator[Check]:
    """The checks that the last of a count's bookings completes, where they are out."""
    heading, cells, new = count[-1].heading, count_versions(count)[-1], cells_of(count[-1])
    table, at = heading.table or "", places(heading.table or "")
    late = _late_play(db, table, heading.day, heading.posting_day, history)
    for name, account, needed in (
        ("tray", at.tray, ("opener", "closer")),
        ("drop", at.drop_box, ("drop",)),
        ("fees", at.fee_box, ("fees",)),
    ):
        if cells.keys() >= {*needed} and new.keys() & needed:
            start = cells["opener"] if name == "tray" else 0
            expected = start + moved_on(db, account, heading.day) + late[account]
            if expected != cells[needed[-1]]:
                yield Check(table, name, expected, cells[needed[-1]])


def described(check: Check, day: str) -> str:
    return (
        f"the {check.name} count of {check.table} for {day} is {dollars(check.counted or 0):,},"
        f" against {dollars(check.expected):,} in the books"
    )


def _late_play(
    db: Database, table: str, day: str, posted_by: str, history: History
) -> Counter[str]:
    entries = db.rows(
        "SELECT DISTINCT entry FROM entries JOIN bookings USING (entry) WHERE entries.day = ?"
        " AND (entries.table_name = ? OR entries.kind = 'adjustment') AND posting_day > ?",
        *(day, table, day),
    )
    transfers = (
        transfer
        for (entry,) in entries
        for booking in history(entry)
        if booking.is_late and booking.heading.posting_day <= posted_by
        for transfer in booking.transfers
        if not FLOWS[transfer.flow].is_from_closing
    )
    return Counter(net_by_account(transfers))
