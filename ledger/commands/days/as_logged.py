"""What a close signs is permanent, so it must not come from a read model that was edited."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from domain.booking import since_last_reversal
from domain.calendar import Period
from domain.counts import NOT_OPENED, count_id, count_versions
from domain.problems import Damaged, Problem
from domain.rules.counts import Check
from ledger.commands.writing.writer import Writer
from projections.models.acceptances import acceptances_in

_NOT_CHECKED = {NOT_OPENED, "coupons"}  # cells of a sheet that are compared with nothing
_REMEDY = "Run verify, and then rebuild."


def require_acceptances_as_logged(writer: Writer, period: Period) -> None:
    for accepted in acceptances_in(writer.db, period):
        history = since_last_reversal(writer.journal.log.history(accepted.entry))
        if accepted.id not in (getattr(past.events[0], "id", None) for past in history):
            cause = f"the stored acceptance of {accepted.id} is not in the log"
            raise Damaged(Problem(cause, _REMEDY))


def require_counts_as_logged(writer: Writer, day: str, checks: Sequence[Check]) -> None:
    signed: dict[tuple[str, str | None], dict[str, int]] = defaultdict(dict)
    for check in checks:
        if check.counted is not None:
            signed[check.table, check.shift][check.cell] = check.counted
    places = {table.name for table in writer.house.tables.values()}
    places.update(check.table for check in checks)
    for place, shift in product(sorted(places), [None, *writer.house.shift_times_on(day)]):
        logged = count_versions(writer.journal.log.history(count_id(place, day, shift)))[-1]
        if signed[place, shift] != {cell: logged[cell] for cell in logged.keys() - _NOT_CHECKED}:
            cause = f"the stored count of {place} for {day} is not the one in the log"
            raise Damaged(Problem(cause, _REMEDY))
