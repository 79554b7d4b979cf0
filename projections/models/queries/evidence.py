"""The queries that look for patterns. Each reads only the days that it is given, by an index."""

from collections.abc import Sequence
from itertools import chain

from domain.accounting.accounts import player_account
from domain.accounting.holdings import BANK
from domain.calendar import Period
from domain.entries.actions import slip_kinds
from domain.ids import ANONYMOUS, DEALER
from domain.rules.credit import RETURNED_CHECK, WRITE_OFF, DebtMove
from projections.models.days import CLOSES, SIGNED_CHECKS, SignedCheck
from projections.models.findings import FINDINGS
from projections.models.jackpots import AWARDS, PAYINGS
from projections.models.markers import DEBT_MOVES
from projections.models.moves import MOVES
from projections.models.patrons import MERGES
from projections.models.register import BOOKINGS, ENTRIES, POSTINGS
from projections.models.signers import SIGNERS
from projections.models.totals import ACCOUNT_TOTALS, PLAYER_TOTALS
from projections.store.database import Database, Record, marks

# A subquery and not a join, so that no planner starts from the bookings.
_POSTED = "(SELECT posting_day FROM bookings WHERE bookings.position = {0}.position)"


def busy_players(db: Database, days: Sequence[str], kinds: Sequence[str], least: int) -> set[str]:
    """Those whose slips in money, and not in chips, add up to this much on one of these days."""
    statement = f"""
        SELECT player FROM entries WHERE day IN ({marks(days)}) AND kind IN ({marks(kinds)})
        AND status = 'live' AND tender <> 'chips' AND player NOT IN (?, ?)
        GROUP BY player, day HAVING SUM(cents) >= ?
    """
    rows = db.over(ENTRIES).rows(statement, *days, *kinds, ANONYMOUS, DEALER, least)
    return {player for (player,) in rows}


def most_chips_from_a_cage(db: Database, day: str) -> int:
    """The most that one named patron bought or borrowed away from the tables on a gaming day."""
    statement = """
        SELECT SUM(cents) FROM entries WHERE day = ? AND kind IN ('buy-in', 'marker')
        AND status = 'live' AND table_name IS NULL AND player NOT IN (?, ?) GROUP BY player
    """
    rows = db.over(ENTRIES).rows(statement, day, ANONYMOUS, DEALER)
    return max((int(cents or 0) for (cents,) in rows), default=0)


def most_won_by_a_patron(db: Database, table: str, day: str) -> int:
    """The most that a named patron who got chips at a table cashed beyond the day's purchases."""
    statement = """
        SELECT SUM(CASE WHEN kind = 'cash-out' THEN cents ELSE -cents END) FROM entries
        WHERE day = ? AND kind IN ('buy-in', 'marker', 'cash-out') AND status = 'live'
        AND player NOT IN (?, ?) GROUP BY player
        HAVING SUM(CASE WHEN table_name = ? AND kind <> 'cash-out' THEN 1 ELSE 0 END) > 0
    """
    rows = db.over(ENTRIES).rows(statement, day, ANONYMOUS, DEALER, table)
    return max((int(cents or 0) for (cents,) in rows), default=0)


def paid_by_bank(db: Database, period: Period) -> set[str]:
    """Those who were paid by check or wire in a posting period."""
    statement = """
        SELECT player FROM entries WHERE player IS NOT NULL AND entry IN (
            SELECT entry FROM postings CROSS JOIN bookings
            WHERE account = ? AND postings.posting_day BETWEEN ? AND ? AND postings.cents < 0
            AND bookings.position = postings.position
        )
    """
    rows = db.over(ENTRIES, POSTINGS, BOOKINGS).rows(statement, BANK, period.first, period.last)
    return {player for (player,) in rows}


def slips_of(
    as_logged: Database, ids: Sequence[str], kinds: Sequence[str], posted: Period, first_day: str
) -> list[Record]:
    """(entry, day, posting day, cents, kind, tender, time, table) of one person's slips.

    `first_day` is the earliest gaming day of anything that was posted in the period.
    """
    accounts = [player_account(name) for name in ids]
    statement = f"""
        SELECT entries.entry, entries.day, postings.posting_day, entries.cents, entries.kind,
            tender, entries.played_at, entries.table_name
        FROM entries CROSS JOIN bookings CROSS JOIN postings
        WHERE player IN ({marks(ids)}) AND entries.day BETWEEN ? AND ?
        AND entries.kind || '' IN ({marks(kinds)}) AND status = 'live'
        AND entries.cents IS NOT NULL AND bookings.position = entries.position
        AND bookings.posting_day || '' BETWEEN ? AND ? AND account IN ({marks(accounts)})
        AND postings.posting_day = bookings.posting_day AND postings.position = bookings.position
    """
    days = first_day, posted.last
    tables = as_logged.over(POSTINGS, BOOKINGS, ENTRIES)
    return tables.rows(statement, *ids, *days, *kinds, posted.first, posted.last, *accounts)


def play_of(as_logged: Database, ids: Sequence[str], period: Period) -> tuple[int, int]:
    """The hands that one person played, and the cents that they wagered."""
    statement = f"""
        SELECT SUM(hands), SUM(wagered) FROM player_totals
        WHERE player IN ({marks(ids)}) AND grain = 'day' AND span BETWEEN ? AND ?
    """
    tables = as_logged.over(PLAYER_TOTALS)
    [(hands, wagered)] = tables.rows(statement, *ids, period.first, period.last)
    return int(hands or 0), int(wagered or 0)


def seats_in(as_logged: Database, period: Period) -> int:
    statement = "SELECT SUM(hands) FROM player_totals WHERE grain = 'day' AND span BETWEEN ? AND ?"
    return int(as_logged.over(PLAYER_TOTALS).value(statement, period.first, period.last) or 0)


def best_counted_win(db: Database, period: Period) -> int:
    """The most that any table with no hand log won on one of these days."""
    statement = """
        SELECT MAX(cents) FROM account_totals WHERE grain = 'day' AND span BETWEEN ? AND ?
        AND flow = 'counted-win' AND SUBSTR(account, 1, 5) = 'tray:' AND cents > 0
    """
    return int(db.over(ACCOUNT_TOTALS).value(statement, period.first, period.last) or 0)


def merged_since_last_close(as_logged: Database) -> list[str]:
    statement = """
        SELECT person FROM merges
        WHERE (SELECT MAX(position) FROM bookings WHERE bookings.entry = merges.entry)
            > (SELECT position FROM closes ORDER BY day DESC LIMIT 1)
    """
    return [person for (person,) in as_logged.over(MERGES, BOOKINGS, CLOSES).rows(statement)]


def debt_moves_posted_in(db: Database, period: Period) -> list[Record]:
    """(kind, the player's id_key, gaming day, cents)."""
    statement = "SELECT kind, folded, day, cents FROM debt_moves WHERE posting_day BETWEEN ? AND ?"
    return db.over(DEBT_MOVES).rows(statement, period.first, period.last)


def owed_before(db: Database, key: str, day: str) -> bool:
    statement = "SELECT 1 FROM debt_moves WHERE folded = ? AND posting_day < ? LIMIT 1"
    return db.over(DEBT_MOVES).value(statement, key, day) is not None


def lent_less_paid_since(db: Database, key: str, period: Period) -> int:
    """One player's markers of a period, less all that has come off their debt since it began."""
    statement = """
        SELECT SUM(cents) FROM debt_moves WHERE folded = ? AND posting_day >= ?
        AND (cents < 0 OR kind = 'marker' AND posting_day <= ?)
    """
    return int(db.over(DEBT_MOVES).value(statement, key, period.first, period.last) or 0)


def debt_moves_of(db: Database, keys: Sequence[str]) -> list[DebtMove]:
    return DEBT_MOVES.select(db, f"folded IN ({marks(keys)}) ORDER BY position", *keys)


def those_with_losses(db: Database) -> set[str]:
    """The id_key of everyone who has had a write-off or a returned check."""
    statement = "SELECT DISTINCT folded FROM debt_moves WHERE kind IN (?, ?)"
    return {key for (key,) in db.over(DEBT_MOVES).rows(statement, WRITE_OFF, RETURNED_CHECK)}


def payments_in_chips(db: Database, days: Sequence[str]) -> set[str]:
    statement = f"""
        SELECT entry FROM entries
        WHERE day IN ({marks(days)}) AND kind = 'marker-payment' AND tender = 'chips'
    """
    return {entry for (entry,) in db.over(ENTRIES).rows(statement, *days)}


def jackpots_won(db: Database, period: Period) -> list[Record]:
    """(entry, day, posting day, cents, player) of each award that stands."""
    # Most hands' own bookings are among the payings, which are far fewer to search.
    paying = "(SELECT posting_day FROM jackpot_payings WHERE position = entries.position)"
    statement = f"""
        SELECT entries.entry, day, COALESCE({paying}, {_POSTED.format("entries")}), paid, party
        FROM jackpot_awards CROSS JOIN entries
        WHERE jackpot_awards.entry IN (
            SELECT entry FROM jackpot_payings WHERE posting_day BETWEEN ? AND ?
        ) AND entries.entry = jackpot_awards.entry AND paid > 0 AND party <> ?
    """
    tables = db.over(AWARDS, ENTRIES, BOOKINGS, PAYINGS)
    return tables.rows(statement, period.first, period.last, DEALER)


def promotions_given(db: Database, days: Sequence[str]) -> list[Record]:
    """(entry, day, posting day, cents, player) of each promotion that names a player."""
    statement = f"""
        SELECT entry, day, {_POSTED.format("entries")}, cents, player FROM entries
        WHERE day IN ({marks(days)}) AND kind = 'promotion' AND status = 'live'
        AND player IS NOT NULL
    """
    return db.over(ENTRIES, BOOKINGS).rows(statement, *days)


def overpaid_hands(db: Database, period: Period) -> list[Record]:
    """(entry, day, posting day, cents too many, kind of finding, dealer, table, player)."""
    statement = """
        SELECT findings.entry, findings.day, posting_day, actual_cents - expected_cents,
            findings.kind, dealer, findings.table_name, findings.player
        FROM findings CROSS JOIN entries
        WHERE findings.day BETWEEN ? AND ? AND findings.status <> 'withdrawn'
        AND actual_cents > expected_cents AND entries.entry = findings.entry
        AND dealer IS NOT NULL ORDER BY findings.day, play_order
    """
    return db.over(FINDINGS, ENTRIES).rows(statement, period.first, period.last)


def counters_and_verifiers(db: Database, days: Sequence[str]) -> list[Record]:
    statement = f"SELECT DISTINCT counted_by, verified_by FROM signers WHERE day IN ({marks(days)})"
    return db.over(SIGNERS).rows(statement, *days)


def who_counted(db: Database, entry: str) -> list[str]:
    """The last name that a count's sheets give, if they give any."""
    named = "entry = ? AND counted_by IS NOT NULL ORDER BY position DESC LIMIT 1"
    return [str(row.counted_by) for row in SIGNERS.select(db, named, entry)]


def signed_papers(db: Database, period: Period) -> list[Record]:
    """(entry, day, posting day, signed by, counted by, verified by), in the order of booking."""
    statement = f"""
        SELECT entry, day, {_POSTED.format("signers")}, signed_by, counted_by, verified_by
        FROM signers WHERE day BETWEEN ? AND ? ORDER BY position + 0
    """
    return db.over(SIGNERS, BOOKINGS).rows(statement, period.first, period.last)


def signed_counts(db: Database, period: Period, *, only_out: bool) -> list[SignedCheck]:
    condition = "counted <> expected" if only_out else "counted IS NOT NULL"
    return SIGNED_CHECKS.select(
        db, f"day BETWEEN ? AND ? AND {condition}", period.first, period.last
    )


def dealers_at(db: Database, table: str, day: str) -> list[Record]:
    """(dealer, time) of each hand and slip at a table that names its dealer."""
    kinds = ("hand", *slip_kinds())
    statement = f"""
        SELECT dealer, played_at FROM entries WHERE table_name = ? AND kind IN ({marks(kinds)})
        AND day = ? AND status <> 'reversed' AND dealer IS NOT NULL
    """
    return db.over(ENTRIES).rows(statement, table, *kinds, day)


def posted_by_day(
    db: Database, days: Sequence[str], accounts: Sequence[str], groups: Sequence[Sequence[str]]
) -> list[Record]:
    """(day, account, the day again, what each group of flows added), late entries left out."""
    statement = f"""
        SELECT span, account, span, {_sums_of(groups)} FROM account_totals
        WHERE grain = 'day' AND span IN ({marks(days)})
        AND account IN ({marks(accounts)}) AND late = 0 GROUP BY span, account
    """
    return db.over(ACCOUNT_TOTALS).rows(statement, *chain(*groups), *days, *accounts)


def moved_on(
    db: Database, day: str, accounts: Sequence[str], groups: Sequence[Sequence[str]]
) -> list[Record]:
    """The same for one gaming day with its late entries, and the last posting day."""
    statement = f"""
        SELECT day, account, MAX(posting_day), {_sums_of(groups)} FROM moves
        WHERE day = ? AND account IN ({marks(accounts)}) GROUP BY day, account
    """
    return db.over(MOVES).rows(statement, *chain(*groups), day, *accounts)


def moved_by_entry(
    db: Database, day: str, posted_by: str, account: str, groups: Sequence[Sequence[str]]
) -> list[Record]:
    """(second of Unix time, what each group of flows added) for each booking of a gaming day."""
    statement = f"""
        SELECT second, {_sums_of(groups)} FROM moves
        WHERE day = ? AND account = ? AND posting_day <= ? GROUP BY position, second
    """
    return db.over(MOVES).rows(statement, *chain(*groups), day, account, posted_by)


def _sums_of(groups: Sequence[Sequence[str]]) -> str:
    return ", ".join(
        f"SUM(CASE WHEN flow IN ({marks(flows)}) THEN cents ELSE 0 END)" for flows in groups
    )


def counts_and_fills(db: Database, table: str, day: str) -> list[Record]:
    """(entry, day, posting day, cents), where a count has 0 cents."""
    statement = f"""
        SELECT entry, day, {_POSTED.format("entries")}, COALESCE(cents, 0) FROM entries
        WHERE table_name = ? AND kind IN ('count', 'fill') AND day = ? AND status = 'live'
    """
    return db.over(ENTRIES, BOOKINGS).rows(statement, table, day)
