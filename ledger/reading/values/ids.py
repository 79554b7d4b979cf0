"""Ids as they are typed, pasted and exported, read so that one person or slip is one."""

import html
import re
import unicodedata

from domain.ids import ANONYMOUS, DEALER, MOST_ID_CHARACTERS, tidy
from domain.problems import refusal
from ledger.reading.cells import Memo, excerpt, read_note

_USUAL = re.compile(rf"[-A-Za-z0-9]{{0,{MOST_ID_CHARACTERS}}}")
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]+)?[Ee]\+[0-9]+")
_WHOLE_NUMBER = re.compile(r"([0-9]+)\.0")  # an id that passed through a float
# How an export guards leading zeros, and how a number format dresses an id
_KEPT_AS_TEXT = re.compile(r"""=(?:T\()?"([^"]*)"\)?|(?:=(?=[0-9]+$)|')([-A-Za-z]*[0-9][-\w]*)'?""")
_FORMATTED = re.compile(r"([0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.0+)?")
_ESCAPE = re.compile(r"(&#?\w{2,8};)|_x000[9AD]_")  # from a web page, or from inside a workbook
_UNSEEN = re.compile("[\x01-\x08\x0e-\x1b\x7f\ufe00-\ufe0f]")
_LOOK_ALIKES = {
    **dict.fromkeys(map(ord, "\u2018\u2019\u201b\u02bc\u2032\u00b4`"), "'"),
    **dict.fromkeys(map(ord, "\u201c\u201d"), '"'),
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-"),
    **{0xFEE0 + ord(plain): plain for plain in map(chr, range(128)) if plain.isalnum()},  # wide
}
_ERROR = re.compile(
    r"#(?:[^\W\d]/[^\W\d]|NV|\S{1,9}[!?]|GETTING_DATA|ERROR|#{2,})|Err:[0-9]{3}", re.IGNORECASE
)
_TRAILING_BYTE = f"[{bytes(range(0x80, 0xC0)).decode('cp1252', 'ignore')}\x81-\x9d]"
_MISDECODED = re.compile(f"[Â-Å]{_TRAILING_BYTE}|[â-é]{_TRAILING_BYTE}{{2}}|â€")  # José as JosÃ©
_PLACEHOLDER = re.compile(
    r"""[(<\[]?(?:[-_.?*/"\s]*|0+|x+|n[./]?a\.?|n/r|none|null|nil|nan|\\n|tb[ad]|unknown|blank"""
    r"|missing|pending|manual|undefined|no[- ]?(?:ref|slip)|not applicable)[)>\]]?",
    re.IGNORECASE,
)


def read_typed_id(text: str) -> str:
    """The id letter for letter, which is how format 1 stored it."""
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


def plain_id(name: str) -> str:
    """Without what a reader cannot see, or cannot tell from its like on the keyboard."""
    if _USUAL.fullmatch(name):
        return name
    if not name.isascii():
        name = "".join(char for char in name if unicodedata.category(char) != "Cf")
    name = _ESCAPE.sub(lambda found: html.unescape(found[1] or " "), _UNSEEN.sub("", name))
    name = tidy(name.translate(_LOOK_ALIKES))
    if kept := _KEPT_AS_TEXT.fullmatch(name):
        name = kept[1] or kept[2] or ""
    if number := _FORMATTED.fullmatch(name):
        name = number[1].replace(",", "")
    return " ".join(name.split())


def plain_ref(name: str) -> str:
    """What people put where there is no ref is no ref."""
    return "" if _PLACEHOLDER.fullmatch(name := plain_id(name)) else name


def read_id(text: str) -> str:
    if _USUAL.fullmatch(text):
        return str(text)  # and not a cell's own kind of text, which cannot be stored
    name = read_typed_id(plain_id(text))
    if _ERROR.fullmatch(name):
        raise refusal(
            f"a cell holds the spreadsheet error {name}",
            "Mend the formula, or widen the column, and save the file again.",
        )
    if _MISDECODED.search(name):
        raise refusal(
            f"the id '{name}' was garbled when a UTF-8 file was opened as Windows-1252",
            "Retype it.",
        )
    return name


def read_ref(text: str) -> str:
    is_usual = not text or (_USUAL.fullmatch(text) and not _PLACEHOLDER.fullmatch(text))
    return str(text) if is_usual else read_id(plain_ref(text))


def as_player(name: str) -> str:
    lowered = name.lower()
    return lowered if lowered == DEALER or lowered.partition(":")[0] == ANONYMOUS else name


# These read alike in every file, so that a feed's many small calls share them.
IDS, PLAYERS = Memo(read_id), Memo(lambda text: as_player(read_id(text)))
