"""Suggested commands, quoted so that the user's shell hands each word back unchanged."""

import re
import shlex
import sys

PROGRAM = "pitledger"
# PowerShell takes this to mean "read the rest as cmd does". cmd passes it on, and we drop it.
STOP_PARSING = "--%"

_BARE_ON_WINDOWS = re.compile(r"[\w./:=+\\-]+")
_CURLY_QUOTES = re.compile("[\u201c-\u201e]")  # PowerShell reads these as straight ones
_POWERSHELL_WOULD_CHANGE = re.compile(r'[$`"\u201c-\u201e]|\\\Z|\A\Z')


def command_line(*words: object) -> str:
    """`pitledger` and these words. In a message it goes last, after a colon and with no stop."""
    return shell_line(PROGRAM, *words)


def shell_line(program: str, *words: object, platform: str = sys.platform) -> str:
    """For a POSIX shell, or on Windows one line that both cmd and PowerShell read alike."""
    texts = [str(word) for word in words]
    if platform != "win32":
        return shlex.join([program, *texts])
    quoted = " ".join(map(_quoted_for_windows, texts))
    has_variable = quoted.count("%") > 1
    if has_variable:  # each sign goes outside the quotes, so that no pair of them encloses a name
        quoted = re.sub(r"(\\*)%", r'\1\1"%"', quoted)
    needs_stop = has_variable or any(map(_POWERSHELL_WOULD_CHANGE.search, texts))
    line = " ".join([program, *[STOP_PARSING] * needs_stop, quoted]).rstrip()
    # No quoting serves both shells here, and a command that fails beats one that runs a pipe.
    return _CURLY_QUOTES.sub("?", line) if "|" in line or "&" in line else line


def _quoted_for_windows(word: str) -> str:
    if _BARE_ON_WINDOWS.fullmatch(word):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
