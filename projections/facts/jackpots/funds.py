"""Loads what the rules need to know of a jackpot fund."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from domain.accounting.accounts import meter_of, reserve_of
from domain.calendar import FOREVER, Period
from domain.house.funds import Fund
from projections.models.jackpots import flow_after, flow_in
from projections.store.database import Database


def seed_on(db: Database, fund: Fund, day: str = FOREVER) -> int:
    """The house's own money in a fund, as a day ended."""
    seeded = flow_in(db, _accounts_of(fund), "seed", Period(last=day))
    return seeded + sum(cents for joined_on, cents in _brought(db, fund) if joined_on <= day)


def seed_in(db: Database, fund: Fund, since: str) -> int:
    """The least seed that a fund has held from a day on."""
    changes = Counter(flow_after(db, _accounts_of(fund), "seed", since))
    for joined_on, cents in _brought(db, fund):
        if joined_on > since:
            changes[joined_on] += cents
    in_order = (cents for _, cents in sorted(changes.items()))
    return min(accumulate(in_order, initial=seed_on(db, fund, since)))


def _accounts_of(fund: Fund) -> list[str]:
    return [meter_of(fund.name), reserve_of(fund.name)]


def _brought(db: Database, fund: Fund) -> Iterator[tuple[str, int]]:
    """A table brings the seed in its own jackpot with it, less what adjustments had taken out."""
    for table, joined_on in fund.tables.items() if fund.is_shared else ():
        seeded, adjusted = (
            flow_in(db, [meter_of(table)], flow, Period()) for flow in ("seed", "adjustment")
        )
        if (brought := seeded + min(adjusted, 0)) > 0:
            yield joined_on, brought
