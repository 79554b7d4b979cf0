"""A bank statement's rows: its lines, and the balances and dates that stand around them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path

from domain import events as ev
from domain.calendar import add_days
from domain.entries.entries import Source
from domain.house.house import House
from domain.private_numbers import private_number_in
from domain.problems import ProblemList, Refused, refusal
from domain.rules.bank.booking import StatementFile
from domain.spelling import name_key
from ledger.reading.bank.balances import RunningBalance, Stated, opening_balance
from ledger.reading.bank.header import STATEMENT, StatementSearch
from ledger.reading.cells import Broken, LeftOut, RawRow, Unended, excerpt, read_note
from ledger.reading.input_file import naming_file, row_source
from ledger.reading.layout import Header
from ledger.reading.options import Reading, ReadOptions
from ledger.reading.sheets.header import Opened
from ledger.reading.sheets.sheet import cut_line, unguarded
from ledger.reading.sources.content import Content, source_name
from ledger.reading.values.amounts import AmountReader, shows_cents, split_sign
from ledger.reading.values.ids import read_ref
from ledger.reading.values.times import TimeReader, split_time_of_day

MOST_LINES = 20_000
_LONGEST_DESCRIPTION = 200
_OPENING = re.compile(
    r"(?i)\W*(?:(?:opening|beginning|starting|previous)(?: \w+)? balance"
    r"|balance (?:brought )?forward|balance b/f)\b"
)
_CLOSING = re.compile(
    r"(?i)\W*(?:(?:closing|ending|new)(?: \w+)? balance|balance carried forward|balance c/f)\b"
)
_SUM = re.compile(r"(?i)\W*(?:(?:grand |sub-? ?)?totals?|(?:\w+ )?balance)\b")
_PERIOD = re.compile(r"(?i)\b(?:period|range|from|through|thru|to|statement)\b")
_DATE_IN_WORDS = re.compile(
    r"(?i)\b(?:\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|[a-z]{3,9}\.? \d\d?, \d{4}"
    r"|\d\d?[ -][a-z]{3,9}[ -]\d{4})\b"
)
_MARKED = re.compile(r"(?i)(.*\d) ?(DR|CR)\.?")  # as in 500.00 DR
_WAY_OUT = re.compile(r"d|dr|db|dbit|check|cheque|fee|.*(debit|withdrawal).*")
_WAY_IN = re.compile(r"c|cr|crdt|dslip|.*(credit|deposit).*")
_NOT_POSTED = re.compile(r"(?i)\W*(?:pending|processing|memo.?post)")
_LONG_NUMBER = re.compile(r"\d(?:[-. ]*\d){8,}")


def read_statement(
    path: Path, house: House, options: ReadOptions, today: str
) -> tuple[StatementFile, list[str]]:
    """The statement, and what was assumed in reading it."""
    with ExitStack() as cleanup, naming_file(source_name(path)):
        opened, reading = _open(path, house, options, cleanup)
        if opened.header.layout is not STATEMENT:
            raise refusal("a bank statement cannot be JSON", "Give the bank's CSV or workbook.")
        rows = list(islice(opened.rows, MOST_LINES + 1))
        if len(rows) > MOST_LINES:
            cause = f"the statement is over the limit of {MOST_LINES:,} lines"
            raise refusal(cause, "Download a month at a time.")
        statement = _Statement(opened.header, opened.titles, rows, reading)
        return statement.read(today), reading.notices


def is_statement(path: Path, house: House) -> bool:
    """Whether a file's header is plainly a statement's. Any sheet may have a date and an amount."""
    with suppress(Refused, OSError, ValueError), ExitStack() as cleanup:
        if path.is_file():  # a pipe cannot be read twice
            header = _open(path, house, ReadOptions(), cleanup)[0].header
            is_telling = header.places.keys() & {"description", "balance", "debit"}
            return header.layout is STATEMENT and bool(is_telling)
    return False


def _open(
    path: Path, house: House, options: ReadOptions, cleanup: ExitStack
) -> tuple[Opened, Reading]:
    content = Content(path, cleanup)
    reading = Reading(Source(source_name(path), content.sha256), house, options)
    return row_source(content, reading, cleanup, StatementSearch).open(False), reading


class _Statement:
    def __init__(
        self, header: Header, titles: Sequence[RawRow], rows: Sequence[RawRow], reading: Reading
    ) -> None:
        self._header, self._titles, self._reading = header, titles, reading
        self._notice = reading.notices.add
        self._rows = [
            (row, {name: unguarded(cell) for name, cell in header.cells_by_column(row[1]).items()})
            for row in rows
            if "".join(row[1]).strip()
            and not (isinstance(row[1], LeftOut) or header.is_repeated_by(row[1]))
        ]
        written = [cells for _, cells in self._rows]
        figures = (cells[name] for cells in written for name in header.holding("amount"))
        self._amounts = AmountReader(
            reading.options.decimal_mark, self._notice, (_signed(text)[1] for text in figures)
        )
        dates = [cells["date"] for cells in written]
        dates += (date for _, _, text in titles for date in _DATE_IN_WORDS.findall(text))
        order = reading.options.date_order or reading.house.casino.date_order
        self._times = TimeReader(order, self._notice, lambda: dates)
        self._has_signs = any(_signed(cells.get("amount", ""))[0] < 0 for cells in written)
        debits = [_signed(cells.get("debit", "")) for cells in written]
        # Some banks write every debit with a minus sign. Among plain ones, it is a refund.
        self._are_debits_negative = all(sign < 0 for sign, text in debits if text.strip("0.,$- "))
        self._opening: Stated | None = None
        self._closing: Stated | None = None
        self._period_named: list[str] = []
        self._balance_days: list[str] = []

    def read(self, today: str) -> StatementFile:
        problems, lines, running = ProblemList(), [], []
        for number, title, _ in self._titles:
            self._note_margin(number, title)
        for row, cells in self._rows:
            number, raw, text = row
            try:
                self._check_whole(raw, text)
                if line := self._line(row, cells):
                    balance = self._amount(cells.get("balance", ""))
                    lines.append((number, line))
                    running.append(RunningBalance(number, line.date, line.amount, balance))
            except Refused as error:
                problems.extend(self._reading.problems(error, number, _masked(text)))
        problems.refuse_if_any()
        opening = opening_balance(running, self._opening, self._closing)
        if opening is None:
            self._notice("the statement gives no balance, so a missing line would not show")
        if lines and opening is None and all(line.amount > 0 for _, line in lines):
            self._notice("read every line as money into the bank")
        first, last, states_period = self._period([row.day for row in running], today)
        summary = ev.BankStatementRead(
            first=first,
            last=last,
            opening=opening,
            closing=None if opening is None else opening + sum(row.cents for row in running),
            states_period=states_period,
        )
        return StatementFile(self._reading.source, summary, lines)

    def _period(self, days: Sequence[str], today: str) -> tuple[str, str, bool]:
        named = sorted(set(self._period_named or self._balance_days))
        if named and not (self._period_named or named[0] in days or named[0].endswith("-01")):
            named[0] = add_days(named[0], 1)  # it may be the day that the last statement ended on
        if len(named) > 1 and all(named[0] <= day <= named[-1] for day in days):
            return named[0], max(min(named[-1], today), named[0], *days), True
        if not days:
            raise refusal("the statement has no lines", "Check that this is the right file.")
        return min(days), max(days), False

    def _check_whole(self, cells: list[str], text: str) -> None:
        if isinstance(cells, Broken):
            raise cells.error
        width, last = len(self._header.names), len(cells) - 1
        if "".join(cells[width:]).strip():
            raise refusal(
                f"the row has {len(cells)} cells where the header has {width}",
                'Put quotes around any cell that holds the separator, such as "1,000.00".',
            )
        is_figure_last = last in self._header.amount_places and cells[last].strip()
        may_be_cut = isinstance(cells, Unended) and is_figure_last and not text.endswith('"')
        others_have_cents = len(self._rows) > 1 and not self._amounts.met_amount_without_cents
        if may_be_cut and others_have_cents and not shows_cents(_signed(cells[last])[1]):
            raise cut_line()

    def _line(self, row: RawRow, cells: dict[str, str]) -> ev.BankLineRead | None:
        """None for a row that is no transaction."""
        number, raw, _ = row
        date, description = cells["date"].strip(), " ".join(cells.get("description", "").split())
        if _NOT_POSTED.match(cells.get("status", "")) or _NOT_POSTED.match(date):
            self._notice("left out the pending lines, since the bank may still change them")
            return None
        has_figure = any(cells.get(name, "").strip() for name in STATEMENT.known_by)
        is_balance = any(_is_label(form, description) for form in (_OPENING, _CLOSING))
        is_dated = any(map(str.isdigit, date)) and not any(
            form.match(date) for form in (_OPENING, _CLOSING, _SUM)
        )
        if is_balance or not (has_figure and is_dated):
            labels = (date, description)
            is_summary = any(
                form.match(text) for form in (_OPENING, _CLOSING, _SUM) for text in labels
            )
            if has_figure and not is_summary:
                raise refusal("the row has an amount and no date", "Give every line its date.")
            if not is_summary and self._day_or_none(date):
                raise refusal("the row has no amount", "Give its amount, or delete the row.")
            self._note_margin(number, raw)
            return None
        day = self._times.read_day(split_time_of_day(date)[0])
        if not (cents := self._cents_moved(cells)):
            return None
        refs = (read_ref(cells.get(name, "").strip()) for name in ("check", "ref"))
        ref = next((ref for ref in refs if ref.strip("0")), "")
        told = _masked(read_note(description))
        if (told, _masked(ref)) != (description, ref):
            self._notice("hid what looks like a card or Social Security number")
        told = told[:_LONGEST_DESCRIPTION]
        return ev.BankLineRead(date=day, amount=cents, description=told, ref=_masked(ref) or None)

    def _cents_moved(self, cells: dict[str, str]) -> int:
        if "amount" not in cells:
            debit, credit = (self._amount(cells[name]) or 0 for name in ("debit", "credit"))
            if debit and credit:
                raise refusal("the row has both a debit and a credit", "Give one of them.")
            return credit + (debit if self._are_debits_negative else -debit)
        cents = self._amount(cells["amount"]) or 0
        if self._has_signs or "direction" not in cells:
            return cents
        direction = name_key(cells["direction"])
        goes_out, comes_in = (bool(way.fullmatch(direction)) for way in (_WAY_OUT, _WAY_IN))
        if goes_out == comes_in:
            raise refusal(
                f"no amount has a sign, and '{excerpt(cells['direction'])}' does not say which way"
                " this one went",
                "Write debit or credit there, or give money that left the bank a minus sign.",
            )
        return -cents if goes_out else cents

    def _amount(self, text: str) -> int | None:
        sign, unsigned = _signed(text)
        return (cents := self._amounts.read(unsigned)) and sign * cents

    def _note_margin(self, number: int, cells: Sequence[str]) -> None:
        """Keep the balances and the period that a line gives, such as Opening balance: 1,000.00."""
        pieces = [piece for cell in cells for piece in _label_and_value(cell) if piece.strip()]
        text = " ".join(pieces)
        days = list(filter(None, map(self._day_or_none, _DATE_IN_WORDS.findall(text))))
        is_labelled = False
        for at, piece in enumerate(pieces):
            if _OPENING.match(piece) or _CLOSING.match(piece):
                is_labelled = True
                if (cents := next(self._figures(pieces[at + 1 : at + 3]), None)) is None:
                    continue
                if _CLOSING.match(piece):
                    self._closing = Stated(number, cents)
                else:
                    self._opening = self._opening or Stated(number, cents)
        if is_labelled:
            self._balance_days += days
        elif len(days) == 2 and _PERIOD.search(text):
            self._period_named += days

    def _figures(self, pieces: Sequence[str]) -> Iterator[int]:
        for piece in pieces:
            with suppress(Refused):
                yield self._amount(piece) or 0

    def _day_or_none(self, text: str) -> str | None:
        with suppress(Refused):
            return self._times.read_day(split_time_of_day(text)[0])
        return None


def _is_label(form: re.Pattern[str], description: str) -> bool:
    """A payment to New Balance Shoes is no balance, so only a date may follow the words."""
    found = form.match(description)
    rest = _DATE_IN_WORDS.sub("", description[found.end() :]) if found else ""
    return bool(found) and name_key(rest) in ("", "asof", "on", "at")


def _label_and_value(cell: str) -> Sequence[str]:
    """A title may have its figure in the same cell as its words."""
    found = re.fullmatch(r"(.*?[A-Za-z].*?)[:\s]+([-($]*\d[\d,.]*\)?)\s*", cell[:200])
    is_split = found and not _DATE_IN_WORDS.search(cell[found.end(1) - 12 :][:200])
    return found.groups() if found and is_split else (cell,)


def _signed(text: str) -> tuple[int, str]:
    """Besides a minus sign or parentheses, banks write +500.00, 500.00 CR and 500.00 DR."""
    if marked := _MARKED.fullmatch(text.strip()):
        return -1 if marked[2].upper() == "DR" else 1, marked[1]
    return (1, text.strip()[1:]) if text.strip().startswith("+") else split_sign(text)


def _masked(text: str) -> str:
    """Nothing can ever be taken out of the log, and the bank's words cannot be retyped."""
    return _LONG_NUMBER.sub("[hidden]", text) if private_number_in(text) else text
