"""What a sheet says outside its rows, such as "Gaming Date: 3/1/2026" or "Counted by: K. Park"."""

import re
from collections.abc import Sequence
from itertools import takewhile

from domain.entries.columns import (
    CAGE_NAME,
    COUNT_SIGNERS,
    COUNT_TIME,
    DAY,
    GAMING_DATE,
    SHIFT,
    TABLE,
)
from domain.spelling import name_key, plain_ref

_SIGNATURE = "signature"  # stands for every label that is passed over
_COLUMN_OF = {
    name.strip().replace("_", " "): column.name
    for column in (DAY, GAMING_DATE, SHIFT, TABLE, CAGE_NAME, COUNT_TIME, *COUNT_SIGNERS)
    for name in (column.name, *filter(None, column.other_names.split(",")))
} | {"count date": DAY.name}
_PASSED_OVER = (
    r"(?:\w+ )?signatures?|signed|\w+ed by|witness|supervisor|manager|cashier|dealer|pit boss"
    r"|security|count team|recorder|initials|badge|notes?|comments?|remarks?|printed(?: on)?|page"
)
_NAME = "|".join([*sorted(_COLUMN_OF, key=len, reverse=True), _PASSED_OVER])
_LABEL = re.compile(rf"(?i)({_NAME})\s*[:#]?")
_LABEL_INSIDE = re.compile(rf"(?i)\b((?:{_NAME})\s*:|^(?:\w+ed by|page(?= \d)|gaming da\w+) )")
# Other labels, such as cage and dealer, could be the first cell of an entry.
_NEEDS_NO_COLON = re.compile(r"(?i) by$|sign|date$| day$|^shift|^page|witness|supervisor|manager")
_ANY_LABEL = re.compile(r"[^\W\d_][^:]*:(?!\d)")
_GAP = re.compile(r"\s{2,}|_{2,}|[-.=]{3,}|\s[-|\u2013\u2014]\s")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?i)\b(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}})\b"
)
_NOT_THE_COUNTS_DATE = re.compile(
    r"(?i)\b(?:print|run|generat|export|creat|rev\b|revis|version|as of|updat|week|month|effect)"
)
_CUT_AT_COMMAS = re.compile(rf"(?i)(?:[a-z]{{3,6}}day )?{_DATE.pattern[4:]}")
_NAMED_SHIFT = re.compile(r"(?i)\b(\w+) shift\b")
_EVERY = ("by", "per", "each", "every")
_DAYS = {DAY.name, GAMING_DATE.name}
_MOST_CHARACTERS = 1000


def labelled(cells: Sequence[str]) -> dict[str, str]:
    """Each label of the line, by the name of its column, with its value or with nothing."""
    found: dict[str, str] = {}
    pieces = _pieces(cells)
    for place, piece in enumerate(pieces):
        if label := _LABEL.fullmatch(piece):
            rest = list(takewhile(lambda each: not _is_label(each), pieces[place + 1 : place + 4]))
            value = rest[0] if rest and plain_ref(rest[0]) else ""
            if _CUT_AT_COMMAS.fullmatch(whole := " ".join(rest)) or _CUT_AT_COMMAS.fullmatch(
                whole := " ".join(rest[:2])
            ):
                value = whole
            found.setdefault(_COLUMN_OF.get(label[1].lower(), _SIGNATURE), value)
    return found


def starts_with_label(cells: Sequence[str]) -> bool:
    """A line that is only ruled for a signature counts too."""
    pieces = _pieces(cells)
    if not pieces:
        return True
    is_plain = pieces[0].endswith(":") or _NEEDS_NO_COLON.search(pieces[0])
    return bool(is_plain and _LABEL.fullmatch(pieces[0]))


def is_to_fill_in(cells: Sequence[str]) -> bool:
    """Whether the line starts with a label of any wording, or has a rule to write on."""
    first = next(filter(None, map(str.strip, cells)), "")[:_MOST_CHARACTERS]
    return bool(_ANY_LABEL.match(first)) or any("___" in cell for cell in cells)


def is_signature_line(labels: dict[str, str]) -> bool:
    return any(column.name in labels for column in COUNT_SIGNERS) or _SIGNATURE in labels


def stated_in(lines: Sequence[Sequence[str]], shifts: Sequence[str]) -> dict[str, str]:
    """What these lines say of the rows below them, by column. `shifts` are the house's."""
    stated: dict[str, str] = {}
    dates: set[str] = set()
    for cells in lines:
        labels, text = labelled(cells), " ".join(_pieces(cells))
        if _NOT_THE_COUNTS_DATE.search(text):
            labels.pop(DAY.name, None)
            labels.pop(COUNT_TIME.name, None)
        elif not is_signature_line(labels):
            dates.update(_DATE.findall(text))
        if (
            len(set(_DATE.findall(text))) > 1
            and not _NOT_THE_COUNTS_DATE.search(text)
            and not labels.keys() >= _DAYS
        ):
            labels = {column: labels[column] for column in labels.keys() - _DAYS}  # a range
        for name in _NAMED_SHIFT.findall(text):
            stands_alone = f"{name} shift".lower() in map(str.lower, _pieces(cells))
            if name_key(name) in map(name_key, shifts) or (
                stands_alone and name.lower() not in _EVERY
            ):
                labels[SHIFT.name] = labels.get(SHIFT.name) or name
        stated |= {
            column: re.sub(r"(?i) shift$", "", value)
            for column, value in labels.items()
            if value and column != _SIGNATURE and not re.match(r"(?i)all\b", value)
        }
    if DAY.name in stated and not any(map(str.isdigit, stated[DAY.name])):
        del stated[DAY.name]  # such as "Day: Sunday"
    if len(dates) == 1 and GAMING_DATE.name not in stated:
        stated.setdefault(DAY.name, dates.pop())
    return stated


def _is_label(piece: str) -> bool:
    return piece.endswith(":") or bool(_LABEL.fullmatch(piece) and _NEEDS_NO_COLON.search(piece))


def _pieces(cells: Sequence[str]) -> list[str]:
    """Labels and values, whether they have cells of their own or share one."""
    spaced = (re.sub(r"\s", " ", cell[:_MOST_CHARACTERS]) for cell in cells)
    parts = (part for cell in spaced for part in _GAP.split(cell))
    pieces = (piece.strip(" ,;") for part in parts for piece in _LABEL_INSIDE.split(part.strip()))
    return list(filter(None, pieces))
