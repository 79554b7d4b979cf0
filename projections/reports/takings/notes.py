"""The sentences that explain a period's gross revenue, so that every report says the same."""

from collections import Counter
from collections.abc import Iterator, Sequence

from domain.money import dollars
from domain.rules.revenue.gross_revenue import GrossRevenue
from domain.rules.takings import TableDay


def named(lines: Sequence[TableDay]) -> str:
    """Such as: BJ1 for 2026-03-01, and 2 more."""
    return f"{lines[0]}, and {len(lines) - 1:,} more" if lines[1:] else str(lines[0])


def gross_revenue_notes(gross: GrossRevenue) -> Iterator[str]:
    """What is missing from the figure, what stands in for it, and what came after the period."""
    if awaited := gross.uncounted(closed=False):
        yield (
            f"Gross revenue waits for the count of {named(awaited)}. With the books'"
            f" {_by_books(awaited)} in its place, the period has {dollars(gross.total):,},"
            " as in the tax report."
        )
    if missed := gross.uncounted(closed=True):
        yield (
            f"At the close there was no count of {named(missed)}, so the books'"
            f" {_by_books(missed)} stood in for it."
        )
    by_month: Counter[str] = Counter()
    for change in gross.later:
        by_month[change.posting_day[:7]] += change.gross_revenue
    for month, cents in by_month.items():
        if cents:
            first = min(one.posting_day for one in gross.later if one.posting_day[:7] == month)
            yield (
                f"Slips or counts that came after the close {'added' if cents > 0 else 'took off'}"
                f" {dollars(abs(cents)):,} of gross revenue. That is not in these figures: it was"
                f" posted from {first} on, and is taxed in {month}."
            )


def _by_books(lines: Sequence[TableDay]) -> str:
    return f"{dollars(sum(line.revenue for line in lines)):,}"
