"""Who dealt which hands, to whom, and with which mistakes."""

from collections.abc import Iterator

from domain.accounting.accounts import PLAYER
from domain.calendar import Period
from projections.models.findings import FINDINGS
from projections.models.register import BOOKINGS, ENTRIES, POSTINGS
from projections.models.totals import PLAYER_TOTALS, PLAYERS, totals_in
from projections.store.database import Database, Record


def has_dealt(db: Database, dealer: str) -> bool:
    return (
        db.over(ENTRIES).value("SELECT 1 FROM entries WHERE dealer = ? LIMIT 1", dealer) is not None
    )


def dealer_names(db: Database) -> list[str]:
    rows = db.over(ENTRIES).rows("SELECT DISTINCT dealer FROM entries WHERE dealer IS NOT NULL")
    return [name for (name,) in rows]


def hands_dealt(db: Database, period: Period) -> list[Record]:
    """(dealer, live or void, hands), in the order of each dealer's first hand."""
    return db.over(ENTRIES).rows(
        "SELECT dealer, status, COUNT(*) FROM entries WHERE day BETWEEN ? AND ?"
        " AND kind = 'hand' AND status <> 'reversed' GROUP BY 1, 2 ORDER BY MIN(position)",
        *(period.first, period.last),
    )


def hands_at(db: Database, table: str, day: str) -> list[Record]:
    """(dealer, when it began) of each hand that stands."""
    return db.over(ENTRIES).rows(
        "SELECT dealer, played_at FROM entries"
        " WHERE table_name = ? AND kind = 'hand' AND day = ? AND status <> 'reversed'",
        *(table, day),
    )


def standing_findings(db: Database, period: Period) -> Iterator[Record]:
    """(dealer, entry, table, kind, player, actual less expected cents), open or resolved."""
    return db.over(FINDINGS, ENTRIES).stream(
        "SELECT dealer, findings.entry, findings.table_name, findings.kind, findings.player,"
        " actual_cents - expected_cents"
        " FROM findings JOIN entries ON entries.entry = findings.entry"
        " WHERE findings.day BETWEEN ? AND ? AND findings.status <> 'withdrawn'",
        *(period.first, period.last),
    )


def seats_taken(db: Database, period: Period) -> Iterator[Record]:
    """(dealer, table, the player's account, players in the hand, how many such hands)."""
    days = (period.first, period.last)
    last_posted = db.over(ENTRIES, BOOKINGS).value(
        "SELECT MAX(posting_day) FROM entries JOIN bookings ON bookings.position = entries.position"
        " WHERE entries.day BETWEEN ? AND ? AND entries.kind = 'hand'",
        *days,
    )
    active = totals_in("player_totals", Period(period.first, last_posted))
    # If `entries` were joined, PostgreSQL might work all the seats out again for each hand.
    return db.over(ENTRIES, BOOKINGS, POSTINGS, PLAYER_TOTALS).stream(
        "SELECT dealer, table_name, account, players, COUNT(*) FROM ("
        " SELECT table_name, account, COUNT(*) OVER (PARTITION BY postings.position) AS players,"
        " (SELECT dealer FROM entries WHERE entry = bookings.entry AND position = bookings.position"
        " AND status = 'live' AND bookings.kind = 'hand' AND bookings.day BETWEEN ? AND ?)"
        " AS dealer FROM postings JOIN bookings ON bookings.position = postings.position"
        f" WHERE account IN (SELECT '{PLAYER}' || player FROM {active})"
        " AND postings.posting_day BETWEEN ? AND ?) AS seats"
        " WHERE dealer IS NOT NULL GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4",
        *(*days, period.first, last_posted),
    )


def player_names(db: Database) -> list[str]:
    return [name for (name,) in db.over(PLAYERS).rows("SELECT player FROM players")]
