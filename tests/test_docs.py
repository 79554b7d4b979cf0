"""The manual's examples, and those in --help, run as written."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import ledger
from cli.root import pitledger
from tests.support import EXAMPLE, ROOT, run_cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), EXAMPLE / "README.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def every_command(group=pitledger, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield " ".join((*path, name)), command
        if isinstance(command, click.Group):
            yield from every_command(command, (*path, name))


@pytest.fixture
def casino(tmp_path, monkeypatch):
    """A working folder with the example's files, and its ledger in pitledger.db."""
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    shutil.copytree(EXAMPLE, tmp_path / "example")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("LOGNAME", "ana")
    monkeypatch.setenv("PYTHONUTF8", "1")
    assert (
        run_cli("setup", "house.toml").code == run_cli("import", "play.csv", "counts.csv").code == 0
    )


def shows(expected, output):
    """`...` stands for any text, and on a line of its own for any lines."""
    parts = re.split(r"(?m)^\.\.\.\n|\.\.\.", expected)
    return re.fullmatch(".*".join(map(re.escape, parts)), output, re.DOTALL)


@pages_with("console")
def test_console_examples(casino, page):
    if page.name == "README.md":  # these start from nothing
        Path("pitledger.db").unlink()
    for step in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        command, expected = re.split(r"(?<!\\)\n", step, maxsplit=1)
        done = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        assert shows(expected, done.stdout), f"$ {command}\n{done.stdout}"
        assert done.returncode in (0, 1) or "error:" in expected, f"$ {command}\n{done.stdout}"


def test_the_python_examples(casino):
    for example in blocks(ROOT / "docs" / "python-api.md", "python"):
        exec(example, {})
    assert "2026-03-03" in run_cli("days").out


def test_the_example_house_file_sets_up(tmp_path):
    house = tmp_path / "house.toml"
    house.write_text(blocks(ROOT / "docs" / "house-file.md", "toml")[0])
    assert run_cli("--db", tmp_path / "new.db", "setup", house).code == 0


@pytest.mark.parametrize(("name", "command"), list(every_command()))
def test_each_command_has_an_example_that_parses(name, command):
    shown = run_cli(*name.split(), "--help")
    assert shown.code == 0
    assert max(map(len, shown.out.splitlines())) <= 80
    examples = re.findall(rf"pitledger {name}\b(.*)", command.help.replace("\\\n", " "))
    assert examples
    for example in examples if not isinstance(command, click.Group) else ():
        command.make_context(name, shlex.split(example, comments=True))


def test_the_manual_names_every_command_and_all_of_the_api():
    commands = (ROOT / "docs" / "commands.md").read_text()
    assert [name for name in pitledger.list_commands(None) if f"`{name}`" not in commands] == []
    api = (ROOT / "docs" / "python-api.md").read_text()
    public = [*ledger.__all__, *(name for name in dir(ledger.Ledger) if name[0] != "_")]
    assert [name for name in public if not re.search(rf"`{name}\b|`{name}`", api)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]
