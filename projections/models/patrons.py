"""Which ids are one person, and which worklist items have been filed."""

from collections.abc import Iterable
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from domain.rules.worklists import LETTERS, Filing, filings_by_form, id_prefix
from projections.store.database import Database
from projections.store.read_model import Changes, ReadModel, RevisedTable

MERGE, FILING = "merge", "filing"  # kinds of entry


class Merge(NamedTuple):
    entry: str
    alias: str
    person: str


MERGES = RevisedTable("merges", Merge, ["entry"])
FILINGS = RevisedTable("filings", Filing, ["item"], ["about"]).naming_players(player=str)


def _merged(event: ev.PlayersMerged, booking: Booking, changes: Changes) -> None:
    changes.insert(MERGES, Merge(booking.entry, event.player, event.into))


def _filed(event: ev.ItemFiled, booking: Booking, changes: Changes) -> None:
    item = booking.heading.label or ""
    changes.delete(FILINGS, item=item)
    changes.insert(FILINGS, Filing(item, event.player, event.about, event.amount, event.ref))


def _reversed(heading: ev.EntryReversed, booking: Booking, changes: Changes) -> None:
    if heading.kind == MERGE:
        changes.delete(MERGES, entry=booking.entry)
    elif heading.kind == FILING:
        changes.delete(FILINGS, item=heading.label)


MODEL = ReadModel(
    "patrons",
    version=1,
    tables=[MERGES, FILINGS],
    folds={ev.PlayersMerged: _merged, ev.ItemFiled: _filed, ev.EntryReversed: _reversed},
)


def people_by_alias(db: Database) -> dict[str, str]:
    """Each merged id, and the person at the end of its chain of merges."""
    into: dict[str, str] = dict(db.over(MERGES).rows("SELECT alias, person FROM merges"))
    people = {}
    for alias in into:
        person, passed = alias, set()
        while person in into and person not in passed:  # an edited table may hold a loop
            passed.add(person)
            person = into[person]
        people[alias] = person
    return people


def filings_in(db: Database, worklist: str, period: Period) -> dict[str, Filing]:
    """By the item of the form that each answers."""
    ends = id_prefix(worklist, period.first), id_prefix(worklist, period.last) + "Z"
    filings = FILINGS.select(db, "item BETWEEN ? AND ? ORDER BY cents, item", *ends)
    return filings_by_form(worklist, filings)


def filings_about(db: Database, worklist: str, entries: Iterable[str]) -> dict[str, Filing]:
    """Those for the wins in some entries, by the item of the form that each answers."""
    found = FILINGS.select_among(db, "about", sorted(entries))
    own = (filing for filing in found if filing.item.startswith(LETTERS[worklist]))
    return filings_by_form(worklist, sorted(own, key=lambda filing: (filing.cents, filing.item)))
