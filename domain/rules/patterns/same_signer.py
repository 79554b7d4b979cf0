"""`same-signer`: one person counted and verified, or a name was signed after its owner left."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from msgspec import Struct

from domain.calendar import FOREVER, Period, add_days
from domain.ids import id_key
from domain.rules.patterns.sightings import Clue, Sighting, day_by_day, grouped

Absences = Mapping[str, Sequence[Period]]  # by id_key: the days on which a former member was gone


class Paper(Struct, frozen=True):
    """A slip or a count, with the names that were signed on it."""

    clue: Clue
    signed_by: str | None = None
    counted_by: str | None = None
    verified_by: str | None = None


class _Fault(Struct, frozen=True):
    clue: Clue
    name: str
    left_on: str | None = None  # None if the fault is that they verified their own count


def absences_of(staffs: Iterable[tuple[str, Set[str]]]) -> Absences:
    """Given each list of the staff in turn, with the day on which it was recorded."""
    absences: dict[str, list[Period]] = {}
    before: Set[str] = set()
    for day, names in staffs:
        now = {id_key(name) for name in names}
        for key in before - now:  # they may still sign on their last day
            absences.setdefault(key, []).append(Period(add_days(day, 1), FOREVER))
        for key in (now - before) & absences.keys():
            absences[key][-1] = Period(absences[key][-1].first, add_days(day, -1))
        before = now
    return absences


def same_signers(papers: Iterable[Paper], absences: Absences, days: Period) -> Iterator[Sighting]:
    faults = (fault for paper in papers for fault in _faults(paper, absences))
    for (_, left_on), own in grouped(faults, lambda one: (id_key(one.name), one.left_on)).items():
        name = own[0].name
        for day, known in day_by_day(own, days, lambda fault: True):
            many = "s" * (len(known) > 1)
            detail = (
                f"{name} is named on {len(known)} paper{many} from after they left the staff on"
                f" {left_on}. That should never happen"
                if left_on
                else f"{name} both counted and verified {len(known)} count{many}."
                " That should never happen, since the second person is the check on the first"
            )
            yield Sighting(name, day, None, detail, [one.clue for one in known], left_on or "")


def _faults(paper: Paper, absences: Absences) -> Iterator[_Fault]:
    clue, counted_by, verified_by = paper.clue, paper.counted_by, paper.verified_by
    if counted_by and verified_by and id_key(counted_by) == id_key(verified_by):
        yield _Fault(clue, counted_by)
    names = {id_key(name): name for name in (paper.signed_by, counted_by, verified_by) if name}
    for key in names.keys() & absences.keys():
        for away in absences[key]:
            if away.holds(clue.day):
                yield _Fault(clue, names[key], add_days(away.first, -1))
