"""A report as aligned text for people.

`fitting` chooses the columns that fit the screen, and terminaltables3 draws them.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache

from terminaltables3 import AsciiTable

from domain.ids import MOST_ID_CHARACTERS
from domain.steps import parameter, words
from ledger.formats.command_line import as_typed
from ledger.formats.fitting import GAP, Panel, Strip, arrange, span
from ledger.formats.screen import Screen
from ledger.formats.text import unbroken_words, width_of, wrap
from projections.report import Column, Report, Value

UNKNOWN = "-"
_NOTHING = frozenset({UNKNOWN, "", "0", "0.00"})  # nobody misses a column of only these
_NARROWEST_PROSE = 24
_INDENT = " " * 4
_FILE = Screen()
# Columns whose name ends in one of these hold ids, which may have spaces and yet must not wrap.
_ID_WORDS = frozenset(
    {"account", "by", "dealer", "entry", "file", "hand", "id", "player", "ref", "stream", "table"}
)
_SERIAL_WORDS = frozenset({"line", "position", "version", "year"})  # numbers that are typed back in
_Row = Mapping[str, Value]


def table_text(report: Report, screen: Screen = _FILE) -> str:
    blocks = [[screen.bold(line) for line in wrap(screen.showable(report.title), screen.width)]]
    notes = [*report.notes]
    if report.rows:
        rows, subtotals = _with_subtotals(report)
        strips = _strips(report, rows, screen)
        below = _too_wide_for_the_line(report, strips, screen.width)
        panels, left_out = arrange([strip for strip in strips if strip not in below], screen.width)
        for panel in panels:
            blocks.append(list(_panel_lines(panel, below, subtotals, screen)))
            below = []
        if names := ", ".join(strip.heading for strip in left_out if not strip.empty):
            hint = words(" Use ", parameter("form", "csv"), " to see every column.")
            notes.append(as_typed(words(f"Left out to fit: {names}.", hint)))
    else:
        blocks.append(["Nothing to report."])
    blocks.append([line for note in notes for line in wrap(screen.showable(note), screen.width)])
    return "\n\n".join("\n".join(block) for block in blocks if any(block)) + "\n"


def _with_subtotals(report: Report) -> tuple[Sequence[_Row], set[int]]:
    """The rows to print, and the places of the subtotals among them."""
    lines = list(_grouped_lines(report))
    return [row for row, _ in lines], {place for place, (_, is_sum) in enumerate(lines) if is_sum}


def _grouped_lines(report: Report) -> Iterator[tuple[_Row, bool]]:
    """Each row, with whether it is a subtotal."""
    blank = dict.fromkeys((column.name for column in report.columns), "")
    first, by = report.columns[0].name, report.subtotal_by or ""
    for name, group in (report.groups or {None: report}).items():
        if report.then_by:
            yield from _grouped_lines(replace(group, subtotal_by=report.then_by, then_by=None))
        else:
            yield from ((row, False) for row in group)
        if group is not report:
            label = f"{name or UNKNOWN} total" if first == by else "Subtotal"
            yield {**blank, **group.shown_totals, by: name, first: label}, True


def _strips(report: Report, rows: Sequence[_Row], screen: Screen) -> list[Strip]:
    totals = report.shown_totals if len(report) > 1 else {}
    strips: list[Strip] = []
    for column in report.columns:
        total = "Total" if totals and not strips else ""
        if column.name in totals:
            total = _cells(column, [totals[column.name]], screen)[0]
        strips.append(_strip(column, [row[column.name] for row in rows], total, screen))
    return strips


def _too_wide_for_the_line(report: Report, strips: Sequence[Strip], width: int) -> list[Strip]:
    """The columns of prose to print under their rows, unless the line has room for them all."""
    below = [
        strip
        for column, strip in zip(report.columns[1:], strips[1:], strict=True)
        if column.below or column.name == "next"
    ]
    needed = span([strip.snug for strip in strips if strip in below or not strip.minor])
    return below if needed > width else []


def _strip(column: Column, values: Sequence[Value], total: str, screen: Screen) -> Strip:
    heading = screen.showable(column.label or column.name.replace("_", " "))
    cells = _cells(column, values, screen)
    widest = max(len(total), *map(width_of, set(cells)))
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
        empty=_NOTHING.issuperset(cells),
        identifies=not (is_amount or column.totalled),
    )


def _cells(column: Column, values: Sequence[Value], screen: Screen) -> list[str]:
    unit = "%" if column.kind == "percent" else ""
    is_quantity = column.kind != "text" and _last_word(column) not in _SERIAL_WORDS

    showable = cache(screen.showable)  # most cells repeat down a column

    def shown(value: Value) -> str:
        if isinstance(value, Decimal):
            return f"{value:z,f}{unit}"
        if isinstance(value, str):
            return showable(value)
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
    widths = (width_of(word) for cell in set(cells) for word in unbroken_words(cell))
    return max((width for width in widths if width <= MOST_ID_CHARACTERS), default=0)


def _two_line_width(heading: str) -> int:
    parts = heading.split(" ")
    return min(
        max(width_of(" ".join(parts[:at])), width_of(" ".join(parts[at:])))
        for at in range(len(parts))
    )


class _Grid(AsciiTable):  # type: ignore[misc]
    """Draws a panel a row at a time, so that prose can go between the rows."""

    CHAR_INNER_VERTICAL = CHAR_INNER_INTERSECT = " " * GAP

    def __init__(self, panel: Panel, screen: Screen) -> None:
        super().__init__([])
        self.CHAR_INNER_HORIZONTAL = screen.rule(1)
        self.outer_border, self.padding_left, self.padding_right = False, 0, 0
        self.justify_columns = {
            place: "right" for place, (strip, _) in enumerate(panel) if strip.right_aligned
        }
        self.widths = [width for _, width in panel]
        columns = (f"{{:{'>' if strip.right_aligned else '<'}{width}}}" for strip, width in panel)
        self._one_line = self.CHAR_INNER_VERTICAL.join(columns)
        self._line_width = span(self.widths)

    def rule(self) -> str:
        return "".join(self.horizontal_border("row", self.widths))

    def lines(self, row: Sequence[str], *, at_bottom: bool = False) -> list[str]:
        line = self._one_line.format(*row)
        if len(line) == self._line_width and line.isascii():  # nothing to wrap or to measure
            return [line.rstrip(" ")]
        cells = list(map(wrap, row, self.widths))
        height = max(map(len, cells))
        texts = ["\n" * at_bottom * (height - len(cell)) + "\n".join(cell) for cell in cells]
        drawn = self.gen_row_lines(texts, "row", self.widths, height)
        return ["".join(line).rstrip(" ") for line in drawn]


def _panel_lines(
    panel: Panel, below: Sequence[Strip], subtotals: Collection[int], screen: Screen
) -> Iterator[str]:
    grid, strips = _Grid(panel, screen), [strip for strip, _ in panel]
    yield from map(screen.bold, grid.lines([strip.heading for strip in strips], at_bottom=True))
    yield screen.dim(grid.rule())
    for place, row in enumerate(zip(*(strip.cells for strip in strips), strict=True)):
        if place - 1 in subtotals:
            yield ""
        yield from map(screen.bold, grid.lines(row)) if place in subtotals else grid.lines(row)
        for text in (strip.cells[place] for strip in below):
            if text not in _NOTHING:
                yield from (_INDENT + line for line in wrap(text, screen.width - len(_INDENT)))
    if any(strip.total and strip.right_aligned for strip in strips):
        yield screen.dim(grid.rule())
        yield from map(screen.bold, grid.lines([strip.total for strip in strips]))
