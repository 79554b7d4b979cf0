"""Ids as they are typed, pasted and exported, read so that one person or slip is one."""

import re

from domain.ids import ANONYMOUS, DEALER, MOST_ID_CHARACTERS, tidy
from domain.problems import refusal
from domain.spelling import PLACEHOLDER, USUAL_ID, plain_id, plain_ref
from domain.steps import parameter, words
from ledger.reading.cells import Memo, excerpt, read_note

_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]+)?[Ee]\+[0-9]+")
_WHOLE_NUMBER = re.compile(r"([0-9]+)\.0")  # an id that passed through a float
_ERROR = re.compile(
    r"#(?:[^\W\d]/[^\W\d]|NV|\S{1,9}[!?]|GETTING_DATA|ERROR|#{2,})|Err:[0-9]{3}", re.IGNORECASE
)
_TRAILING_BYTE = f"[{bytes(range(0x80, 0xC0)).decode('cp1252', 'ignore')}\x81-\x9d]"
_MISDECODED = re.compile(f"[Â-Å]{_TRAILING_BYTE}|[â-é]{_TRAILING_BYTE}{{2}}|â€")  # José as JosÃ©


def _checked(text: str) -> str:
    """Refuses an id that is too long, or that lost part of itself on the way."""
    name = tidy(text)
    if name.isalnum() and len(name) <= MOST_ID_CHARACTERS:
        return name
    read_note(name)
    if len(name) > MOST_ID_CHARACTERS:
        raise refusal(
            f"the id '{excerpt(name)}' is over the limit of {MOST_ID_CHARACTERS} characters",
            "Use a shorter id.",
        )
    if _SCIENTIFIC.fullmatch(name):
        raise refusal(
            f"a spreadsheet turned an id into {name}, and its digits are lost",
            "Export it again with the column formatted as text.",
        )
    if "\ufffd" in name:
        raise refusal(f"the id '{name}' has lost a character to a wrong encoding", "Retype it.")
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(name)) else name


def read_id(text: str) -> str:
    if USUAL_ID.fullmatch(text):
        return str(text)  # a plain str, since a subclass such as Number cannot be stored
    name = _checked(plain_id(text))
    if _ERROR.fullmatch(name):
        raise refusal(
            f"a cell holds the spreadsheet error {name}",
            "Mend the formula, or widen the column, and save the file again.",
        )
    if _MISDECODED.search(name):
        raise refusal(
            f"the id '{name}' was garbled when a UTF-8 file was opened as Windows-1252",
            words(
                "Retype it. If this file is UTF-8 with a damaged line, give ",
                parameter("encoding", "utf-8"),
                " to find the line.",
            ),
        )
    return name


def read_ref(text: str) -> str:
    is_usual = not text or (USUAL_ID.fullmatch(text) and not PLACEHOLDER.fullmatch(text))
    return str(text) if is_usual else read_id(plain_ref(text))


def _as_player(name: str) -> str:
    lowered = name.lower()
    return lowered if lowered == DEALER or lowered.partition(":")[0] == ANONYMOUS else name


# These read alike in every file, so that a feed's many small calls share them.
IDS, PLAYERS = Memo(read_id), Memo(lambda text: _as_player(read_id(text)))
