"""Loads the closed days that late counts and late entries have reached."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from domain.booking import Booking
from domain.calendar import Period
from domain.counts import cells_of
from domain.rules.counts import Check
from domain.rules.late_counts import ReachedDay, depends_on
from projections.books import Books
from projections.facts.counts.checks import checks_of, day_checks
from projections.facts.counts.day_book import DayBook, restated
from projections.models.days import first_open_day, last_unanswered_close
from projections.models.queries.counts import counts_changed_by_late_entries, late_counts_in


def closed_days_reached(books: Books, period: Period) -> Iterator[ReachedDay]:
    """The period's own closed days, and the earlier ones that its late items belong to."""
    late_cells: dict[str, dict[tuple[str, str | None], set[str]]] = defaultdict(dict)
    for row in late_counts_in(books.db, period):
        late_cells[row.day].setdefault((row.table_name, row.shift or None), set()).add(row.cell)
    changed: dict[str, set[str]] = defaultdict(set)
    for day, account in counts_changed_by_late_entries(books.db, period):
        changed[day].add(account)
    first_open = first_open_day(books.db)
    for day in sorted(day for day in {*late_cells, *changed} if day < first_open):
        signed, now = day_checks(books, day), checks_of(restated(books, day))
        threshold = books.house.casino_on(day).controls.variance_threshold
        is_from_earlier_release = day <= (last_unanswered_close(books.db) or "")
        yield ReachedDay(
            day, signed, now, late_cells[day], changed[day], threshold, is_from_earlier_release
        )


def late_variances(books: Books, count: Sequence[Booking]) -> Iterator[Check]:
    """The checks that the last of a count's bookings showed to be out, when it was posted."""
    heading, cells = count[-1].heading, cells_of(count[-1])
    for check in checks_of(DayBook(books, heading.day, heading.posting_day)):
        is_of_count = (check.table, check.shift) == (heading.table, heading.label)
        if is_of_count and check.variance and depends_on(check, cells.keys()):
            yield check
