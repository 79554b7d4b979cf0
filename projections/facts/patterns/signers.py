"""Loads who signed each paper of a search's window, and who has left the staff."""

from collections.abc import Iterator
from datetime import datetime

from domain import events as ev
from domain.house.staff import STAFF
from domain.rules.patterns.same_signer import Paper, absences_of, same_signers
from domain.rules.patterns.sightings import Clue, Sighting
from projections.facts.patterns.search import Search
from projections.models.queries.evidence import signed_papers


def same_signers_in(search: Search) -> Iterator[Sighting]:
    calendar = search.books.house.casino.calendar
    absences = absences_of(
        (calendar.gaming_day(datetime.fromisoformat(one.heading.recorded_at)), event.staff.keys())
        for one in search.books.history(STAFF)
        for event in one.events
        if isinstance(event, ev.StaffAppointed)
    )
    papers = (
        Paper(Clue(entry, day, posted, 0), *names)
        for entry, day, posted, *names in signed_papers(search.db, search.window)
    )
    return same_signers(papers, absences, search.days)
