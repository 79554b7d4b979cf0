"""Loads the facts by which a house file is judged."""

from dataclasses import replace
from datetime import datetime

from domain.calendar import FOREVER
from domain.house.house import House
from domain.rules.house_changes.setup import Setup, TablePlay
from projections.models import house as queries
from projections.models.days import first_open_day
from projections.models.funds import own_jackpot_entries
from projections.models.queries.cages import first_day_used
from projections.models.register import has_entries, last_day_at, latest_hand_at
from projections.store.database import Database


def setup_facts(
    db: Database, house: House, now: datetime, applies_from: datetime | None, until: str | None
) -> Setup:
    known, first_open = queries.load_house(db), first_open_day(db)
    setup = Setup(
        house=house,
        applies_from=applies_from,
        until=until,
        known=known,
        now=now,
        first_open_day=first_open,
        first_day_never_closed=queries.first_day_never_closed(db),
        review_day=queries.day_after_last_close_or_reopened(db),
        has_entries=has_entries(db),
        last_day_counted_by_shift=queries.last_day_counted_by_shift(db, first_open),
        cages_first_used={
            name: first_day_used(db, name) for name in (known.cages if known else ())
        },
    )
    days = setup.day, until or FOREVER
    play = {
        table.name: TablePlay(
            latest_hand_at(db, table.name),
            queries.first_day_with(db, table.name, "hand", *days),
            queries.first_day_with(db, table.name, "jackpot-payout", *days),
        )
        for table in (known.tables.values() if known else ())
    }
    in_funds = [name for name in play if house.funds and known and known.table(name).has_jackpot]
    played = {name: last_day_at(db, name, ("hand", "jackpot-payout", "count")) for name in in_funds}
    return replace(
        setup,
        play=play,
        last_day_played={name: day for name, day in played.items() if day},
        own_jackpot_entries={name: own_jackpot_entries(db, name, first_open) for name in in_funds},
    )
