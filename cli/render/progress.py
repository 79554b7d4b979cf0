"""A progress bar that costs nothing unless someone is watching slow work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from time import monotonic

from cli.render.screen import screen_of

QUIET_SECONDS = 0.5
REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield `update(done, total)`; a total of 0 is unknown. The bar is erased at the end."""
    is_watched, next_draw = sys.stderr.isatty(), monotonic() + QUIET_SECONDS

    @cache
    def drawing() -> Callable[..., None]:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        # No thread redraws the bar, since one could outlive the work. Results stay on stdout.
        console = Console(file=sys.stderr, emoji=False)
        bar = Progress(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
        task = bar.add_task(escape(screen_of(sys.stderr).showable(label)), total=None)
        shown.enter_context(bar)
        console.show_cursor()  # else a killed run leaves it hidden
        return partial(bar.update, task, refresh=True)

    def update(done: int, total: int) -> None:
        nonlocal next_draw
        if is_watched and monotonic() >= next_draw:
            next_draw = monotonic() + REDRAW_SECONDS
            drawing()(completed=done, total=total or None)

    with ExitStack() as shown:
        yield update
