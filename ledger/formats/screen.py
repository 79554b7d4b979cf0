"""What a terminal, a pipe or a text file can show."""

from msgspec import Struct

from domain.steps import changed, steps_in
from ledger.formats.text import plain

USUAL_WIDTH = 80
_LINE = "\N{BOX DRAWINGS LIGHT HORIZONTAL}"


class Screen(Struct, frozen=True):
    width: int = USUAL_WIDTH
    encoding: str = "utf-8"
    styled: bool = False

    def showable(self, text: str) -> str:
        """Plain text, with escapes for the characters that the encoding lacks."""
        if text.isascii() and text.isprintable() and not steps_in(text):  # as most cells are
            return text
        return changed(plain(text), self._encodable)

    def _encodable(self, text: str) -> str:
        return text.encode(self.encoding, "backslashreplace").decode(self.encoding)

    def rule(self, width: int) -> str:
        return (_LINE if self.showable(_LINE) == _LINE else "-") * width

    def bold(self, text: str) -> str:
        return f"\x1b[1m{text}\x1b[0m" if self.styled else text

    def dim(self, text: str) -> str:
        return f"\x1b[2m{text}\x1b[0m" if self.styled else text
