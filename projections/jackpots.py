"""Each jackpot's history in play order."""

from typing import NamedTuple

from domain.jackpot import Award, Claim
from projections.database import Database


class Step(NamedTuple):
    order: str
    entry: str
    cents: int
    counted: int | None  # a closed count, to which the jackpot was brought
    is_claimed: int


def last_step(db: Database, table: str) -> str:
    statement = "SELECT MAX(play_order) FROM jackpot_steps WHERE table_name = ?"
    return db.value(statement, table) or ""


def next_step(db: Database, table: str, after: str) -> str | None:
    statement = "SELECT MIN(play_order) FROM jackpot_steps WHERE table_name = ? AND play_order > ?"
    order: str | None = db.value(statement, table, after)
    return order


def steps_between(db: Database, table: str, after: str, until: str, limit: int) -> list[Step]:
    rows = db.rows(
        "SELECT play_order, entry, cents, counted,"
        " (SELECT COUNT(*) FROM jackpot_claims AS claim WHERE claim.entry = step.entry)"
        " FROM jackpot_steps AS step WHERE table_name = ? AND play_order > ? AND play_order <= ?"
        " ORDER BY play_order LIMIT ?",
        *(table, after, until, limit),
    )
    return list(map(Step._make, rows))


def change_between(db: Database, table: str, after: str, until: str) -> int:
    statement = (
        "SELECT SUM(cents) FROM jackpot_steps"
        " WHERE table_name = ? AND play_order > ? AND play_order <= ?"
    )
    return db.value(statement, table, after, until) or 0


def claim_and_awards(db: Database, entry: str) -> tuple[Claim, dict[str, Award]]:
    [(winner, derived)] = db.rows(
        "SELECT winner, derived FROM jackpot_claims WHERE entry = ?", entry
    )
    rows = db.rows("SELECT party, paid, covered FROM jackpot_awards WHERE entry = ?", entry)
    awards = {party: Award(paid, covered) for party, paid, covered in rows}
    logged = None if derived else {party: award.paid for party, award in awards.items()}
    return Claim(winner, logged), awards
