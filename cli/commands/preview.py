"""What `import --dry-run` shows of how each file was understood."""

from collections.abc import Callable

from cli.output import counted, say
from ledger import FilePreview, Preview

_MOST_PLAYERS_SHOWN = 20


def show_preview(preview: Preview) -> None:
    for file in preview.files:
        _show_file(file)
    names = preview.new_players
    more = f", and {len(names) - _MOST_PLAYERS_SHOWN:,} more" * (len(names) > _MOST_PLAYERS_SHOWN)
    say(f"Players never seen before: {', '.join(names[:_MOST_PLAYERS_SHOWN]) or 'none'}{more}")
    say()


def _show_file(file: FilePreview) -> None:
    columns = (
        ours if theirs.lower() == ours else f"{theirs} as {ours}"
        for theirs, ours in file.columns.items()
    )
    span = " to ".join(dict.fromkeys(file.days[:1] + file.days[-1:]))
    say(f"{file.file} is a {file.kind}.")
    say(f"Columns: {', '.join(columns)}")
    if file.ignored_columns:
        say(f"Ignored: {', '.join(file.ignored_columns)}")
    say(f"Gaming days: {span} ({counted(len(file.days), 'day')})" if span else "It has no entries.")
    if file.first_rows:
        say("First rows, as read:")
        used = [
            name
            for name in dict.fromkeys(file.columns.values())
            if any(name in row for row in file.first_rows)
        ]
        _show_grid(
            [used, *([row.get(name, "") for name in used] for row in file.first_rows)], str.ljust
        )
        say("Totals:")
        totals = [
            [total.action, counted(total.rows, "row"), f"{total.amount:,}"] for total in file.totals
        ]
        _show_grid([*totals, ["all", "", f"{file.total:,}"]], str.rjust)
    say()


def _show_grid(rows: list[list[str]], pad: Callable[[str, int], str]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        cells = [first.ljust(widths[0]), *map(pad, rest, widths[1:])]
        say(f"  {'  '.join(cells)}".rstrip())
