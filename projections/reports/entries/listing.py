"""The entries of a period."""

from domain.calendar import Period
from domain.problems import one_of
from domain.rules.review.authorship import Authorship
from projections.books import Books
from projections.facts.review.authors import Authors
from projections.models.authors import names_on_entries
from projections.models.queries.review import entries_in
from projections.models.register import entry_kinds
from projections.models.signers import SIGNED_AS, signers_by
from projections.report import Column, Report, money, tabulate


def entries_report(
    books: Books, period: Period, *, table: str | None = None, kind: str | None = None
) -> Report:
    """Entries with the ids that `reverse --entry` takes."""
    place, kind = table and books.house.place_name(table), kind and one_of(kind, entry_kinds())
    rows = (
        (
            row.entry,
            row.day,
            row.table_name,
            row.player,
            row.cents,
            row.status,
            row.played_at,
            row.kind,
            row.position,
        )
        for row in entries_in(books.db, period, place, kind)
    )
    columns = (
        Column("entry"),
        Column("day", "day"),
        Column("table"),
        Column("player"),
        money("amount", totalled=False),
        Column("status"),
        Column("time", "time", minor=True),
        Column("kind", minor=True),
        Column("position", "count", minor=True),
        *(Column(role, minor=2) for role in SIGNED_AS),
        *(Column(name, minor=3) for name in Authorship._fields),
    )
    signers = signers_by(books.db, period, lambda row: row.entry)
    authors, names = Authors(books.db), names_on_entries(books.db, period)
    signed = (
        (entry, *cells, at, *signers[entry].values(), *authors.at(at, *names[at]))
        for entry, *cells, at in rows
    )
    return tabulate(f"Entries, {period}", columns, signed)
