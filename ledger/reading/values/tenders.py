"""Reading what a slip was paid in."""

from collections.abc import Mapping

from domain.accounting.holdings import TENDERS
from domain.problems import refusal, suggestion
from domain.spelling import name_key
from ledger.reading.cells import excerpt
from ledger.reading.values.ids import read_ref

_OTHER_NAMES = {
    "cash": "currency",
    "check": "checks, cheque, cheques, chk",
    "wire": "wire transfer",
    "chips": "chip",
}
_BY_KEY = {
    name_key(name): tender
    for tender in TENDERS
    for name in (tender, *_OTHER_NAMES[tender].split(","))
}


def read_tender(text: str, house_names: Mapping[str, str]) -> str:
    """One of TENDERS, or nothing if the cell is empty."""
    if not read_ref(text):
        return ""
    own = (tender for name, tender in house_names.items() if name_key(name) == name_key(text))
    if tender := next(own, _BY_KEY.get(name_key(text))):
        return tender
    word = excerpt(text.strip())
    raise refusal(
        f"unknown tender '{word}'{suggestion(word, TENDERS)}",
        f"Use one of {', '.join(TENDERS)}; or map the word under [tenders] in the house file.",
    )
