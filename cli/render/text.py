"""Users' text, made harmless wherever it is shown."""

import re

_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f"  # controls, which start every terminal escape
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # these reorder the text around them
    r"\u2028\u2029"  # line and paragraph separators
    r"\u200b\ufeff"  # invisible, so two ids would look alike
    r"\ud800-\udfff\ufffe\uffff]"  # not characters: UTF-8 or XML cannot hold them
)
# A spreadsheet in a decimal-comma locale starts a new cell at each semicolon, quoted or not.
# Some also take the full-width forms of the four signs.
_FORMULA_START = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")


def plain(text: str) -> str:
    """Text for one terminal line, with anything that would act there as a visible escape."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def csv_text(text: str) -> str:
    """Plain text for a CSV cell, with an apostrophe wherever a formula could start."""
    return _FORMULA_START.sub("'", plain(text))


def width_of(text: str) -> int:
    """How many terminal columns plain text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrap(text: str, width: int) -> list[str]:
    """Break plain text at spaces only, because a long word may be an id, a path or an amount."""
    if width_of(text) <= width:
        return [text]
    lines: list[str] = []
    room = 0
    for word in filter(None, text.split(" ")):
        needed = width_of(word)
        if needed < room:
            lines[-1] += f" {word}"
            room -= needed + 1
        else:
            lines.append(word)
            room = width - needed
    return lines or [""]
