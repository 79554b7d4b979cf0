"""Fits a table's columns into a width, without ever cutting a number or an id.

In turn: headings go onto two lines, minor columns are left out, prose wraps, and the table is
split into stacked panels.
"""

from collections.abc import Sequence

from msgspec import Struct

GAP = 2


class Strip(Struct, frozen=True, eq=False):
    """One column, as text that is ready to print."""

    heading: str
    cells: Sequence[str]
    total: str  # empty where there is none
    roomy: int  # its width with nothing wrapped
    snug: int  # with the heading on two lines
    tight: int  # with prose wrapped too
    right_aligned: bool = False
    minor: int = 0
    empty: bool = False  # of anything that a reader would miss
    identifies: bool = False  # whether it can help to tell rows apart


Panel = list[tuple[Strip, int]]  # each strip with the width that it gets


def arrange(strips: Sequence[Strip], width: int) -> tuple[list[Panel], list[Strip]]:
    """The panels to print, and the strips that were left out."""
    kept = _without_spare_minors(strips, width)
    if len(kept) == 1 or span([strip.tight for strip in kept]) <= width:
        groups = [kept]
    else:
        groups, whole = _split(kept, width), _split(strips, width)
        if len(whole) <= len(groups):  # the panels have room for the minor columns after all
            groups, kept = whole, list(strips)
    left_out = [strip for strip in strips if strip not in kept]
    return [_share_out(group, width) for group in groups], left_out


def span(widths: Sequence[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def _without_spare_minors(strips: Sequence[Strip], width: int) -> list[Strip]:
    """Every major strip, and as many minor ones as fit, those that say the most first."""
    kept = {strip for strip in strips if not strip.minor} or {strips[0]}
    for strip in sorted(strips, key=lambda strip: (strip.empty, strip.minor)):
        if span([each.snug for each in kept | {strip}]) <= width:
            kept.add(strip)
    return [strip for strip in strips if strip in kept]


def _split(strips: Sequence[Strip], width: int) -> list[list[Strip]]:
    """As few panels as will do, evenly filled, each led by the strips that name the row."""
    widest = max(strip.tight for strip in strips[1:])
    key = _leading_key(strips, min(width // 2, width - GAP - widest))
    rest = strips[len(key) :]
    key = key or [_row_numbers(strips[0])]
    room = width - span([strip.tight for strip in key])
    groups = _pack(rest, room)
    while room > 0 and len(evener := _pack(rest, room - 1)) == len(groups):
        groups, room = evener, room - 1
    return [[*key, *group] for group in groups]


def _leading_key(strips: Sequence[Strip], room: int) -> list[Strip]:
    """The fewest leading strips that tell the rows apart within `room`, if any do."""
    key: list[Strip] = []
    for strip in strips[:-1]:
        key.append(strip)
        if not strip.identifies or span([each.tight for each in key]) > room:
            break
        if len(set(zip(*(each.cells for each in key), strict=True))) == len(strip.cells):
            return key
    return []


def _row_numbers(beside: Strip) -> Strip:
    numbers = [str(number) for number in range(1, len(beside.cells) + 1)]
    width = max(len("row"), len(numbers[-1]))
    return Strip("row", numbers, "", width, width, width, right_aligned=True)


def _pack(strips: Sequence[Strip], room: int) -> list[list[Strip]]:
    groups: list[list[Strip]] = []
    left = 0
    for strip in strips:
        if GAP + strip.tight > left:
            groups.append([])
            left = room
        groups[-1].append(strip)
        left -= GAP + strip.tight
    return groups


def _share_out(strips: Sequence[Strip], width: int) -> Panel:
    """Spare room goes to prose, evenly; headings unwrap only if all of them can."""
    if span([strip.roomy for strip in strips]) <= width:
        return [(strip, strip.roomy) for strip in strips]
    widths = {strip: strip.tight for strip in strips}
    for _ in range(width - span(list(widths.values()))):
        cramped = [strip for strip in strips if widths[strip] < strip.snug]
        if cramped:
            widths[min(cramped, key=widths.__getitem__)] += 1
    return list(widths.items())
