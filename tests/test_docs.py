"""The manual's examples, and those in --help, run as written."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import ledger
from docs import command_reference
from domain.rules.status.kinds import SILENT_DAY, STATUS_KINDS
from tests.support import EXAMPLE, ROOT, run_cli

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md")), EXAMPLE / "README.md"]
COMMANDS = dict(command_reference.every_command())


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(text):
    """Each fenced block's language and content."""
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def first_block(page, language):
    return next(content for named, content in blocks(text_of(page)) if named == language)


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture
def folder(tmp_path, monkeypatch, log_in):
    """A working folder with the example's files."""
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    shutil.copytree(EXAMPLE, tmp_path / "example")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOGNAME", "ana")
    log_in("ana")


def book_the_example():
    assert run_cli("setup", "house.toml").code == 0
    assert run_cli("import", "play.csv", "counts.csv").code == 0


def shows(expected, output):
    """`...` stands for any text, and on a line of its own for any lines."""
    parts = re.split(r"(?m)^\.\.\.\n|\.\.\.", expected)
    return re.fullmatch(".*".join(map(re.escape, parts)), output, re.DOTALL)


def type_in(session):
    for step in re.split(r"(?m)^\$ ", session)[1:]:
        command, expected = re.split(r"(?<!\\)\n", step, maxsplit=1)
        program, *arguments = shlex.split(command.replace("\\\n", ""))
        if program != "pitledger":
            if sys.platform == "win32":
                pytest.skip("the rest of this page needs a POSIX shell")
            subprocess.run(command, shell=True, check=True)
            continue
        ran = run_cli(*arguments)
        output = ran.out + ran.err
        assert shows(expected, output), f"$ {command}\n{output}"
        assert ran.code in (0, 1) or "error:" in expected, f"$ {command}\n{output}"


def follow(text):
    """Type the commands, and add the settings to the house file, in order."""
    for language, content in blocks(text):
        if language == "console":
            type_in(content)
        elif language == "toml":
            with Path("house.toml").open("a", encoding="utf-8") as house:
                house.write(f"\n{content}")


@each_of([page for page in PAGES if "```console" in text_of(page)])
def test_console_examples(folder, page):
    if page.name == "month-end.md":
        follow(text_of(DOCS / "clerk.md").partition("## When a count is out")[0])
    elif page.name not in (
        "README.md",
        "clerk.md",
        "cage.md",
        "bank.md",
    ):  # those start from nothing
        book_the_example()
    follow(text_of(page))


def test_the_python_examples(folder):
    book_the_example()
    for language, example in blocks(text_of(DOCS / "python-api.md")):
        if language == "python":
            exec(example, {})
    assert "2026-03-03" in run_cli("days").out


def test_the_example_house_file_sets_up(folder):
    Path("shown.toml").write_text(first_block(DOCS / "house-file.md", "toml"))
    assert run_cli("setup", "shown.toml").code == 0


def test_the_example_sheets_import(folder):
    shown = blocks(text_of(DOCS / "files.md"))
    settings = "\n".join(content for language, content in shown if language == "toml")
    cage = "[cage]\nopening_cash = 200000\nopening_chips = 500000"
    Path("shown.toml").write_text(f"{text_of(EXAMPLE / 'house.toml')}\n{settings}\n{cage}")
    sheets = [content for language, content in shown if language == "csv"]
    for number, sheet in enumerate(sheets):
        Path(f"{number}.csv").write_text(sheet)
    assert run_cli("setup", "shown.toml").code == 0
    booked = run_cli("import", *(f"{number}.csv" for number in range(len(sheets))))
    assert booked.out.startswith("Booked 1 hand, 1 slip, 4 counts")


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_help_fits_a_terminal(name):
    shown = run_cli(*name.split(), "--help")
    assert shown.code == 0
    assert [line for line in shown.out.splitlines() if len(line) > 80] == []
    assert not re.search(r"[a-z]\.\.\.$", shown.out, re.MULTILINE), "a summary was cut short"


def test_help_lists_the_commands_for_every_day_first():
    first = run_cli("--help").out.partition("Options:")[2].split("\n\n")[1].splitlines()
    assert first[0] == "Every day:"
    daily = [line.split()[0] for line in first[1:]]
    assert daily == [
        "serve",
        "import",
        "import-statement",
        "status",
        "investigate",
        "accept",
        "close-day",
    ]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_that_parses(name):
    command = COMMANDS[name]
    examples = re.findall(rf"pitledger {name}\b(.*)", command.help.replace("\\\n", " "))
    assert examples
    for example in examples if not isinstance(command, click.Group) else ():
        command.make_context(name, shlex.split(example, comments=True))


def test_the_command_reference_is_current():
    assert text_of(command_reference.PAGE) == command_reference.page(), "run: make docs"


def test_the_manual_names_all_of_the_api():
    api = text_of(DOCS / "python-api.md")
    public = [*ledger.__all__, *(name for name in dir(ledger.Ledger) if name[0] != "_")]
    assert [name for name in public if not re.search(rf"`{name}\b|`{name}`", api)] == []


def test_the_clerks_guide_explains_every_kind_of_row():
    explained = re.findall(r"^\| `([a-z-]+)` \|", text_of(DOCS / "clerk.md"), re.MULTILINE)
    assert STATUS_KINDS.keys() - {*explained} == {SILENT_DAY}  # which only summaries use


def test_the_readme_leads_to_every_page():
    readme = text_of(ROOT / "README.md")
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []


@each_of(PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text_of(target).lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
