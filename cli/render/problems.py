"""The one shape of an error on stderr: where and what, the line itself, and what to do."""

from cli.render.screen import USUAL_WIDTH
from ledger import LedgerError, Problem
from ledger.frontend import as_typed, plain, width_of, wrap

_INDENT = "  "
_ELLIPSIS = "..."
_MOST_CAUSE_COLUMNS = 1000  # a cause may quote a cell, and a cell may be huge


def describe(error: LedgerError) -> str:
    """Every problem, with no final line end. A first line is never wrapped, so grep finds it."""
    blocks = []
    last_remedy = ""
    for problem in error.problems:
        lines = [
            f"error: {_shortened(as_typed(problem.told), _MOST_CAUSE_COLUMNS)}",
            *_quoted(problem),
        ]
        if problem.remedy and problem.remedy != last_remedy:
            remedy = wrap(plain(as_typed(problem.remedy)), USUAL_WIDTH - len(_INDENT))
            lines += [_INDENT + line for line in remedy]
        last_remedy = problem.remedy
        blocks.append("\n".join(lines))
    if error.unlisted:
        blocks.append(f"and {error.unlisted:,} more")
    return "\n\n".join(blocks)


def _quoted(problem: Problem) -> list[str]:
    text = (problem.text or "").rstrip("\r\n")
    margin = f"{_INDENT}{problem.line} | " if problem.line else f"{_INDENT}| "
    return [margin + _shortened(text, USUAL_WIDTH - len(margin))] if text else []


def _shortened(text: str, width: int) -> str:
    shown = plain(text[: width + 1])
    if len(text) <= width and width_of(shown) <= width:
        return shown
    shown = shown[:width]
    while width_of(shown) > width - len(_ELLIPSIS):
        shown = shown[:-1]
    return shown + _ELLIPSIS
