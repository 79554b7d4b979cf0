"""The lines of a sheet that are not entries: headings of further pages, totals and signatures."""

import re
from bisect import bisect
from collections import Counter, deque
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from domain.entries.columns import COUNT_SIGNERS
from domain.ids import id_key
from domain.money import dollars
from domain.problems import Problem, Refused, refusal
from domain.spelling import name_key, plain_ref
from ledger.reading.cells import Broken, LeftOut, RawRows, excerpt
from ledger.reading.layout import Header
from ledger.reading.options import Reading
from ledger.reading.sheets.labels import (
    is_signature_line,
    is_to_fill_in,
    labelled,
    starts_with_label,
    stated_in,
)

TOTAL_WORD = re.compile(r"(?i)total|sum\b")  # a row without it is no totals row
_TOTAL = r"(?:grand |sub-? ?)?totals?"
_IS_TOTAL = re.compile(rf"(?i)\W*{_TOTAL}\W*")
_NAMES_A_TOTAL = re.compile(
    rf"(?i)\W*(?:.+ {_TOTAL}|{_TOTAL}(?: for .+|:.*)?|sum(?: (?:for|of) .+|:.*)|grand sum)\W*"
)
_IS_SUM = re.compile(r"(?i)\W*sum\W*")  # which is also a surname
_STARTS_WITH_TOTAL = re.compile(rf"(?i)\W*(?:{_TOTAL}|sum)\b")
_NAMING_COLUMNS = ("player", "ref", "table", "cage", "day", "shift", "time", "date", "hand")
_AMOUNT = re.compile(r"[-$( ]*[0-9][0-9,. ]*\)?")
_DAYS = {"day", "gaming_date"}
_SIGNERS = [column.name for column in COUNT_SIGNERS]
_MOST_SUBTOTALS_SPANNED = 100

_Sums = Counter[tuple[str, int]]  # by which rows are meant, and by the column's place
_EVERY_ROW, _WITH_LEFT_OUT = "", "\0"  # any other rows are those of one action


def may_be_margin(text: str) -> bool:
    """A quick look, since nearly every row of a long log starts with its time."""
    return not text[:1].isdigit() or bool(TOTAL_WORD.search(text))


def _is_slip_of_sum(named: Mapping[str, str]) -> bool:
    return bool(_IS_SUM.fullmatch(named.get("player", ""))) and not named.get("hand", "").strip()


class _TotalsRows(NamedTuple):
    wrong_totals: dict[int, list[Problem]]  # by the line of the totals row
    rows_in_doubt: dict[int, list[Problem]]  # by the line of each row above a wrong total
    sums: set[int]  # the lines of the slips of a player "Sum" that add up the rows above them


class Margins:
    """`reread` gives the rows from the top. A feed has none, and so has no margins."""

    def __init__(
        self,
        header: Header,
        reading: Reading,
        reread: Callable[[], RawRows] | None,
        read_figure: Callable[[str], int | None],
    ) -> None:
        self._header, self._reading, self._reread = header, reading, reread
        self._read_figure = read_figure
        self._is_count = "action" not in header.places

    def is_margin(self, cells: list[str]) -> bool:
        return self.is_totals(cells) or self._is_text(cells)

    def is_totals(self, cells: list[str]) -> bool:
        """A totals row may have a time and an action, where those were filled down."""
        if type(cells) is Broken or not TOTAL_WORD.search(" ".join(cells)):
            return False
        named = self._header.cells_by_column(cells)
        if self._is_table(named):
            named.pop("table")
        if any(_NAMES_A_TOTAL.fullmatch(named.get(column, "")) for column in _NAMING_COLUMNS):
            return True
        if _IS_SUM.fullmatch(named.get("ref", "")) or (
            _is_slip_of_sum(named) and not plain_ref(named.get("ref", "").strip())
        ):
            return True
        if any(named.get(column, "").strip() for column in ("player", "ref", "hand")) and (
            self._header.is_row(cells)
        ):
            return False
        if self._is_count and "table" in self._header.places and "table" not in named:
            return False  # it is one table's count
        first = next(cell for cell in cells if cell.strip())
        is_said_first = _STARTS_WITH_TOTAL.match(first) and not self._header.is_row(cells)
        return bool(is_said_first) or any(map(_IS_TOTAL.fullmatch, cells))

    def problems_of_totals(self, line: int, text: str) -> list[Problem]:
        if not self._reread:
            error = refusal("this is a totals row, not an entry", "Delete the row.")
            return self._reading.problems(error, line, text)
        return self._totals.wrong_totals.get(line, [])

    def problems_of_row(self, line: int) -> list[Problem]:
        """Any row above a wrong total may be the mistyped one."""
        return self._totals.rows_in_doubt.get(line, []) if self._reread else []

    def doubt_about_slip(self, named: Mapping[str, str], line: int) -> Refused | None:
        """Filling a row down can give a totals row a ref of its own."""
        if not (self._reread and _is_slip_of_sum(named) and line in self._totals.sums):
            return None
        return refusal(
            "the player is Sum, and the amount is the sum of the rows above",
            "If this is a totals row, empty its ref. If it is a patron's slip, move it to the top.",
        )

    def stated_at(self, line: int) -> dict[str, str]:
        """What the headings above a row, and the signatures below it, say of the row."""
        if not self._reread:
            return {}
        stated, signed = self._labels
        found = dict(stated[bisect(stated, line, key=lambda each: each[0]) - 1][1])
        for column, signatures in signed.items():
            below = bisect(signatures, line, key=lambda each: each[0])
            if below < len(signatures):
                found[column] = signatures[below][1]
        return found

    def _is_table(self, named: Mapping[str, str]) -> bool:
        name, house = named.get("table", "")[:200], self._reading.house
        return id_key(name) in house.tables or house.is_shared_fund(name)

    def _is_text(self, cells: list[str]) -> bool:
        header = self._header
        if not self._reread or type(cells) is Broken or header.is_row(cells):
            return False
        if name_key(" ".join(cells)[:1000]) in header.titles:
            return True
        figures = [
            at for at in header.amount_places if _AMOUNT.fullmatch("".join(cells[at : at + 1]))
        ]
        if self._is_table(header.cells_by_column(cells)) and not starts_with_label(cells):
            return False
        if figures:  # such as the 7 of "Table:,7", or the year of "Date: March 1, 2026"
            return (
                len(figures) == 1
                and starts_with_label(cells)
                and ":" in "".join(cells[: figures[0]])
            )
        if starts_with_label(cells):
            return True
        text, is_one_cell = " ".join(cells), sum(bool(cell.strip()) for cell in cells) == 1
        is_prose = is_one_cell and len(text.split()) > 1 and not re.search("[0-9]", text)
        is_heading = "day" not in header.places and bool(self._stated_in(cells))
        return self._is_count and (is_prose or is_heading or is_to_fill_in(cells))

    def _stated_in(self, cells: list[str]) -> dict[str, str]:
        return stated_in([cells], self._reading.shift_names)

    @cached_property
    def _labels(self) -> tuple[list[tuple[int, dict[str, str]]], dict[str, list[tuple[int, str]]]]:
        """What is stated from each line on; and by column, each signature with its line."""
        at_top = self._header.stated
        headings: list[tuple[int, dict[str, str]]] = [(0, dict(at_top))]
        signatures: dict[str, list[tuple[int, str]]] = {}
        for line, cells, _ in self._reread() if self._reread else ():
            if isinstance(cells, LeftOut) or not self._is_text(cells):
                continue
            labels, stated = labelled(cells), self._stated_in(cells)
            for column in labels.keys() & _SIGNERS - at_top.keys():
                signatures.setdefault(column, []).append((line, stated.pop(column, "")))
            before = headings[-1][1]
            if is_signature_line(labels):  # its date is when they signed
                stated = {column: stated[column] for column in stated.keys() & _SIGNERS}
            else:
                # Rows below a heading that was left blank must not take the page before's.
                stated = dict.fromkeys(labels.keys() & before.keys(), "") | stated
                if "day" in labels and "gaming_date" in before.keys() - stated.keys():
                    stated |= {"day": "", "gaming_date": ""}  # it may be the day, or a signing date
                elif "day" in stated or "gaming_date" in stated:
                    before = {column: before[column] for column in before.keys() - _DAYS}
            headings.append((line, before | stated))
        return headings, signatures

    @cached_property
    def _totals(self) -> _TotalsRows:
        """A total may be of the rows since the top, or since any totals row before it."""
        found, sums = _TotalsRows({}, {}, set()), _Sums()
        earlier: deque[_Sums] = deque(maxlen=_MOST_SUBTOTALS_SPANNED)
        block: list[int] = []
        is_checkable = True
        for line, cells, text in self._reread() if self._reread else ():
            if not self.is_totals(cells):
                is_of_sum = sums and _is_slip_of_sum(self._header.cells_by_column(cells))
                if is_of_sum and not self._wrong_total(cells, sums, [*earlier, _Sums()]):
                    found.sums.add(line)
                    earlier.append(sums.copy())
                elif not (self._header.is_repeated_by(cells) or self._is_text(cells)):
                    is_checkable &= self._add(cells, sums)
                    block += [line] if self._is_count else []
                continue
            starts = [*reversed(earlier), _Sums()]
            if is_checkable and (error := self._wrong_total(cells, sums, starts)):
                problems = self._reading.problems(error, line, text)
                found.rows_in_doubt.update(dict.fromkeys(block, problems))
                found.wrong_totals[line] = problems
            elif is_checkable:
                self._reading.notices.add("skipped totals rows, which add up")
            earlier.append(sums.copy())
            block = []
        return found

    def _add(self, cells: list[str], sums: _Sums) -> bool:
        """False if the row cannot be read. It then has a message of its own."""
        action = name_key(self._header.cells_by_column(cells).get("action", "")[:200])
        is_left_out = isinstance(cells, LeftOut)
        try:
            figures = self._figures(cells)
        except Refused:
            return is_left_out
        for place, cents in figures.items():
            for rows in {_WITH_LEFT_OUT, *(() if is_left_out else (_EVERY_ROW, action))}:
                sums[rows, place] += cents
        return type(cells) is not Broken

    def _figures(self, cells: list[str]) -> dict[int, int]:
        places = (place for place in self._header.amount_places if place < len(cells))
        read = {
            at: self._read_figure(cells[at]) for at in places if not TOTAL_WORD.search(cells[at])
        }
        return {place: cents for place, cents in read.items() if cents is not None}

    def _wrong_total(self, cells: list[str], sums: _Sums, starts: list[_Sums]) -> Refused | None:
        try:
            totals = self._figures(cells)
        except Refused as error:
            return error
        if not totals:
            cause = "this totals row has no figure under the amounts that it could be checked by"
            return refusal(cause, "Delete the row.") if re.search("[0-9]", "".join(cells)) else None
        sizes = {part.place: part.denomination for part in self._header.parts}

        def wrong(rows: str, start: _Sums) -> dict[int, int]:
            """Under a column of pieces, the total may be what the pieces are worth."""
            found = {place: sums[rows, place] - start[rows, place] for place in totals}
            return {
                place: cents
                for place, cents in found.items()
                if totals[place] not in (cents, cents * (sizes.get(place) or 100) // 100)
            }

        kinds = dict.fromkeys([_EVERY_ROW, *(rows for rows, _ in sums)])
        if any(not wrong(rows, start) for start in starts for rows in kinds):
            return None
        nearest = min(
            (wrong(_EVERY_ROW, start) for start in starts),
            key=lambda found: sum(abs(totals[at] - found[at]) for at in found),
        )
        place, cents = next(iter(nearest.items()))
        return refusal(
            f"this totals row has {dollars(totals[place]):,} under"
            f" '{excerpt(self._header.names[place].strip())}', but the rows above it add up to"
            f" {dollars(cents):,}",
            "A row may be missing or mistyped. Check them against the paper, and correct the row"
            " or the total. If this row is an entry and no total, take that word out of it;"
            " the slip of a patron called Sum needs only a ref.",
        )
