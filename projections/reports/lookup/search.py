"""Whatever a few typed characters may name: a day, a place, a person, an entry or a finding."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from domain.calendar import parse_day
from domain.ids import id_key
from domain.money import dollars, parse_cents
from domain.problems import Refused
from domain.rules.approvals import entry_of_request
from domain.rules.status.rows import days_of_id
from projections.books import Books
from projections.models.queries.corrections import finding_with_id
from projections.models.queries.dealing import dealer_names
from projections.models.queries.searching import entries_like, players_starting
from projections.report import Column, Report, Value, money

_MOST_OF_A_KIND = 25
_MOST_CHARACTERS = 200
_COLUMNS = (
    Column("found"),
    Column("entry"),
    Column("day", "day"),
    Column("table"),
    Column("player"),
    Column("dealer"),
    money("amount", totalled=False),
    Column("status"),
)
_Found = Mapping[str, Value]


def search_report(books: Books, text: str) -> Report:
    text = " ".join(text.split())
    names: list[_Found] = []
    entries: list[_Found] = []
    if text and text.isprintable() and len(text) <= _MOST_CHARACTERS:
        names, entries = list(_named(books, text)), list(_entries(books, text))
    blank = dict.fromkeys(column.name for column in _COLUMNS)
    notes = []
    if len(entries) > _MOST_OF_A_KIND:
        notes.append(
            f"Shortened to the latest {_MOST_OF_A_KIND} entries. Put a table's name first."
        )
    rows = [{**blank, **row} for row in (*names, *entries[:_MOST_OF_A_KIND])]
    return Report(f"Search for {text}", _COLUMNS, rows, notes)


def _named(books: Books, text: str) -> Iterator[_Found]:
    house, key = books.house, id_key(text)
    with suppress(Refused):
        yield {"found": "gaming day", "day": parse_day(text)}
    if period := days_of_id(text.upper()):
        yield {"found": "gaming day", "day": period.first}
    places = {
        "table": [table.name for table in house.tables.values()],
        "cage": list(house.cages),
        "fund": [fund.name for fund in house.funds.values()],
    }
    for kind, names in places.items():
        yield from ({"found": kind, "table": name} for name in names if key in id_key(name))
    for player in players_starting(books.as_logged, key, _MOST_OF_A_KIND):
        yield {"found": "player", "player": player}
    dealers = sorted(name for name in dealer_names(books.db) if id_key(name).startswith(key))
    yield from ({"found": "dealer", "dealer": name} for name in dealers[:_MOST_OF_A_KIND])
    if finding := finding_with_id(books.db, text.upper()):
        yield {"found": "finding", "entry": finding.entry, "status": finding.status}
    if key.startswith("r") and (request := entry_of_request(text)) and books.history(request):
        yield {"found": "request", "entry": request}


def _entries(books: Books, text: str) -> Iterator[_Found]:
    """`CD1 45` is hand 45, slip 45 or a slip of 45.00, at the table CD1."""
    first, _, rest = text.partition(" ")
    table = books.house.tables.get(id_key(first)) if rest else None
    label, cents = rest if table else text, None
    with suppress(Refused):
        cents = parse_cents(label.removeprefix("$").replace(",", ""))
    name = table.name if table else None
    for row in entries_like(books.db, label, cents, name, _MOST_OF_A_KIND + 1):
        yield {
            "found": row.kind,
            "entry": row.entry,
            "day": row.day,
            "table": row.table_name,
            "player": row.player,
            "dealer": row.dealer,
            "amount": None if row.cents is None else dollars(row.cents),
            "status": row.status,
        }
