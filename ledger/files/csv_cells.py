"""Text in a CSV file, kept from being run or changed by the spreadsheet that opens it."""

import re
from typing import Literal

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads UTF-8 as Windows-1252

# A spreadsheet in a decimal-comma locale starts a new cell at each semicolon, quoted or not.
_CELL_START = r"(?:^|(?<=;))"
_FORMULA = r"""[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20]"""  # some take the full-width signs too
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# What it would save as a number, date or truth value: 00417, 1.10, 1E5, 3-4, MAR1, 20:15:07.
_CONVERTED = (
    r"(?![1-9][0-9]{0,10}\Z|0\Z)(?=.{1,40}\Z)"
    rf"(?i:true|false|(?=.*[0-9])(?:[-0-9/:.,%$() ]|(?<=[0-9])[et]\+?(?=[-0-9])|[ap]m|{_MONTH})+)\Z"
)
_MARKED = rf"{_CELL_START}{{mark}}(?={_FORMULA}|\s*')|^{{mark}}(?=[\t\r]|{_CONVERTED})"

# They are compiled when first used, since most commands write no CSV.
_FORMULA_START = rf"{_CELL_START}(?={_FORMULA})"
_NEEDS_MARK = _MARKED.replace("{mark}", "")
_MARK = _MARKED.replace("{mark}", "'")


def escaped(text: str, keep: Literal["to-read", "to-import"] | None = None) -> str:
    """With an apostrophe wherever a formula could start.

    `keep` also stops an id from turning into a number or a date. One that is there to be read is
    written ="00417", which shows as the id. One that will be imported again gets an apostrophe,
    which outlasts any number of saves, and which `unescaped` takes off.
    """
    if keep == "to-import":
        return re.sub(_NEEDS_MARK, "'", text)
    if keep == "to-read" and re.match(_CONVERTED, text):
        return f'="{text}"'
    return re.sub(_FORMULA_START, "'", text)


def unescaped(cell: str) -> str:
    return re.sub(_MARK, "", cell) if "'" in cell else cell
