"""Comparing the stored read models, row by row, with those of a replay."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest

from domain.problems import Damaged, Problem
from ledger.log.connection import Connection
from projections.database import READ_MODELS, Record

_TOTALS = ("player_totals", "hand_totals", "account_totals")
_REBUILD = "The log itself is whole, so this mends it: pitledger rebuild"
_VERIFY = "Run verify. If it finds the log whole, rebuild mends this."


def compare_read_models(db: Connection, scratch: Connection, after: int) -> list[Problem]:
    """The first difference in each read model: in all of it, or in what is new after a position."""
    scopes = _touched_after(after) if after else dict.fromkeys(READ_MODELS, "1 = 1")
    remedy = _VERIFY if after else _REBUILD
    problems: list[Problem] = []
    for table, scope in scopes.items():
        key = READ_MODELS[table]
        columns = [it for (it,) in scratch.rows("SELECT name FROM pragma_table_info(?)", table)]
        statement = f"SELECT {', '.join(columns)} FROM {table} WHERE {scope} ORDER BY {_of(key)}"
        try:
            with db.explaining():
                fault = _difference(scratch.stream(statement), db.stream(statement), columns, key)
                if after and not fault and table in _TOTALS:
                    fault = _month_difference(db, table, columns, after)
        except Damaged as error:
            cause = f"the read model {table} cannot be read: {error.problems[0].cause}"
            mend = "The log itself is whole. Drop that table, then run: pitledger rebuild"
            # PostgreSQL answers nothing more in a transaction that has met an error.
            return [*problems, Problem(cause, _VERIFY if after else mend)]
        if fault:
            cause = f"the read model {table} differs from the log {fault}"
            problems.append(Problem(cause, remedy))
    return problems


def missing_read_models(db: Connection, *, log_is_whole: bool) -> list[Problem]:
    present, remedy = db.table_names(), _REBUILD if log_is_whole else _VERIFY
    missing = (table for table in READ_MODELS if table not in present)
    return [Problem(f"the read model {table} is gone", remedy) for table in missing]


def background_of(db: Connection, after: int) -> Iterator[Record]:
    """(position, size) of the older bookings that a replay needs to give the touched rows."""
    conditions = (
        f"posting_day IN ({_new('posting_day', after)})",
        f"entry IN ({_new('entry', after)})",
        f"position = (SELECT MAX(position) FROM bookings WHERE position <= {after})",
        "entry = 'casino'",
        *(f"entry > '{kind}/' AND entry < '{kind}0'" for kind in ("table", "retirement")),
    )
    # `+ 0` keeps the planner on each condition's own index, off the range of all old positions.
    selects = (
        f"SELECT position, size FROM bookings WHERE position + 0 <= {after} AND {condition}"
        for condition in conditions
    )
    return db.stream(f"SELECT * FROM ({' UNION '.join(selects)}) AS old ORDER BY position + 0")


def _new(columns: str, after: int) -> str:
    return f"SELECT {columns} FROM bookings WHERE position > {after:d}"


def _touched_after(after: int) -> Mapping[str, str]:
    """For each read model, the rows that the bookings after a position can have changed."""
    of_entries = f"entry IN ({_new('entry', after)})"
    of_days = f"grain = 'day' AND span IN ({_new('posting_day', after)})"
    accounts = (
        f"SELECT account FROM account_totals WHERE {of_days}"
        f" UNION SELECT 'player:' || player FROM player_totals WHERE {of_days}"
    )
    return {
        **dict.fromkeys(("projected", "casino", "house_tables", "rule_changes"), "1 = 1"),
        **dict.fromkeys(("bookings", "closes"), f"position > {after}"),
        **dict.fromkeys(("entries", "findings", "jackpot_claims", "jackpot_awards"), of_entries),
        **dict.fromkeys(_TOTALS, of_days),
        "players": f"player IN (SELECT player FROM player_totals WHERE {of_days})",
        "postings": f"account IN ({accounts}) AND posting_day IN ({_new('posting_day', after)})",
        "jackpot_steps": "table_name IN (SELECT table_name FROM house_tables)"
        f" AND play_order >= ({_new('MIN(day)', after)}) AND {of_entries}",
        "counts": f"(table_name, day) IN ({_new('table_name, day', after)} AND kind = 'count')",
        "closed_checks": f"day IN ({_new('day', after)} AND kind = 'close')",
    }


def _month_difference(db: Connection, table: str, columns: Sequence[str], after: int) -> str | None:
    """A touched month holds days that were not replayed, so it is held to the sum of its days."""
    key = READ_MODELS[table]
    subject = _of(key[2:])
    sums = _of(f"SUM({column})" for column in columns[len(key) :])
    for (month,) in db.rows(_new("DISTINCT SUBSTR(posting_day, 1, 7)", after)):
        summed = db.rows(
            f"SELECT {subject}, {sums} FROM {table} WHERE grain = 'day' AND span BETWEEN ? AND ?"
            f" GROUP BY {subject} ORDER BY {subject}",
            *(f"{month}-01", f"{month}-31"),
        )
        statement = f"SELECT * FROM {table} WHERE grain = 'month' AND span = ? ORDER BY {subject}"
        due = (("month", month, *row) for row in summed)
        if fault := _difference(due, db.rows(statement, month), columns, key):
            return fault
    return None


def _difference(
    due: Iterable[Record], stored: Iterable[Record], columns: Sequence[str], key: Sequence[str]
) -> str | None:
    for wanted, found in zip_longest(due, stored, fillvalue=()):
        if wanted != found:
            replayed, kept = (dict(zip(columns, row, strict=False)) for row in (wanted, found))
            return _described(replayed, kept, key)
    return None


def _described(
    wanted: Mapping[str, object], found: Mapping[str, object], key: Sequence[str]
) -> str:
    due_key, stored_key = ([row.get(name) for name in key] for row in (wanted, found))
    if due_key == stored_key:
        name = next(name for name in wanted if wanted[name] != found[name])
        return f"at {_where(wanted, key)}: {name} is {found[name]!r} and should be {wanted[name]!r}"
    is_comparable = [*map(type, due_key)] == [*map(type, stored_key)]
    if not found or (is_comparable and due_key < stored_key):
        return f"at {_where(wanted, key)}: the row is missing"
    return f"at {_where(found, key)}: the row should not be there"


def _where(row: Mapping[str, object], key: Sequence[str]) -> str:
    names = dict.fromkeys(name for name in ("position", "entry", *key) if name in row)
    return _of(f"{name.removesuffix('_name')} {row[name]}" for name in names)


def _of(parts: Iterable[str]) -> str:
    return ", ".join(parts)
