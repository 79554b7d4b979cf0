"""Loads what the rules need to know of a jackpot fund."""

from itertools import accumulate

from domain.accounting.accounts import meter_of, reserve_of
from domain.calendar import FOREVER
from domain.house.funds import Fund
from projections.models.jackpots import flow_by_day
from projections.store.database import Database


def seed_by_day(db: Database, fund: Fund) -> list[tuple[str, int]]:
    """The house's own money in a fund, after each day on which that amount changed.

    A table brings the seed in its own jackpot with it, less what adjustments had taken out.
    """
    changes = flow_by_day(db, [meter_of(fund.name), reserve_of(fund.name)], "seed")
    for table, joined_on in fund.tables.items() if fund.is_shared else ():
        seeded, adjusted = (
            flow_by_day(db, [meter_of(table)], flow) for flow in ("seed", "adjustment")
        )
        taken_out = min(sum(cents for _, cents in adjusted), 0)
        if (brought := sum(cents for _, cents in seeded) + taken_out) > 0:
            changes.append((joined_on, brought))
    changes.sort()
    totals = accumulate(cents for _, cents in changes)
    return list(dict(zip((day for day, _ in changes), totals, strict=True)).items())


def seed_on(db: Database, fund: Fund, day: str = FOREVER) -> int:
    return next((cents for on, cents in reversed(seed_by_day(db, fund)) if on <= day), 0)


def seed_in(db: Database, fund: Fund, since: str) -> int:
    """The least seed that a fund has held from a day on."""
    later = (cents for day, cents in seed_by_day(db, fund) if day > since)
    return min([seed_on(db, fund, since), *later])
