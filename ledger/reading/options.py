"""What a user may say to settle a file that can be read two ways."""

import io
from dataclasses import dataclass

from domain.problems import refusal


@dataclass(frozen=True, slots=True)
class ReadOptions:
    decimal_mark: str | None = None  # "." or ","; settles 1.000 and 1,000
    date_order: str | None = None  # "mdy" or "dmy"; overrides the house file's
    encoding: str | None = None  # for text that is not UTF-8, UTF-16 or Windows-1252
    sheet: str | None = None  # for a workbook with more than one log

    def __post_init__(self) -> None:
        if self.decimal_mark not in (None, ".", ","):
            raise refusal(f"'{self.decimal_mark}' is not a decimal mark", "Give '.' or ','.")
        if self.date_order not in (None, "mdy", "dmy"):
            raise refusal(f"'{self.date_order}' is not a date order", "Give mdy or dmy.")
        if self.encoding is not None:
            try:
                io.TextIOWrapper(io.BytesIO(), self.encoding)  # refuses codecs such as base64
            except (LookupError, ValueError):
                raise refusal(
                    f"unknown encoding {self.encoding}", "Give a name such as utf-8 or cp1250."
                ) from None
