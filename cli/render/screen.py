"""What the place that text is going to can show."""

import os
from dataclasses import dataclass
from typing import TextIO

from ledger.frontend import plain

USUAL_WIDTH = 80
_LINE = "\N{BOX DRAWINGS LIGHT HORIZONTAL}"


@dataclass(frozen=True, slots=True)
class Screen:
    width: int = USUAL_WIDTH
    encoding: str = "utf-8"
    styled: bool = False

    def showable(self, text: str) -> str:
        """Plain text, with escapes for the characters that the encoding lacks."""
        return plain(text).encode(self.encoding, "backslashreplace").decode(self.encoding)

    def rule(self, width: int) -> str:
        return (_LINE if self.showable(_LINE) == _LINE else "-") * width

    def bold(self, text: str) -> str:
        return f"\x1b[1m{text}\x1b[0m" if self.styled else text

    def dim(self, text: str) -> str:
        return f"\x1b[2m{text}\x1b[0m" if self.styled else text


def screen_of(stream: TextIO) -> Screen:
    encoding = stream.encoding or "utf-8"
    if not stream.isatty():
        return Screen(encoding=encoding)
    from shutil import get_terminal_size  # which loads three compressors

    # The old Windows console prints escapes literally; Windows Terminal sets WT_SESSION.
    takes_escapes = os.environ.get("TERM") != "dumb" and (
        os.name != "nt" or "WT_SESSION" in os.environ
    )
    width = get_terminal_size((USUAL_WIDTH, 0)).columns
    return Screen(width, encoding, takes_escapes and not os.environ.get("NO_COLOR"))
