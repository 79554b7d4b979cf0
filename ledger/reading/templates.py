"""Empty files to fill in: a play log, count sheets and a house file."""

import io
from importlib.resources import files
from pathlib import Path

from domain.entries.actions import ACTIONS
from domain.problems import Problem, Refused, refusal
from ledger.files.writing import file_error, make_folder, write_whole
from ledger.reading.layout import Layout
from ledger.reading.sheets.kinds import READERS

_LAST_ROW = 1_048_575
_NUMBER_FORMATS = {"time": "yyyy-mm-dd hh:mm:ss", "day": "yyyy-mm-dd", "amount": "#,##0.00"}
_TEXT_FORMAT = "@"  # keeps a long id's digits, and keeps the cards 2-3-4 from becoming a date
_WIDTHS = {"time": 20, "action": 16, "note": 30}


def write_templates(folder: Path, format: str = "csv", *, cage: bool = False) -> list[Path]:  # noqa: A002 (the option's name)
    """Writes all the files, or none if any of them is there already."""
    if format not in ("csv", "xlsx"):
        raise refusal(f"there is no template in the format {format}", "Give csv or xlsx.")
    empty = _empty_csv if format == "csv" else _empty_workbook
    layouts = (layout for layout in READERS if cage or layout.name != "cage")
    contents = {folder / f"{layout.name}.{format}": empty(layout) for layout in layouts}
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


def _empty_csv(layout: Layout) -> bytes:
    return f"{','.join(layout.written)}\n".encode()


def _empty_workbook(layout: Layout) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet(layout.name.title())
        for place, column in enumerate(layout.written):
            shown = _NUMBER_FORMATS.get(layout.by_name[column].holds, _TEXT_FORMAT)
            style = book.add_format({"num_format": shown})
            sheet.set_column(place, place, _WIDTHS.get(column, 13), style)
            if column == "action":
                choices = {"validate": "list", "source": list(ACTIONS)}
                sheet.data_validation(1, place, _LAST_ROW, place, choices)
        sheet.write_row(0, 0, layout.written, book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 0)
    return content.getvalue()
