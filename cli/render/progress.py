"""A progress bar that costs nothing unless someone is watching slow work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from cli.render.screen import screen_of

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 0.5
REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield `update(done, total)`; a total of 0 is unknown. The bar is erased at the end."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    bar = _Bar(label)
    try:
        yield bar.update
    finally:
        bar.erase()


class _Bar:
    """Drawn by `update` itself, so there is no thread to outlive the work or to upset a fork."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._next_draw = monotonic() + QUIET_SECONDS
        self._display: Progress | None = None

    def update(self, done: int, total: int) -> None:
        now = monotonic()
        if now < self._next_draw:
            return
        self._next_draw = now + REDRAW_SECONDS
        if self._display is None:
            self._display = _new_display()
            label = screen_of(sys.stderr).showable(self._label)
            self._display.add_task(label, completed=done, total=total or None)
            self._display.start()
            self._display.console.show_cursor()  # else a killed run leaves it hidden
        task = self._display.task_ids[0]
        self._display.update(task, completed=done, total=total or None, refresh=True)

    def erase(self) -> None:
        if self._display is not None:
            self._display.stop()


def _new_display() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(file=sys.stderr),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,  # results must stay on stdout
    )
