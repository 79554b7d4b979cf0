"""Over and short on the shifts that each dealer worked."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime

from domain.calendar import Period
from domain.ids import id_key
from projections.books import Books
from projections.facts.checks import day_checks
from projections.models.days import days_with_entries

_HANDS = """
    SELECT dealer, played_at FROM entries
    WHERE table_name = ? AND kind = 'hand' AND day = ? AND status <> 'reversed'
"""


def shifts_out(books: Books, period: Period) -> Mapping[str, list[int]]:
    """By folded dealer: the net variance of each table's shift, or whole day, that was out."""
    out = defaultdict(list)
    for day in days_with_entries(books.db, period):
        variances: Counter[tuple[str, str | None]] = Counter()
        for check in day_checks(books, day):
            if check.variance and check.name != "opener":  # that was out before anyone dealt
                variances[check.table, check.shift] += check.variance
        for (table, shift), cents in variances.items():
            for dealer in set(_dealers(books, table, day, shift)) if cents else ():
                out[dealer].append(cents)
    return out


def _dealers(books: Books, table: str, day: str, shift: str | None) -> Iterator[str]:
    part = books.house.shift(day, shift)
    for dealer, began in books.db.rows(_HANDS, table, day):
        if shift is None or part.holds(datetime.fromisoformat(began)):
            yield id_key(dealer or "")
