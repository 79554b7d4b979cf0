"""What to type first, so that a bare `pitledger` runs on the ledger in some folder."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

THEN = "Then, in PowerShell:" if sys.platform == "win32" else "Then:"


def setup_lines(folder: Path) -> list[str]:
    place = f"./{folder}" if str(folder).startswith("-") else str(folder)
    scripts = sysconfig.get_path("scripts")
    variables = [name for name in ("PITLEDGER_DB", "PITLEDGER_SCHEMA") if os.environ.get(name)]
    if sys.platform == "win32":
        go = f"cd -LiteralPath {_for_powershell(place)}"
        find = f"$env:Path = {_for_powershell(scripts + ';')} + $env:Path"
        forget = f"Remove-Item {', '.join(f'Env:{name}' for name in variables)}"
    else:
        go = f"cd {shlex.quote(place)}"
        find = f'export PATH={shlex.quote(scripts)}:"$PATH"'
        forget = f"unset {' '.join(variables)}"
    needed = {go: True, find: shutil.which("pitledger") is None, forget: bool(variables)}
    return [line for line, is_needed in needed.items() if is_needed]


def _for_powershell(text: str) -> str:
    """PowerShell reads curly quotes as straight ones, so they are doubled too."""
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
