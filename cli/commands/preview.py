"""What `import --dry-run` shows of how each file was understood."""

from collections.abc import Callable, Iterator

from cli.output import counted
from ledger import FilePreview, Preview

_MOST_PLAYERS_SHOWN = 20


def preview_lines(preview: Preview) -> Iterator[str]:
    for file in preview.files:
        yield from _file_lines(file)
    names = preview.new_players
    more = f", and {len(names) - _MOST_PLAYERS_SHOWN:,} more" * (len(names) > _MOST_PLAYERS_SHOWN)
    yield f"Players never seen before: {', '.join(names[:_MOST_PLAYERS_SHOWN]) or 'none'}{more}"
    yield ""


def _file_lines(file: FilePreview) -> Iterator[str]:
    columns = (
        ours if theirs.lower() == ours else f"{theirs} as {ours}"
        for theirs, ours in file.columns.items()
    )
    span = " to ".join(dict.fromkeys(file.days[:1] + file.days[-1:]))
    yield f"{file.file} is a {file.kind}."
    yield f"Columns: {', '.join(columns)}"
    if file.ignored_columns:
        yield f"Ignored: {', '.join(file.ignored_columns)}"
    yield (
        f"Gaming days: {span} ({counted(len(file.days), 'day')})"
        if span
        else "No entry could be read."
    )
    if file.first_rows:
        yield "First rows, as read:"
        used = [
            name
            for name in dict.fromkeys(file.columns.values())
            if any(name in row for row in file.first_rows)
        ]
        yield from _grid(
            [used, *([row.get(name, "") for name in used] for row in file.first_rows)], str.ljust
        )
        yield "Totals:"
        totals = [
            [total.action, counted(total.rows, "row"), f"{total.amount:,}"] for total in file.totals
        ]
        yield from _grid([*totals, ["all", "", f"{file.total:,}"]], str.rjust)
    yield ""


def _grid(rows: list[list[str]], pad: Callable[[str, int], str]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        cells = [first.ljust(widths[0]), *map(pad, rest, widths[1:])]
        yield f"  {'  '.join(cells)}".rstrip()
