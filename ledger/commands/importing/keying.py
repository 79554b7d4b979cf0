"""A shift's counts, keyed by denomination. They are booked as the rows of a count sheet."""

from collections.abc import Mapping
from dataclasses import replace

from domain.entries.entries import Source
from domain.house.house import House
from domain.problems import Problem, Refused, one_of, refusal
from domain.rules.intake.denominations import LOOSE_COIN, denomination_name
from domain.rules.intake.keying import denominations_of, keyed_cell
from ledger.commands.importing.importing import Importer
from ledger.commands.importing.intake import Intake
from ledger.commands.writing.writer import open_writer
from ledger.reading import Notices, ReadOptions, read_records
from ledger.reading.cells import cell_text, excerpt
from ledger.reading.values.amounts import AmountReader
from ledger.results import ImportResult
from ledger.session import Session

TOTAL = "total"
# A place's cells, each with its figures by denomination or "total". None: it did not open.
PlaceCount = Mapping[str, Mapping[str, object]] | None
_MOST_DIGITS = 9


def book_counts(
    session: Session, heading: Mapping[str, str], counts: Mapping[str, PlaceCount], source: str
) -> ImportResult:
    """`heading` has the day, the shift and the signers. A problem's `file` is its place."""
    notices = Notices()
    problems: list[Problem] = []
    with open_writer(session) as writer:
        # What a person keys in was never in a file, and so was never misread.
        house, intake = writer.house, Intake(writer, misread_rows="book")
        house.shift(heading["day"], heading["shift"] or None)
        for place, cells in counts.items():
            try:
                row = {**heading, **_row(house, heading["day"], place, cells)}
                read = read_records([row], house, Source(source, None), ReadOptions(), notices)
                Importer(intake).take_entries(read)
            except Refused as error:
                problems += (replace(p, file=place, line=None, text=None) for p in error.problems)
        if problems:
            raise Refused(*problems)
    result = intake.result()
    result.notices += notices
    return result


def _row(house: House, day: str, place: str, cells: PlaceCount) -> dict[str, str]:
    row = {"cage" if house.is_cage(place) else "table": place}
    if cells is None:
        return row | {"opened": "no"}
    for cell, typed in cells.items():
        sizes = {denomination_name(size): size for size in denominations_of(house, day, cell)}
        figures = {
            (size := sizes[one_of(name, list(sizes))]): _figure(cell, size, figure)
            for name, figure in typed.items()
            if name != TOTAL
        }
        if typed:
            row |= keyed_cell(cell, figures, _cents(typed[TOTAL]) if TOTAL in typed else None)
    return row


def _figure(cell: str, size: int, typed: object) -> int:
    if size == LOOSE_COIN:
        return _cents(typed)
    text = str(typed).strip()
    if not (text.isascii() and text.isdigit() and len(text) <= _MOST_DIGITS):
        name = denomination_name(size)
        cause = f"in the {cell}, '{excerpt(text)}' is not a number of {name} pieces"
        raise refusal(cause, "Give how many there are, such as 20.")
    return int(text)


def _cents(typed: object) -> int:
    cents = AmountReader(".", lambda _: None).read(cell_text(typed, is_amount=True))
    if cents is None:
        raise refusal(f"'{excerpt(str(typed))}' is not an amount", "Write it as 1250.50, or as 0.")
    return cents
