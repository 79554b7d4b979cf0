"""What the first rows of a play log say about its order."""

from datetime import datetime
from itertools import islice, pairwise

from domain.ids import id_key
from domain.problems import Refused, refusal
from ledger.reading.cells import RawRows
from ledger.reading.sheets.sheet import Sheet

_ROWS_SAMPLED = 200


def first_time(sheet: Sheet, rows: RawRows) -> datetime | None:
    """The first time that can be read. Refuses a log whose hands run backwards."""
    if "hand" not in sheet.header.layout.by_name:
        return None
    moments: list[datetime] = []
    latest: dict[tuple[str, str], datetime] = {}
    backward_row: tuple[int, str] | None = None
    for line, cells, text in islice(rows, _ROWS_SAMPLED):
        named = sheet.named_cells(cells, line)
        try:
            stored = sheet.stored_time(named, line)
        except Refused:
            continue  # reported when the row is read
        moment = datetime.fromisoformat(stored)
        moments.append(moment)
        hand = id_key(named.get("table", "")[:200]), named.get("hand", "").strip()
        if hand[1] and moment < latest.setdefault(hand, moment):
            backward_row = backward_row or (line, text)
    steps = [later > earlier for earlier, later in pairwise(moments) if later != earlier]
    if backward_row and steps.count(False) > max(1, 4 * steps.count(True)):
        error = refusal(
            "the file is sorted newest first, so its hands run backwards",
            "Export it oldest first, or reverse the order of its rows.",
        )
        raise Refused(*sheet.problems(error, *backward_row))
    return moments[0] if moments else None
