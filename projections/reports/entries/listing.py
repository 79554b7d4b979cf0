"""The entries of a period."""

from domain.calendar import Period
from domain.problems import one_of
from projections.books import Books
from projections.models.register import entry_kinds
from projections.models.signers import SIGNED_AS, signers_by
from projections.report import Column, Report, money, tabulate


def entries_report(
    books: Books, period: Period, *, table: str | None = None, kind: str | None = None
) -> Report:
    """Entries with the ids that `reverse --entry` takes."""
    filters = {
        "table_name": table and books.house.place_name(table),
        "kind": kind and one_of(kind, entry_kinds()),
    }
    given = {column: value for column, value in filters.items() if value}
    rows = books.db.rows(
        "SELECT entry, day, table_name, player, cents, status, played_at, kind, position"
        " FROM entries WHERE day BETWEEN ? AND ?"
        f"{''.join(f' AND {column} = ?' for column in given)} "
        " ORDER BY day, COALESCE(played_at, '~'), entry",
        period.first,
        period.last,
        *given.values(),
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
    )
    signers = signers_by(books.db, period, lambda row: row.entry)
    signed = ((entry, *cells, *signers[entry].values()) for entry, *cells in rows)
    return tabulate(f"Entries, {period}", columns, signed)
