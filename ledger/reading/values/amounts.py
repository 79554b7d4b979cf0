"""Amounts as people write them, read into cents."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from domain.money import MOST_CENTS, dollars
from domain.problems import Refused, refusal
from domain.steps import parameter, words
from ledger.reading.cells import Number, excerpt

_CURRENCY = re.compile(r"\A(?:US\$|\$|USD)|(?:\$|USD)\Z", re.IGNORECASE)
_CLEAN = re.compile(r"[0-9]{1,9}\.[0-9]{2}")
_TWO_WAYS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_SIGNED = re.compile(r"\A\$?\s*[-+\u2212\u2013(].*[0-9]|[0-9]\s*[-\u2212]\Z")
_NEGATIVE = re.compile(r"\$? *(?:[-\u2212\u2013](.+)|\((.+)\))|(.+)[-\u2212]")
_DASH = re.compile(r"[-\u2013\u2014]")  # zero, in a spreadsheet's accounting format
# What is left of 0.1 + 0.2 when all of a float's digits are printed
_FLOAT_NOISE = re.compile(r"0{4,}[0-9]+|9{4,}[0-9]+")
_FLOAT_DIGITS = range(15, 18)
_MOST_DIGITS = 40
_MARK_NAMES = {".": "point", ",": "comma"}


def _form(mark: str, grouping: str) -> re.Pattern[str]:
    gap = f"[{grouping} '\u2019\u00a0\u2009\u202f]"
    grouped = f"[1-9][0-9]{{0,2}}(?P<gap>{gap})[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*"
    return re.compile(f"(?P<whole>{grouped}|[0-9]*)(?:[{mark}](?P<fraction>[0-9]+))?")


_FORMS = {".": _form(".", ","), ",": _form(",", ".")}


def _bare(text: str) -> str:
    return _CURRENCY.sub("", text.strip(), count=1).strip()


def mark_shown(text: str) -> str | None:
    """The decimal mark that this amount proves, if it reads only one way."""
    if isinstance(text, Number):
        return None
    bare = _bare(text)
    fitting = [mark for mark, form in _FORMS.items() if form.fullmatch(bare)]
    return fitting[0] if len(fitting) == 1 else None


def split_sign(text: str) -> tuple[int, str]:
    """1 or -1, and the amount without its sign. A loss is written as -500, 500- or (500)."""
    found = _NEGATIVE.fullmatch(text.strip())
    amount = found and next(filter(None, found.groups()))
    if not amount or not any(map(str.isdigit, amount)):
        return 1, text
    return -1, type(text)(amount)


def shows_cents(text: str) -> bool:
    return re.search(r"(?:[.,][0-9]{2}|\A-)\Z", _bare(text)) is not None


@dataclass
class AmountReader:
    """Reads one file's amounts."""

    stated_mark: str | None
    notice: Callable[[str], None]
    look_ahead: Iterable[str] = ()  # all of them, read once and only if one needs settling
    trusts_file: bool = True  # whether other amounts may settle one that reads two ways
    met_amount_without_cents: bool = False
    _marks_shown: set[str | None] = field(default_factory=set)

    def read(self, text: str) -> int | None:
        if not text.strip():
            return None
        if _CLEAN.fullmatch(text) and not isinstance(text, Number):
            self._marks_shown.add(".")
            return int(text.replace(".", ""))
        bare = _bare(text)
        if _DASH.fullmatch(bare):
            self.notice("read a dash as an amount of zero")
            return 0
        if _TWO_WAYS.fullmatch(bare):
            mark = self._settled_mark(bare)
        else:
            shown = mark_shown(text)
            self._marks_shown.add(shown)
            mark = shown or "."
            if mark == ",":
                self.notice("read the comma as the decimal mark")
        match = _FORMS[mark].fullmatch(bare)
        if not bare or not match:
            raise _not_an_amount(text.strip())
        fraction = match["fraction"] or ""
        self.met_amount_without_cents |= len(fraction) != 2
        return _cents(match["whole"].replace(match["gap"] or " ", ""), fraction, text.strip())

    def _settled_mark(self, bare: str) -> str:
        if self.stated_mark:
            return self.stated_mark
        self._marks_shown.update(map(mark_shown, self.look_ahead))
        marks = [mark for mark in self._marks_shown if mark]
        if len(marks) != 1 or not self.trusts_file:
            raise refusal(
                f"'{bare}' reads two ways, and the file does not settle its decimal mark",
                words(
                    "Give ",
                    parameter("decimal_mark", "."),
                    " or ",
                    parameter("decimal_mark", ","),
                    " or write the amount with its cents.",
                ),
            )
        self.notice(f"took the {_MARK_NAMES[marks[0]]} as the decimal mark, as other rows show")
        return marks[0]


def _cents(whole: str, fraction: str, text: str) -> int:
    significant = len((whole + fraction).lstrip("0"))
    is_float = significant in _FLOAT_DIGITS or len(fraction) in _FLOAT_DIGITS
    if fraction[2:].strip("0") and not (is_float and _FLOAT_NOISE.fullmatch(fraction[2:])):
        raise refusal(f"'{excerpt(text)}' has a fraction of a cent", "Write whole cents.")
    digits = (whole + fraction[:2].ljust(2, "0")).lstrip("0") or "0"
    if len(digits) > _MOST_DIGITS or int(digits) > MOST_CENTS:
        raise refusal(
            f"'{excerpt(text)}' is over the limit of {dollars(MOST_CENTS):,}", "Check the amount."
        )
    return int(digits) + fraction[2:].startswith("9")


def _not_an_amount(text: str) -> Refused:
    if _SIGNED.search(text):
        return refusal(
            f"the amount '{excerpt(text)}' has a sign",
            "Amounts have no sign: the action gives the direction.",
        )
    return refusal(
        f"'{excerpt(text)}' is not an amount", "Write dollars and cents, such as 1250.50."
    )
