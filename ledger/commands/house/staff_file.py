"""The [staff] of a house file, with each key read from its own file."""

from pathlib import Path
from typing import Any

from domain.ids import MOST_ID_CHARACTERS, id_key, tidy
from domain.problems import Refused, suggestion
from domain.settings import Fault
from ledger.commands.house.house_file import HouseFile
from ledger.files.keys import PublicKey, parse_public_key, read_public_key

_SETTINGS = ("key", "approves")


def read_staff(file: HouseFile, folder: Path) -> dict[str, dict[str, Any]]:
    """As a request carries it. A key is a file beside the house file, or else that file's line."""
    faults: list[Fault] = []
    staff: dict[str, dict[str, Any]] = {}
    holders: dict[bytes, str] = {}
    for name, section in file.staff.items():
        key = _member_key(name, section, folder, faults)
        if id_key(name) in map(id_key, staff):
            faults.append(_fault(name, None, "is listed twice", "Give each person one section."))
        elif key and holders.setdefault(key.material, name) != name:
            cause = f"is the key of {holders[key.material]} too"
            faults.append(_fault(name, "key", cause, "Each person makes their own, with keygen."))
        elif key:
            staff[tidy(name)] = {"key": key.line, "approves": section.get("approves", False)}
    if staff and not faults and not (len(staff) > 1 and any(m["approves"] for m in staff.values())):
        remedy = "List two people or more, and give at least one of them: approves = true"
        faults.append(Fault(("staff",), "with these staff nothing could ever be approved", remedy))
    file.refuse(faults)
    return staff


def _member_key(name: str, section: Any, folder: Path, faults: list[Fault]) -> PublicKey | None:
    if not 0 < len(tidy(name)) <= MOST_ID_CHARACTERS or not name.isprintable():
        remedy = f"Use 1 to {MOST_ID_CHARACTERS} printable characters."
        faults.append(_fault(name, None, "is not a usable name", remedy))
        return None
    if not isinstance(section, dict):
        remedy = 'Write [staff.NAME], and under it: key = "NAME.pub"'
        faults.append(_fault(name, None, "is not a section", remedy))
        return None
    for setting in sorted(section.keys() - _SETTINGS):
        cause = f"is an unknown key{suggestion(setting, _SETTINGS)}"
        faults.append(_fault(name, setting, cause, "Remove it, or use one of: key, approves."))
    if not isinstance(section.get("approves", False), bool):
        faults.append(_fault(name, "approves", "is not true or false", "Write it with no quotes."))
    given = section.get("key")
    if not isinstance(given, str) or "\0" in given:
        faults.append(_fault(name, "key", "is missing", 'Add a line such as: key = "ana.pub"'))
        return None
    if "PRIVATE+KEY+" in given:  # not pointed at, since that would print it
        remedy = "It is no longer private: make a new pair, and give the name of the .pub file."
        faults.append(Fault((), f"staff.{name}.key is a private key", remedy))
        return None
    try:
        return parse_public_key(given.strip()) or read_public_key(folder / given)
    except Refused as error:
        [problem] = error.problems
        faults.append(_fault(name, "key", f"cannot be used: {problem}", problem.remedy))
        return None


def _fault(name: str, setting: str | None, cause: str, remedy: str) -> Fault:
    path = ("staff", name, setting) if setting else ("staff", name)
    return Fault(path, f"{'.'.join(path)} {cause}", remedy)
