"""Loading a house file, and pointing at the lines that are wrong in it."""

import codecs
import re
import tomllib
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from domain.house.house import House
from domain.house.house_file import read_house
from domain.problems import Problem, ProblemList, Refused
from domain.settings import Fault
from domain.signoff import private_number_problem
from domain.steps import step, words
from ledger.files.writing import read_start

_MOST_BYTES = 1_000_000
_SECTION = re.compile(r"\s*\[(.+?)\]")
_KEY = re.compile(r"\s*([^=#]+?)\s*=")


class HouseFile(NamedTuple):
    name: str
    lines: list[str]
    staff: dict[str, Any]  # unchecked, since its keys are in other files

    def refuse(self, faults: list[Fault]) -> None:
        """Raise Refused if there are faults, each with the line that it is nearest to."""
        problems = ProblemList()
        located = (self._located(fault) for fault in faults)
        problems.extend(sorted(located, key=lambda problem: problem.line or 0))
        problems.refuse_if_any()

    def refuse_private_numbers(self) -> None:
        """For a request, which stores the file's whole text, comments and all."""
        problems = ProblemList()
        for number, line in enumerate(self.lines, start=1):
            if problem := private_number_problem(line.partition("#")[2], "this comment"):
                problems.extend([replace(problem, file=self.name, line=number)])
        problems.refuse_if_any()

    def _located(self, fault: Fault) -> Problem:
        section: tuple[str, ...] = ()
        depth, nearest = 0, None
        for number, line in enumerate(self.lines, start=1):
            if header := _SECTION.match(line):
                path = section = _names(header[1])
            elif key := _KEY.match(line):
                path = section + _names(key[1])
            else:
                continue
            if len(path) > depth and fault.path[: len(path)] == path:
                depth, nearest = len(path), number
        text = self.lines[nearest - 1] if nearest else None
        return Problem(fault.cause, fault.remedy, self.name, nearest, text)


def load_house_file(path: Path) -> tuple[HouseFile, House]:
    return parse_house_file(path.name, _text(path))


def parse_house_file(
    name: str, text: str, *, is_from_release_2: bool = False
) -> tuple[HouseFile, House]:
    lines = text.split("\n")
    try:
        document = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at line ")
        line = int(place.partition(",")[0]) if place else None
        remedy = words(
            'Write key = "text" or key = 5 under a [section]. For an example: ', step("template")
        )
        shown = lines[line - 1] if line else None
        problem = Problem(f"this is not TOML: {cause.lower()}", remedy, name, line, shown)
        raise Refused(problem) from None
    staff = document.pop("staff", {})
    if is_from_release_2:  # a waiting request's file, which nobody can mend any more
        document.get("controls", {}).pop("strict", None)
    house, faults = read_house(document)
    if not isinstance(staff, dict):
        faults.append(Fault(("staff",), "staff is not a section", "Start each with [staff.NAME]."))
    file = HouseFile(name, lines, staff)
    file.refuse(faults)
    assert house is not None
    return file, house


def _names(dotted: str) -> tuple[str, ...]:
    return tuple(a or b.strip() for a, b in re.findall(r"""["']([^"']*)["']|([^."']+)""", dotted))


def _text(path: Path) -> str:
    content = read_start(path, _MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise Refused(Problem("this is too large to be a house file", "Check its name.", path.name))
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        problem = Problem("this is not UTF-8 text", "Save the file as UTF-8.", path.name, line)
        raise Refused(problem) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
