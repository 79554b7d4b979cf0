"""Names and ids without the differences that come only from how they were typed or saved."""

import html
import re
import unicodedata
from functools import lru_cache

from domain.ids import MOST_ID_CHARACTERS, tidy

USUAL_ID = re.compile(rf"[-A-Za-z0-9]{{0,{MOST_ID_CHARACTERS}}}")
# An export may write 007 as ="007" or '007, and a number format may write 1234 as 1,234.00.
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
PLACEHOLDER = re.compile(
    r"""[(<\[]?(?:[-_.?*/"\s]*|0+|x+|n[./]?a\.?|n/r|none|null|nil|nan|\\n|tb[ad]|unknown|blank"""
    r"|missing|pending|manual|undefined|no[- ]?(?:ref|slip)|not applicable)[)>\]]?",
    re.IGNORECASE,
)


def plain_id(name: str) -> str:
    """An id without invisible characters, curly quotes or a spreadsheet's number format."""
    if USUAL_ID.fullmatch(name):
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
    """A tidied ref. A placeholder such as "n/a" or "-" becomes the empty string."""
    return "" if PLACEHOLDER.fullmatch(name := plain_id(name)) else name


@lru_cache(maxsize=4096)
def name_key(text: str) -> str:
    """The key of a column's or action's name, whatever its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", tidy(text).casefold())
