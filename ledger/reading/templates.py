"""Empty files to fill in: a play log, a count sheet and a house file."""

import io
from collections.abc import Sequence
from pathlib import Path

from domain.problems import Problem, Refused, refusal
from ledger.files import file_error, write_whole
from ledger.reading.actions import ACTIONS
from ledger.reading.header import AMOUNT_COLUMNS, COUNT_COLUMNS, PLAY_COLUMNS

_LAST_ROW = 1_048_575
_NUMBER_FORMATS = {
    "time": "yyyy-mm-dd hh:mm:ss",
    "day": "yyyy-mm-dd",
    **dict.fromkeys(AMOUNT_COLUMNS, "#,##0.00"),
}
_TEXT_FORMAT = "@"  # keeps a long id's digits, and keeps the cards 2-3-4 from becoming a date
_WIDTHS = {"time": 20, "action": 16, "note": 30}

HOUSE_FILE = """\
# Your casino and its tables. Edit this file, then run: pitledger setup house.toml
# Amounts are dollars. A line that starts with # is switched off; it shows a default or an example.

[casino]
name = "My Card Room"
timezone = "America/Los_Angeles"  # fixed once anything is booked
day_starts = "06:00"              # when one gaming day gives way to the next; fixed likewise
# date_order = "mdy"              # how your files mean 03/01/2026: "mdy" or "dmy"

# One section for each table, named as your play logs name it.
[tables.CD1]
game = "china-dragon"
ante = 5
opening_tray = 0                  # the chips in the tray on the ledger's first day
# fee = 0.50                      # each player, each hand; 1.00 from an ante of 10 up
# chip = 0.50                     # the smallest chip used to split a pot

[tables.DY1]
game = "dynamite"
ante = 5
opening_tray = 0
opening_jackpot = 0               # the jackpot on the ledger's first day
# max_ante = 100                  # leave it out for no maximum
# jackpot_bet = 1
# card_price = 1                  # of each card drawn
# dealer_keeps = 5                # the highest rank that the dealer holds on to
# ties = "push"                   # or "lose"
# dealer_jackpot = "house"        # or "carry-over"
# paytable = { dynamite = 5, four_high = 3, five_high = 2, six_high = 1, other = 0 }

# Thresholds. Check them against your own jurisdiction's.
# [controls]
# variance_threshold = 0          # a larger count variance needs a person
# currency_report = 10000         # a player's cash in a gaming day, when over this
# cash_log = 3000                 # cash of this much or more
# jackpot_record = 600            # a jackpot payout of this much or more
# w2g_minimum = 2000              # a win of this much or more, from 2026
# w2g_minimum_before_2026 = 600
# w2g_multiple = 300              # and at least this many times the wager
# hold_alert_points = 3           # how far a month's hold may stray from its base

# The hold that you expect, in percent, for a table or a game.
# [controls.base_hold]
# DY1 = 20

# Another system's names for columns and actions: "theirs" = "ours".
# [columns]
# "Card Holder" = "player"

# [actions]
# "CHIP PURCHASE" = "buy-in"

# Your general ledger's names for accounts, used by export: "ours" = "yours".
# [accounts]
# "Revenue:Fees" = "Income:Collection"
"""


def write_templates(folder: Path, format: str = "csv") -> list[Path]:  # noqa: A002 (the option's name)
    """Writes all three files, or none if any of them is there already."""
    if format not in ("csv", "xlsx"):
        raise refusal(f"there is no template in the format {format}", "Give csv or xlsx.")
    empty = _empty_csv if format == "csv" else _empty_workbook
    contents = {
        folder / f"play.{format}": empty(PLAY_COLUMNS),
        folder / f"counts.{format}": empty(COUNT_COLUMNS),
        folder / "house.toml": HOUSE_FILE.encode(),
    }
    try:
        taken = [path for path in contents if path.exists() or path.is_symlink()]
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise file_error(error, folder) from error
    if taken:
        remedy = "Move it, or choose another folder."
        raise Refused(*(Problem("this file already exists", remedy, str(path)) for path in taken))
    for path, content in contents.items():
        write_whole(path, content)
    return list(contents)


def _empty_csv(columns: Sequence[str]) -> bytes:
    return f"{','.join(columns)}\n".encode()


def _empty_workbook(columns: Sequence[str]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Play" if "action" in columns else "Counts")
        for place, column in enumerate(columns):
            style = book.add_format({"num_format": _NUMBER_FORMATS.get(column, _TEXT_FORMAT)})
            sheet.set_column(place, place, _WIDTHS.get(column, 13), style)
            if column == "action":
                choices = {"validate": "list", "source": list(ACTIONS)}
                sheet.data_validation(1, place, _LAST_ROW, place, choices)
        sheet.write_row(0, 0, columns, book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 0)
    return content.getvalue()
