"""Empty files to fill in: a play log, count sheets, a bank statement and a house file."""

import io
from importlib.resources import files
from pathlib import Path

from domain.entries.actions import ACTIONS
from domain.entries.columns import SheetColumn
from domain.problems import Problem, Refused, refusal
from ledger.files.writing import file_error, make_folder, write_whole
from ledger.reading.bank.header import STATEMENT
from ledger.reading.layout import CHOICES_SHEET, Layout
from ledger.reading.sheets.kinds import READERS

_LAST_ROW = 1_048_575
_NUMBER_FORMATS = {"time": "yyyy-mm-dd hh:mm:ss", "day": "yyyy-mm-dd", "amount": "#,##0.00"}
_TEXT_FORMAT = "@"  # keeps a long id's digits, and keeps the cards 2-3-4 from becoming a date
_CHIPS = ("$1", "$5", "$25", "$100", "$500", "coin")
_BILLS = ("$1", "$5", "$10", "$20", "$50", "$100", "coin")
_DENOMINATIONS = {
    "opener": _CHIPS,
    "closer": _CHIPS,
    "drop": _BILLS,
    "cash": _BILLS,
    "chips": _CHIPS[:-1],
}
_WIDTHS = {"time": 20, "action": 16, "note": 30}


def write_templates(
    folder: Path, form: str = "csv", *, cage: bool = False, by_denomination: bool = False
) -> list[Path]:
    """Writes all the files, or none if any of them is there already."""
    if form not in ("csv", "xlsx"):
        raise refusal(f"there is no template in the format {form}", "Give csv or xlsx.")
    empty = _empty_csv if form == "csv" else _empty_workbook
    layouts = [*READERS, STATEMENT] if cage else [one for one in READERS if one.name != "cage"]
    contents = {
        folder / f"{layout.name}.{form}": empty(layout, _columns(layout, by_denomination))
        for layout in layouts
    }
    contents[folder / "house.toml"] = files("ledger.reading").joinpath("house.toml").read_bytes()
    try:
        taken = [path for path in contents if path.exists() or path.is_symlink()]
        make_folder(folder)
    except OSError as error:
        raise file_error(error, folder) from error
    if taken:
        remedy = "Move it, or choose another folder."
        raise Refused(*(Problem("this file already exists", remedy, str(path)) for path in taken))
    for path, content in contents.items():
        write_whole(path, content)
    return list(contents)


def _columns(layout: Layout, by_denomination: bool) -> list[SheetColumn]:
    columns = []
    for name in layout.written:
        sizes = _DENOMINATIONS.get(name, ()) if by_denomination else ()
        columns += [SheetColumn(f"{name} {size}", "amount") for size in sizes]
        columns.append(layout.by_name[name])
    return columns


def _empty_csv(_: Layout, columns: list[SheetColumn]) -> bytes:
    return f"{','.join(column.name for column in columns)}\n".encode()


def _empty_workbook(layout: Layout, columns: list[SheetColumn]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet(layout.name.title())
        for place, column in enumerate(columns):
            style = book.add_format({"num_format": _NUMBER_FORMATS.get(column.holds, _TEXT_FORMAT)})
            sheet.set_column(place, place, _WIDTHS.get(column.name, 13), style)
            if column.holds == "action":  # too many for a list that is written into the cell's rule
                actions = book.add_worksheet(CHOICES_SHEET)
                actions.write_column(0, 0, list(ACTIONS))
                actions.hide()
                source = f"='{CHOICES_SHEET}'!$A$1:$A${len(ACTIONS)}"
                sheet.data_validation(
                    1, place, _LAST_ROW, place, {"validate": "list", "source": source}
                )
        names = [column.name for column in columns]
        sheet.write_row(0, 0, names, book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 0)
    return content.getvalue()
