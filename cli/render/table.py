"""A report as aligned text for people.

Laid out here: no table library drops or stacks columns to fit, and each is slow to import or fill.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest

from cli.render.layout import GAP, Panel, Strip, arrange
from cli.render.screen import Screen
from cli.render.text import width_of, wrap
from ledger import Column, Report
from ledger.frontend import MOST_ID_CHARACTERS, Value

UNKNOWN = "-"
_NOTHING = frozenset({UNKNOWN, "", "0", "0.00"})  # a column of these is not missed
_NARROWEST_PROSE = 24
_GAP = " " * GAP
_FILE = Screen()
# Columns whose name ends in one of these hold ids, which may have spaces and yet must not wrap.
_ID_WORDS = frozenset(
    {"account", "by", "dealer", "entry", "file", "hand", "id", "player", "ref", "stream", "table"}
)
_SERIAL_WORDS = frozenset({"line", "position", "version", "year"})  # numbers that are typed back in


def table_text(report: Report, screen: Screen = _FILE) -> str:
    blocks = [[screen.bold(line) for line in wrap(screen.showable(report.title), screen.width)]]
    notes = list(report.notes)
    if report.rows:
        panels, left_out = arrange(_strips(report, screen), screen.width)
        blocks += [list(_panel_lines(panel, screen)) for panel in panels]
        missed = (strip.heading for strip in left_out if not _NOTHING.issuperset(strip.cells))
        if names := ", ".join(missed):
            notes.append(f"Left out to fit: {names}. Use --format csv to see every column.")
    else:
        blocks.append(["Nothing to report."])
    blocks.append([line for note in notes for line in wrap(screen.showable(note), screen.width)])
    return "\n\n".join("\n".join(block) for block in blocks if any(block)) + "\n"


def _strips(report: Report, screen: Screen) -> list[Strip]:
    totals = report.totals if len(report) > 1 else {}
    strips: list[Strip] = []
    for column in report.columns:
        total = "Total" if totals and not strips else ""
        if column.name in totals:
            total = _cells(column, [totals[column.name]], screen)[0]
        strips.append(_strip(column, [row[column.name] for row in report.rows], total, screen))
    return strips


def _strip(column: Column, values: Sequence[Value], total: str, screen: Screen) -> Strip:
    heading = screen.showable(column.name.replace("_", " "))
    cells = _cells(column, values, screen)
    widest = max(len(total), *map(width_of, cells))
    snug = max(widest, _two_line_width(heading))
    tight = snug
    if column.kind == "text" and _last_word(column) not in _ID_WORDS and snug > _NARROWEST_PROSE:
        tight = max(_NARROWEST_PROSE, _two_line_width(heading), _longest_word(cells))
    is_amount = column.kind in ("money", "percent") or Decimal in map(type, values)
    return Strip(
        heading,
        cells,
        total,
        roomy=max(widest, width_of(heading)),
        snug=snug,
        tight=tight,
        right_aligned=(is_amount or column.kind == "count") and tight == snug,
        minor=column.minor,
        identifies=not (is_amount or column.totalled),
    )


def _cells(column: Column, values: Sequence[Value], screen: Screen) -> list[str]:
    unit = "%" if column.kind == "percent" else ""
    is_quantity = column.kind != "text" and _last_word(column) not in _SERIAL_WORDS

    def shown(value: Value) -> str:
        if isinstance(value, Decimal):
            return f"{value:z,f}{unit}"
        if isinstance(value, str):
            return screen.showable(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if value is None:
            return UNKNOWN
        return f"{value:,}{unit}" if is_quantity else str(value)

    return [shown(value) for value in values]


def _last_word(column: Column) -> str:
    return column.name.rpartition("_")[2]


def _longest_word(cells: Sequence[str]) -> int:
    """A word longer than any id is left to stick out, so that it cannot widen every row."""
    widths = (width_of(word) for cell in set(cells) for word in cell.split(" "))
    return max((width for width in widths if width <= MOST_ID_CHARACTERS), default=0)


def _two_line_width(heading: str) -> int:
    words = heading.split(" ")
    return min(
        max(width_of(" ".join(words[:at])), width_of(" ".join(words[at:])))
        for at in range(len(words))
    )


def _panel_lines(panel: Panel, screen: Screen) -> Iterator[str]:
    rule = screen.dim(_GAP.join(screen.rule(width) for _, width in panel))
    headings = [wrap(strip.heading, width) for strip, width in panel]
    depth = max(map(len, headings))
    yield from map(screen.bold, _lines(panel, [[""] * (depth - len(h)) + h for h in headings]))
    yield rule
    yield from _lines(panel, _wrapped_cells(panel))
    if any(strip.total and strip.right_aligned for strip, _ in panel):
        yield rule
        yield from map(screen.bold, _lines(panel, [[strip.total] for strip, _ in panel]))


def _wrapped_cells(panel: Panel) -> Sequence[Sequence[str]]:
    """Each strip's cells, one a printed line: blank beside prose that runs on."""
    if all(width >= strip.snug for strip, width in panel):
        return [strip.cells for strip, _ in panel]
    wrapped = [[wrap(cell, width) for cell in strip.cells] for strip, width in panel]
    lines = [line for row in zip(*wrapped, strict=True) for line in zip_longest(*row, fillvalue="")]
    return list(zip(*lines, strict=True))


def _lines(panel: Panel, columns: Sequence[Sequence[str]]) -> list[str]:
    padded = [
        _padded(cells, width, right_aligned=strip.right_aligned)
        for (strip, width), cells in zip(panel, columns, strict=True)
    ]
    return [_GAP.join(cells).rstrip(" ") for cells in zip(*padded, strict=True)]


def _padded(cells: Sequence[str], width: int, *, right_aligned: bool) -> list[str]:
    pad = str.rjust if right_aligned else str.ljust
    return [
        pad(cell, width if cell.isascii() else width + len(cell) - width_of(cell)) for cell in cells
    ]
