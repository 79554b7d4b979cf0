"""Holds the source to the four rules in docs/architecture.md that no import check can see.

It also sees that no two classes share a name.

Run it with no arguments for the whole source, or name the files and folders to check.
"""

import ast
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

SOURCE = ("cli", "domain", "ledger", "projections")
MAY_HOLD_SQL = ("projections/store/", "projections/models/", "ledger/log/")
MAY_WORD_COMMANDS = ("cli/", "ledger/formats/command_line.py")
MAY_NAME_THE_MAIN_CAGE = ("domain/accounting/", "domain/events/", "domain/house/")

SQL = re.compile(
    r"\b(SELECT|INSERT INTO|DELETE FROM|UPDATE \S+ SET|(CREATE|DROP) (TABLE|VIEW|INDEX)|ORDER BY)\b"
    r"|\w (=|<|>|<=|>=|<>|BETWEEN) \?"
)
COMMAND_OR_OPTION = re.compile(r"(?<![\w-])--[a-z]|(: |`)pitledger [a-z]")
HANDLES = frozenset({"Books", "Connection", "Database", "Session", "Writer", "db", "writer"})
REWRITING = frozenset({"sub", "subn", "findall", "finditer", "search", "match", "replace"})
QUERYING = frozenset({"rows", "value", "stream"})
SQL_VARIABLES = frozenset({"statement", "script", "sql"})

Complaints = Iterator[tuple[int, str]]


def texts(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Every string in the code, apart from docstrings."""
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and type(node.value) is str and node not in docstrings:
            yield node.lineno, node.value


def names(tree: ast.AST) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.lineno, node.id
        elif isinstance(node, ast.arg):
            yield node.lineno, node.arg


def rules_take_values(path: str, tree: ast.AST) -> Complaints:
    if path.startswith("domain/rules/"):
        for line, name in names(tree):
            if name in HANDLES:
                yield line, f"a rule takes plain values, and not {name}"


def sql_stays_in_its_rooms(path: str, tree: ast.AST) -> Complaints:
    if not path.startswith(MAY_HOLD_SQL):
        for line, text in texts(tree):
            if SQL.search(text):
                yield line, "SQL belongs in a named query, in projections/models or ledger/log"
    # A database's driver may need its own parameter marks and types, so the log is left out.
    for call in ast.walk(tree) if path.startswith("projections/") else ():
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)):
            continue
        if call.func.attr in REWRITING and any(name in SQL_VARIABLES for _, name in names(call)):
            yield call.lineno, "nothing searches or rewrites the text of a statement"
        is_direct = call.func.attr in QUERYING and ast.unparse(call.func.value).endswith("db")
        if is_direct and not path.startswith("projections/store/"):
            yield call.lineno, "a query names its tables, with db.over(TABLE, ...)"


def next_steps_are_data(path: str, tree: ast.AST) -> Complaints:
    if not path.startswith(MAY_WORD_COMMANDS):
        worded = [line for line, text in texts(tree) if COMMAND_OR_OPTION.search(text)]
        worded += (line for line, name in names(tree) if name == "command_line")
        for line in worded:
            yield line, "give a step or a parameter (domain/steps.py), and not a command or option"


def places_have_names(path: str, tree: ast.AST) -> Complaints:
    if not path.startswith(MAY_NAME_THE_MAIN_CAGE):
        for line, name in names(tree):
            if name == "CAGE":
                yield line, "ask the house for its cages: there may be several"


RULES: tuple[Callable[[str, ast.AST], Complaints], ...] = (
    rules_take_values,
    sql_stays_in_its_rooms,
    next_steps_are_data,
    places_have_names,
)


def complaints(targets: list[str]) -> Iterator[str]:
    classes: dict[str, Path] = {}
    for target in map(Path, targets or SOURCE):
        for path in sorted(target.rglob("*.py")) if target.is_dir() else [target]:
            tree = ast.parse(path.read_text(encoding="utf-8"))
            found = {each for rule in RULES for each in rule(path.as_posix(), tree)}
            for node in ast.walk(tree):
                if isinstance(node, ast.ClassDef) and classes.setdefault(node.name, path) != path:
                    found.add((node.lineno, f"{classes[node.name]} has a class {node.name} too"))
            yield from (f"{path}:{line}: {complaint}" for line, complaint in sorted(found))


if __name__ == "__main__":
    sys.exit("\n".join(complaints(sys.argv[1:])) or 0)
