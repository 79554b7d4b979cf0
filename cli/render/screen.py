"""Finding out what a terminal or a pipe can show."""

import os
from typing import TextIO

from ledger.frontend import USUAL_WIDTH as USUAL_WIDTH
from ledger.frontend import Screen as Screen


def screen_of(stream: TextIO) -> Screen:
    encoding = stream.encoding or "utf-8"
    if not stream.isatty():
        return Screen(encoding=encoding)
    from shutil import get_terminal_size  # loading shutil is slow, and a pipe can do without

    # The old Windows console prints escapes literally; Windows Terminal sets WT_SESSION.
    takes_escapes = os.environ.get("TERM") != "dumb" and (
        os.name != "nt" or "WT_SESSION" in os.environ
    )
    width = get_terminal_size((USUAL_WIDTH, 0)).columns
    return Screen(width, encoding, takes_escapes and not os.environ.get("NO_COLOR"))
