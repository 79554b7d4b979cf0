"""Who may open the files and folders that pitledger makes.

They hold the casino's figures and its patrons' names, so each is made for its owner alone. The one
way to share them is to name a group in PITLEDGER_GROUP, whose members may then read and write them.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Literal

from domain.problems import refusal

GROUP_VARIABLE = "PITLEDGER_GROUP"
# A private key is never shared with the group, and a public key is for anyone.
Audience = Literal["owner", "group", "anyone"]
_OWNER_ONLY_FILE, _GROUP_FILE = 0o600, 0o660
_OWNER_ONLY_FOLDER, _GROUP_FOLDER = 0o700, 0o2770  # what is put in it later gets the same group


def create(path: Path, audience: Audience = "group") -> BinaryIO:
    """Open a file that must not exist yet. Nobody else can open it, even for a moment."""
    if audience == "anyone":
        return path.open("xb")
    group = sharing_group() if audience == "group" else None
    if sys.platform == "win32":
        from ledger.files.windows_access import create_file

        return os.fdopen(create_file(path, group), "wb")
    handle = os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, _OWNER_ONLY_FILE)
    stream = os.fdopen(handle, "wb")
    if group:
        try:
            os.chown(handle, -1, int(group))
            os.fchmod(handle, _GROUP_FILE)
        except OSError:
            stream.close()
            path.unlink()
            raise
    return stream


def create_if_missing(path: Path) -> None:
    """For a file that other code will open, and would otherwise make for anyone to read."""
    with suppress(FileExistsError):
        create(path).close()


def match_access(side_file: Path, main: Path) -> None:
    """Let into a file that SQLite has just made exactly those whom its main file lets in.

    SQLite copies the mode, but gives the user's own group, or on Windows the folder's access list.
    """
    with suppress(OSError):  # it is absent, or another user made it and has done this
        if sys.platform == "win32":
            from ledger.files.windows_access import copy_access_list

            copy_access_list(main, side_file)
        elif (group := main.stat().st_gid) != side_file.stat().st_gid:
            os.chown(side_file, -1, group)


def create_folder(path: Path) -> None:
    """Make a folder that must not exist yet."""
    group = sharing_group()
    if sys.platform == "win32":
        from ledger.files import windows_access

        windows_access.create_folder(path, group)
        return
    path.mkdir(_OWNER_ONLY_FOLDER)
    if group:
        os.chown(path, -1, int(group))
        path.chmod(_GROUP_FOLDER)


def sharing_group() -> str | None:
    """The system's id for the group that PITLEDGER_GROUP names, if it is set."""
    name = os.environ.get(GROUP_VARIABLE)
    if not name:
        return None
    group = _group_id(name)
    if group is None:
        cause = f"{GROUP_VARIABLE} is {name}, and you belong to no group of that name"
        raise refusal(cause, f"Name one of your groups, or unset {GROUP_VARIABLE}.")
    return group


def _group_id(name: str) -> str | None:
    if sys.platform == "win32":
        from ledger.files.windows_access import account_id

        return account_id(name)
    import grp

    try:
        group = grp.getgrnam(name).gr_gid
    except KeyError:
        return None
    return str(group) if os.geteuid() == 0 or group in (os.getegid(), *os.getgroups()) else None
