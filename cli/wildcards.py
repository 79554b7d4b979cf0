"""Patterns such as *.csv, which Windows' shells hand on as they were typed."""

import glob
from collections.abc import Iterable, Iterator
from os.path import isfile, lexists
from pathlib import Path

from ledger import Problem, Refused

_OPEN_IN_EXCEL = "~$"


def expanded(paths: Iterable[Path]) -> Iterator[Path]:
    """Only * and ? are wildcards, as on Windows. A file with that very name is taken as it is."""
    for path in paths:
        typed = str(path)
        if lexists(typed) or not {"*", "?"}.intersection(typed):
            yield path
            continue
        # Unlike Path.glob, this leaves hidden files out, and takes a pattern with a drive.
        found = map(Path, filter(isfile, glob.glob(typed.replace("[", "[[]"))))  # noqa: PTH207
        matches = sorted(match for match in found if not match.name.startswith(_OPEN_IN_EXCEL))
        if not matches:
            raise Refused(Problem("no such file", "Check the folder and the pattern.", typed))
        yield from matches
