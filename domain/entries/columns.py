"""The columns of play logs and count sheets. Each is declared here, and nowhere else.

Reading, templates, rejects files and [columns] in the house file all follow these lists.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

CellKind = Literal[
    "time", "day", "table", "id", "ref", "player", "action", "amount", "cards", "text"
]


class SheetColumn(Struct, frozen=True):
    name: str
    holds: CellKind  # which says how its cells are read
    other_names: str = ""  # other headings that mean the same, separated by commas
    # Refuse a misspelling of this heading, since ignoring the column would lose money or cards.
    is_guarded: bool = False
    is_written: bool = True  # whether templates and rejects files have it
    is_signed: bool = False  # whether its amounts may be negative


DAY = SheetColumn("day", "day", "date")
_GAMING = "gaming day, gaming dt, game date, business date, business day, trading date, trading day"
GAMING_DATE = SheetColumn("gaming_date", "day", f"{_GAMING}, trade date", is_written=False)
TABLE = SheetColumn("table", "table", "table id, table no, table number, table name, tbl")
NOTE = SheetColumn("note", "text", "notes, comment, comments, memo, remark, remarks")
# Every sheet ends with these. A row in doubt is kept whole in the note; `problem` marks rejects.
LAST_COLUMNS = (replace(NOTE, is_written=False), SheetColumn("problem", "text", is_written=False))

_ZONE = "tz, tzid, tz name, time zone name, time zone id, utc offset, gmt offset, tz offset"
# These say which day and zone a time is in, and have no value of their own.
BESIDE_TIME = (
    SheetColumn("date", "day", is_written=False),
    GAMING_DATE,
    SheetColumn("time_zone", "text", _ZONE, is_written=False),
    SheetColumn("zone", "text", "offset", is_written=False),
)

_TIME = "timestamp, date time, date and time, event time, local time, time of day, when"
_HAND = "hand id, hand no, hand num, hand number, round, round id, round no, game no"
_PLAYER = "player id, player no, player name, patron, patron id, patron no, customer, guest"
# Any row of a play log may have these. The reader's inner loop takes them in this order.
PLAY_COLUMNS = (
    SheetColumn("time", "time", _TIME),
    TABLE,
    SheetColumn("hand", "id", _HAND),
    SheetColumn(
        "action", "action", "event, event type, action type, type, transaction type, activity"
    ),
    SheetColumn("player", "player", _PLAYER),
    SheetColumn("amount", "amount", "amt, amount usd, value"),
    SheetColumn("cards", "cards", "card", is_guarded=True),
    SheetColumn("ref", "ref", "reference, ref no, reference no, reference number, slip, slip no"),
    SheetColumn("dealer", "id", "dealer id, dealer name, croupier"),
    NOTE,
)

CAGE_NAME = SheetColumn("cage", "id", "window, from cage, from window")
# Only slips have these. A cell that is filled in goes into the slip's `details`, and from there
# into its event's field of the same name. All but the signer are part of the slip's content.
SLIP_COLUMNS = (
    SheetColumn("tender", "text", "tender type, payment method, payment type", is_guarded=True),
    CAGE_NAME,
    SheetColumn("to", "id", "to cage, to window"),
    SheetColumn("pays", "ref", "pays marker"),
    SheetColumn("account", "id", "expense account"),
    SheetColumn("tournament", "id", "tournament name"),
    SheetColumn("signed_by", "id", "signer, signature"),
)

# What is physically counted at a table. Each is a field of the count's event.
TABLE_CELLS = (
    SheetColumn("opener", "amount", "opening, opening tray, open", is_guarded=True),
    SheetColumn("closer", "amount", "closing, closing tray, close", is_guarded=True),
    SheetColumn("drop", "amount", "drop box", is_guarded=True),
    SheetColumn("fees", "amount", "fee, fee box, collection", is_guarded=True),
    SheetColumn("jackpot", "amount", "jackpot circle", is_guarded=True),
)
# Further figures of a table's count. The first three are the count team's own, and are held
# against the slips. Releases 1 and 2 ignored them all.
FURTHER_TABLE_CELLS = (
    SheetColumn("fills", "amount", "fill, total fills, table fills"),
    SheetColumn("credits", "amount", "credit, total credits, table credits"),
    SheetColumn("win", "amount", "win loss, win or loss, net win, table win", is_signed=True),
    SheetColumn("coupons", "amount", "coupon"),
    SheetColumn("reserve", "amount", "jackpot reserve", is_written=False),
)
CAGE_CELLS = (
    SheetColumn("cash", "amount", "currency, cash on hand", is_guarded=True),
    SheetColumn("chips", "amount", "chip inventory", is_guarded=True),
    SheetColumn("checks", "amount", "cheques", is_guarded=True),
    SheetColumn("markers", "amount", "markers held", is_guarded=True),
)
SHIFT = SheetColumn("shift", "text", "shift name")
COUNT_TIME = SheetColumn("count_time", "text", "time, time counted", is_written=False)
OPENED = SheetColumn("opened", "text")
COUNT_SIGNERS = (
    SheetColumn("counted_by", "id", "counter"),
    SheetColumn("verified_by", "id", "verifier"),
)


def column_names() -> list[str]:
    """The names to which the house file may map another system's headings."""
    of_play = (*PLAY_COLUMNS, *BESIDE_TIME, *SLIP_COLUMNS)
    of_counts = (DAY, COUNT_TIME, SHIFT, OPENED, *TABLE_CELLS, *FURTHER_TABLE_CELLS, *CAGE_CELLS)
    return [column.name for column in (*of_play, *of_counts, *COUNT_SIGNERS)]
