"""Users' text, made harmless wherever it is shown."""

import re
import textwrap

from domain.steps import NextStep, Words, changed

_UNSAFE = (
    r"[\x00-\x1f\x7f-\x9f"  # controls, which start every terminal escape
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # these reorder the text around them
    r"\u2028\u2029"  # line and paragraph separators
    r"\u200b\ufeff"  # invisible, so two ids would look alike
    r"\ud800-\udfff\ufffe\uffff]"  # not characters: UTF-8 or XML cannot hold them
)
_GLUE, _FILLER = "\0", "\1"  # plain text holds neither


def plain(text: str) -> str:
    """Text for one line. Characters that a terminal would act on become visible escapes."""
    if text.isprintable():
        return text
    return changed(text, lambda part: re.sub(_UNSAFE, _escape, part))


def _escape(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()


def width_of(text: str) -> int:
    """How many terminal columns plain text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def unbroken_words(text: str) -> list[str]:
    """The pieces that `wrap` keeps whole."""
    return _glued(text).split(" ")


def _glued(text: str) -> str:
    """With the spaces inside each suggested command replaced, so that no line breaks there."""
    if not isinstance(text, Words):
        return text
    glued = (
        text.voice(part).replace(" ", _GLUE) if isinstance(part, NextStep) else part
        for part in text.parts
    )
    return str(Words(glued, text.voice))


def wrap(text: str, width: int) -> list[str]:
    """Break plain text into lines. A word may be an id, so neither a word nor a command is cut."""
    if width_of(text) <= width:
        return [text]
    text = _glued(text)
    if not text.isascii():  # textwrap counts characters, and some take two columns
        text = "".join(character.ljust(width_of(character), _FILLER) for character in text)
    lines = textwrap.wrap(text, max(width, 1), break_long_words=False, break_on_hyphens=False)
    return [line.replace(_GLUE, " ").replace(_FILLER, "") for line in lines] or [""]


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
