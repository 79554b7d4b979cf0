"""A pytest plug-in: with --every-query, a query that no test ran on PostgreSQL fails the run.

Most tests run on SQLite alone, which would let SQL that only SQLite understands go unnoticed.
"""

import ast
from pathlib import Path

import pytest

from tests.named_tables import RUN_ON_POSTGRESQL
from tests.support import ROOT

_ADVICE = "No test ran these queries on PostgreSQL. Put @ON_BOTH on a test of each."


def pytest_addoption(parser):
    parser.addoption("--every-query", action="store_true", help=__doc__.splitlines()[0])


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    RUN_ON_POSTGRESQL.update(getattr(node, "workeroutput", {}).get("queries", ()))


def pytest_sessionfinish(session):
    config = session.config
    if hasattr(config, "workeroutput"):  # one of several processes, whose parent will judge
        config.workeroutput["queries"] = sorted(RUN_ON_POSTGRESQL)
    elif _missed(config):
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter, config):
    if missed := _missed(config):
        terminalreporter.section(_ADVICE, red=True)
        for file, line in missed:
            terminalreporter.line(f"{file.relative_to(ROOT)}:{line}")


def _missed(config):
    """If no query at all ran on PostgreSQL, it is not installed, and the skips have said so."""
    if not (config.getoption("every_query") and RUN_ON_POSTGRESQL):
        return []
    return sorted(_queries() - {(Path(file).resolve(), line) for file, line in RUN_ON_POSTGRESQL})


def _queries():
    """The file and line of each call of `over`, with which every query begins."""
    return {
        (file.resolve(), node.func.end_lineno)
        for file in (ROOT / "projections").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "over"
    }
