"""Holding a warehouse to the ledgers that it came from."""

from collections import Counter

from ledger.frontend import typed_report
from tests.support import as_json

REPORTS = ("revenue", "trial-balance", "jackpots", "status")
_OF_THE_GROUP = ("property", "position", "exported_at")
_OF_ONE_CASINO = ("base_hold", "alert")


def own_report(ledger, name, **period):
    if name == "status":
        return typed_report(ledger.status(**period))
    return ledger.balances(name, **period) if name == "jackpots" else ledger.report(name, **period)


def _without(fields, row):
    """A casino that has no account codes has no such column, unless another casino has."""
    kept = {name: value for name, value in row.items() if name not in fields}
    return {"code": None} | kept


def assert_reports_agree(group, ledgers, periods=({},)):
    """`ledgers` is by property."""
    for period in periods:
        for name in REPORTS:
            rows = as_json(group.report(name, **period))
            for casino, ledger in ledgers.items():
                ours = [_without(_OF_THE_GROUP, row) for row in rows if row["property"] == casino]
                own = as_json(own_report(ledger, name, **period))
                assert ours == [_without(_OF_ONE_CASINO, row) for row in own], (name, period)


def assert_holds_the_log(group, ledger):
    """For a warehouse of one property: each event once, and postings that give each balance."""
    positions = group.query("SELECT position FROM events ORDER BY 1")
    assert [row["position"] for row in positions] == list(range(1, ledger.position + 1))
    by_person = Counter()
    for row in group.query(PLAYERS_BALANCES):
        by_person[row["player"]] += row["cents"]
    balances = Counter({row["player"]: row["balance"] * 100 for row in ledger.balances("players")})
    assert by_person == balances
    assert group.query("SELECT 1 FROM postings GROUP BY booking HAVING SUM(cents) <> 0") == []


PLAYERS_BALANCES = """
    SELECT COALESCE(person, SUBSTR(account, 8)) AS player, SUM(cents) AS cents
    FROM postings LEFT JOIN merges ON account = 'player:' || alias
    WHERE account LIKE 'player:%' GROUP BY 1
"""


def periods_of(days):
    """Every shape of period over these days."""
    return [{}, {"last": days[0]}, {"day": days[1]}, {"first": days[-1]}]
